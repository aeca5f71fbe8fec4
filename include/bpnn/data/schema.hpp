#pragma once

#include <algorithm>
#include <bpnn/data/calendar.hpp>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace bpnn {

inline constexpr std::size_t max_classes = 1000;  ///< Of a classifier.

/// A named column of the user's data, and the inputs that it feeds.
struct Column {
  /// What its values are.
  enum class Kind {
    /// One 0/1 input for each of its `categories`, if it has any. Otherwise a number, then a 0/1
    /// input for each of its `words`, and then one for each of its `units` if it has several.
    plain,
    /// The position among its `categories`, and then those of up to `word_inputs` of its `words`.
    /// Each is NaN if there is none.
    many_categories,
    text,  ///< The same inputs, but a value that is not among the `categories` is nothing unusual.
    date,  ///< The inputs of its `calendar`.
  };

  /// What it says about the rows, besides being an input.
  enum class Role {
    input,  ///< Nothing.
    time,   ///< They are a series in its order, and the model is meant for later ones.
    group,  ///< The model has an offset for each of its categories, and works without it too.
  };

  std::string name;                       ///< As in the table's header.
  std::vector<std::string> categories{};  ///< If they feed positions, the commonest come first.
  /// Rare categories that have no 0/1 input of their own, and share that of the last category.
  std::vector<std::string> pooled{};
  Kind kind = Kind::plain;  ///< Which of the other fields apply.
  Role role = Role::input;  ///< At most one column is the time, and one the group.
  /// The words of a text in lower case, or those that stand among numbers, such as `<1`.
  std::vector<std::string> words{};
  std::size_t word_inputs = 0;         ///< The most words of one text that count.
  std::vector<double> word_numbers{};  ///< Among numbers, the one that stands in for each word.
  std::vector<std::string> units{};    ///< That its numbers carry. An empty one stands for none.
  std::vector<std::string> missing{};  ///< Values that mean a gap, besides the usual marks.
  bool is_switch = false;    ///< Its numbers are 0 and 1, for which false and true may stand.
  bool keeps_zeros = false;  ///< Its categories are codes, among which 1.10 is not 1.1.
  Calendar calendar{};       ///< For dates.

  /// Whether it feeds a 0/1 input for each category.
  bool is_one_hot() const { return kind == Kind::plain && !categories.empty(); }
  /// Whether its first input is a number of the user's.
  bool is_number() const { return kind == Kind::plain && categories.empty(); }
  /// Whether its inputs are positions.
  bool has_positions() const { return kind == Kind::many_categories || kind == Kind::text; }

  /// How many inputs the column feeds.
  std::size_t inputs() const {
    if (is_number()) {
      return 1 + words.size() + (units.size() > 1 ? units.size() : 0);
    }
    return is_one_hot() ? categories.size() : has_positions() ? 1 + word_inputs : calendar.inputs();
  }

  /// Equal in every field.
  bool operator==(const Column&) const = default;
};

/// What a model's inputs and outputs are called. Either list may be empty.
struct Names {
  std::vector<Column> inputs{};        ///< In the order of the inputs.
  std::vector<std::string> targets{};  ///< One for each output, but only one for a classifier.
};

/// What the numbers of a `Dataset` or a `Model` stand for.
struct Schema : Names {
  std::vector<std::string> classes{};  ///< A classifier's labels. Empty for regression.
};

namespace detail {

inline constexpr double missing_value = std::numeric_limits<double>::quiet_NaN();

inline std::vector<std::string> column_names(const std::vector<Column>& columns) {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), &Column::name);
  return names;
}

inline std::size_t input_count(std::span<const Column> columns) {
  std::size_t count = 0;
  for (const Column& column : columns) {
    count += column.inputs();
  }
  return count;
}

}  // namespace detail

}  // namespace bpnn
