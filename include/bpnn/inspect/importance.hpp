#pragma once

#include <bpnn/core/linkage.hpp>
#include <ostream>
#include <string>
#include <vector>

namespace bpnn {

/// How much a model relies on each column: the rise in its error when that column's values are
/// shuffled among the rows (permutation importance; Breiman, 2001).
struct Importance {
  /// The result for one column. The categories of a column move together.
  struct Entry {
    std::string name;        ///< Of the column.
    std::size_t column = 0;  ///< Its position among the model's columns.
    double increase = 0;     ///< In the error, as a mean over several shuffles.
    double spread = 0;       ///< The standard deviation between those shuffles.
  };

  /// "RMSE" for one target and "log loss" for classes. For several targets it is "relative RMSE":
  /// each one's RMSE over its standard deviation, averaged.
  std::string measure{};
  std::vector<Entry> columns{};  ///< The most important first.

  /// The leading columns, for people to read.
  BPNN_API std::string text(std::size_t most = 20) const;
};

/// Writes `importance.text()`.
inline std::ostream& operator<<(std::ostream& out, const Importance& importance) {
  return out << importance.text();
}

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/inspect/importance_impl.hpp>
#endif
