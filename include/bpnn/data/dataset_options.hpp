#pragma once

#include <string>
#include <vector>

namespace bpnn {

/// The most 0/1 inputs that one column of categories feeds. With more, it feeds their position.
inline constexpr std::size_t max_categories = 16;
/// The most categories, and the most words, that one column stores. Rarer ones count as unseen.
inline constexpr std::size_t max_positions = 1'000'000;
inline constexpr std::size_t max_columns = 20'000;  ///< In a table, and of its inputs.

/// What `dataset` does with a table's columns. Give each by its name, or by its number from 1.
struct DatasetOptions {
  std::vector<std::string> targets{};  ///< The columns to predict. Text gives a classifier.
  std::vector<std::string> drop{};     ///< Columns to ignore.
  std::vector<std::string> keep{};     ///< Inputs, even if they look like identifiers or names.
  std::vector<std::string>
      categorical{};  ///< Inputs that are categories, even if they are numbers.
  /// Rows with the same value in this column stay in one fold, so the held-out error is that on new
  /// groups, such as new patients. It is not an input.
  std::string group{};
  std::string weight{};        ///< The column that says how much each row counts.
  bool classify = false;       ///< The target's values are classes, even if they are numbers.
  bool drop_outliers = false;  ///< Leaves out the rows whose target lies far beyond all others.
  /// The column of dates or numbers in whose order the rows are a series. Rows that are sorted by a
  /// date need none.
  std::string time{};
};

namespace detail {

/// Messages reach the users of both `dataset` and `fit_table`.
inline std::string option_name(const std::string& field) {
  std::string flag = field;
  for (char& c : flag) {
    c = c == '_' ? '-' : c;
  }
  return "--" + flag + " (." + field + " in C++)";
}

}  // namespace detail
}  // namespace bpnn
