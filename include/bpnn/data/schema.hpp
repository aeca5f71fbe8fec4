#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace bpnn {

inline constexpr std::size_t max_classes = 1000;  ///< Of a classifier.

/// A named column of the user's data.
struct Column {
  std::string name;  ///< As in the table's header.
  /// Empty for a number. Otherwise the column feeds one input for each of these, 1 for its own and
  /// 0 for the rest.
  std::vector<std::string> categories{};
  /// Rare categories that have no input of their own, and share that of the last of `categories`.
  std::vector<std::string> pooled{};

  /// How many inputs the column feeds.
  std::size_t inputs() const { return std::max<std::size_t>(1, categories.size()); }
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

}  // namespace bpnn
