#pragma once

#include <bpnn/model/embedding.hpp>
#include <cmath>
#include <numeric>

namespace bpnn {

/// How the outputs of each group that training saw, such as a store, differ from those that the
/// networks give for a new one.
struct GroupOffsets {
  Embedding table{};  ///< It reads the group's position, and has a value for each output, or none.
  /// For each output, whether it is multiplied by the exponential of its offset instead.
  std::vector<bool> multiplies{};
  bool normalises = false;  ///< Whether the outputs are then divided by their sum, as for classes.
  /// For each output, the factor on the noise and the spread in a known group's intervals. Empty if
  /// there are no intervals.
  std::vector<double> narrowing{};

  /// The offsets of the sample `x`. Null for a new group, or if there are no groups.
  const double* of(const double* x) const {
    const auto row = table.values.empty() ? std::nullopt : table.row_of(x[table.input]);
    return row ? &table.values[*row * table.width] : nullptr;
  }

  /// Changes the outputs `y` by these `offsets`, unless those are null.
  void apply(const double* offsets, double* y) const {
    if (offsets == nullptr) {
      return;
    }
    for (std::size_t k = 0; k < table.width; ++k) {
      y[k] = multiplies[k] ? y[k] * std::exp(offsets[k]) : y[k] + offsets[k];
    }
    const double total = normalises ? std::accumulate(y, y + table.width, 0.0) : 1;
    for (std::size_t k = 0; k < table.width; ++k) {
      y[k] /= total;
    }
  }
};

}  // namespace bpnn
