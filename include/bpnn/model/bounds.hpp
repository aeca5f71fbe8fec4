#pragma once

#include <algorithm>
#include <limits>

namespace bpnn {

/// The range of values that a target can take. By default it has no ends.
struct Bounds {
  double low = -std::numeric_limits<double>::infinity();  ///< The least possible value.
  double high = std::numeric_limits<double>::infinity();  ///< The greatest.

  /// The nearest value within the bounds. NaN stays NaN.
  double limit(double value) const { return std::clamp(value, low, high); }
  /// Whether `limit` changes the value.
  bool excludes(double value) const { return value < low || value > high; }
  /// Equal at both ends.
  bool operator==(const Bounds&) const = default;
};

}  // namespace bpnn
