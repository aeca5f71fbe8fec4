#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

namespace bpnn::detail {

/// raw = offset + scale * standard, for each column. A constant column has scale 0.
struct Standardizer {
  std::vector<double> offset;
  std::vector<double> scale;

  static Standardizer identity(std::size_t columns) {
    return {std::vector(columns, 0.0), std::vector(columns, 1.0)};
  }

  std::size_t size() const { return offset.size(); }

  double standard(std::size_t column, double value) const {
    const double centred = value - offset[column];
    return scale[column] == 0 ? 0 * centred : centred / scale[column];  // NaN stays NaN
  }
  double raw(std::size_t column, double value) const {
    return offset[column] + scale[column] * value;
  }
};

/// The least and greatest value of each column.
struct Range {
  std::vector<double> low;
  std::vector<double> high;
};

inline Range measure_range(const double* values, std::size_t columns,
                           std::span<const std::size_t> rows) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  Range range{std::vector(columns, infinity), std::vector(columns, -infinity)};
  for (const std::size_t row : rows) {
    for (std::size_t c = 0; c < columns; ++c) {
      range.low[c] = std::min(range.low[c], values[row * columns + c]);
      range.high[c] = std::max(range.high[c], values[row * columns + c]);
    }
  }
  return range;
}

/// The mean and standard deviation of the given rows. They are summed on [-1, 1], so that neither
/// a far offset nor an extreme size costs precision.
inline Standardizer measure_scaling(const double* values, std::size_t columns,
                                    std::span<const std::size_t> rows) {
  const auto [low, high] = measure_range(values, columns, rows);
  Standardizer unit = Standardizer::identity(columns);
  for (std::size_t c = 0; c < columns; ++c) {
    const double half = high[c] / 2 - low[c] / 2;
    const double rounding = 2 * std::numeric_limits<double>::epsilon() * std::abs(low[c]);
    unit.offset[c] = low[c] + half;
    unit.scale[c] = half > rounding ? half : 0;
  }
  std::vector<double> sums(columns);
  std::vector<double> squares(columns);
  for (const std::size_t row : rows) {
    for (std::size_t c = 0; c < columns; ++c) {
      const double value = unit.standard(c, values[row * columns + c]);
      sums[c] += value;
      squares[c] += value * value;
    }
  }
  const auto count = static_cast<double>(rows.size());
  Standardizer scaling = unit;
  for (std::size_t c = 0; c < columns; ++c) {
    const double mean = sums[c] / count;
    scaling.offset[c] = unit.raw(c, mean);
    scaling.scale[c] *= std::sqrt(squares[c] / count - mean * mean);
  }
  return scaling;
}

template <class Real>
std::vector<Real> standardized(const Standardizer& scaling, const double* values,
                               std::span<const std::size_t> rows) {
  std::vector<Real> result;
  result.reserve(rows.size() * scaling.size());
  for (const std::size_t row : rows) {
    for (std::size_t c = 0; c < scaling.size(); ++c) {
      result.push_back(static_cast<Real>(scaling.standard(c, values[row * scaling.size() + c])));
    }
  }
  return result;
}

}  // namespace bpnn::detail
