#pragma once

#include <algorithm>
#include <bpnn/core/positions.hpp>
#include <optional>
#include <vector>

namespace bpnn {

/// Features for inputs that hold positions, such as a category's or those of a text's words. It has
/// a row for each position, and gives the sum of the rows that the inputs name.
struct Embedding {
  std::size_t input = 0;  ///< The first of the model's inputs that it reads.
  std::size_t count = 1;  ///< How many it reads.
  std::size_t width = 0;  ///< Features.
  /// The row of position 0, then that of position 1, and so on. If it is empty, each position below
  /// `width` has a 1 in its own place (one-hot encoding).
  std::vector<double> values{};

  /// How many positions have a row.
  std::size_t rows() const { return values.empty() || width == 0 ? width : values.size() / width; }

  /// The nearest whole position, if that has a row. NaN has none.
  std::optional<std::size_t> row_of(double position) const {
    return detail::nearest_position(position, rows());
  }

  /// Writes the features of the sample `x`, and returns their end.
  template <class Real>
  Real* encode(const double* x, Real* out) const {
    std::fill_n(out, width, Real{0});
    for (std::size_t i = input; i < input + count; ++i) {
      const auto row = row_of(x[i]);
      if (row && values.empty()) {
        out[*row] += 1;
      }
      for (std::size_t k = 0; row && !values.empty() && k < width; ++k) {
        out[k] += static_cast<Real>(values[*row * width + k]);
      }
    }
    return out + width;
  }
};

}  // namespace bpnn
