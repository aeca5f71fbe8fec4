#pragma once

#include <algorithm>
#include <bpnn/core/statistics.hpp>
#include <cmath>
#include <limits>
#include <vector>

namespace bpnn::detail {

/// The quantiles of weighted values. Each value stands at the middle of its weight, and those
/// between are interpolated linearly (Hazen, 1914). NaN and values of no weight are passed over.
class WeightedQuantiles {
 public:
  WeightedQuantiles(const std::vector<double>& values, const std::vector<double>& weights) {
    std::vector<double> keys = values;
    std::ranges::replace_if(
        keys, [](double value) { return std::isnan(value); },
        std::numeric_limits<double>::infinity());
    for (const std::size_t i : ranking(keys)) {
      if (!std::isnan(values[i]) && weights[i] > 0) {
        sorted_.push_back(values[i]);
        middles_.push_back(total_ + weights[i] / 2);
        total_ += weights[i];
      }
    }
  }

  /// NaN if there are no values.
  double at(double share) const {
    if (sorted_.empty()) {
      return std::numeric_limits<double>::quiet_NaN();
    }
    const double place = std::clamp(share * total_, middles_.front(), middles_.back());
    const auto above =
        static_cast<std::size_t>(std::ranges::lower_bound(middles_, place) - middles_.begin());
    if (above == 0) {
      return sorted_.front();
    }
    return std::lerp(sorted_[above - 1], sorted_[above],
                     (place - middles_[above - 1]) / (middles_[above] - middles_[above - 1]));
  }

 private:
  std::vector<double> sorted_;
  std::vector<double> middles_;  // of each value's weight, counted from the least value
  double total_ = 0;
};

inline double weighted_quantile(const std::vector<double>& values,
                                const std::vector<double>& weights, double share) {
  return WeightedQuantiles(values, weights).at(share);
}

}  // namespace bpnn::detail
