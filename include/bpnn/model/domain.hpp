#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace bpnn {

/// What training saw of one column. Its functions take a whole sample.
struct ColumnDomain {
  std::size_t first = 0;       ///< The first of the model's inputs that the column feeds.
  std::size_t categories = 0;  ///< How many 0/1 inputs it feeds, or 0 if it is one number.
  bool had_gaps = false;       ///< Whether training learned what a missing value means.
  double low = 0;              ///< A number below this is outside the range.
  double middle = 0;           ///< Between `low` and `high`. Distances are measured against it.
  double high = 0;             ///< A number above this is outside the range.
  /// Inputs after the first that are not checked and may be NaN, such as the cycles of a date.
  std::size_t further = 0;
  /// Whether the number is a category's position. A gap then always gets an answer, as it does in
  /// 0/1 inputs.
  bool is_position = false;
  /// Whether, in a table, a value such as -999 far below the range is a gap.
  bool has_sentinels = false;
  /// Whether every number was whole, so that an integer export takes it as it is.
  bool is_whole = false;

  /// How many inputs it feeds.
  std::size_t inputs() const { return std::max<std::size_t>(1, categories) + further; }

  /// Whether a number is NaN, or none of a category's inputs is above zero.
  bool is_missing(const double* x) const {
    return categories == 0 ? std::isnan(x[first])
                           : std::none_of(x + first, x + first + categories,
                                          [](double value) { return value > 0; });
  }

  /// Whether the value is missing although it never was in training, or lies beyond the range.
  bool is_outside(const double* x) const {
    return is_missing(x) ? !had_gaps : categories == 0 && (x[first] < low || x[first] > high);
  }

  /// How far a number lies beyond an end of the range, in units of that end's distance from
  /// `middle`. Zero for all else, and where those two are equal.
  double distance(const double* x) const {
    if (categories == 0 && x[first] < low && middle > low) {
      return (low - x[first]) / (middle - low);
    }
    if (categories == 0 && x[first] > high && middle < high) {
      return (x[first] - high) / (high - middle);
    }
    return 0;
  }
};

/// What training saw of each column, in the order of the inputs.
using Domain = std::vector<ColumnDomain>;

}  // namespace bpnn
