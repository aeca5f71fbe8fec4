#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace bpnn::detail {

/// A weighted mean and standard deviation, by Welford's update. The sum of squares is kept as its
/// root, so that neither a far offset nor an extreme size costs precision.
class Moments {
 public:
  /// NaN is passed over.
  void add(double value, double weight = 1) {
    if (std::isnan(value) || weight == 0) {
      return;
    }
    const double step = value - mean_;
    const double share = weight / (total_ + weight);
    add_square(std::abs(step), share * total_);
    mean_ += share * step;
    total_ += weight;
  }

  double total() const { return total_; }
  double mean() const { return mean_; }
  double deviation() const { return total_ == 0 ? 0 : unit_ * std::sqrt(squares_ / total_); }
  double root_mean_square() const { return std::hypot(mean_, deviation()); }

 private:
  void add_square(double size, double weight) {
    if (weight > 0 && size > unit_) {
      squares_ *= (unit_ / size) * (unit_ / size);
      unit_ = size;
    }
    squares_ += weight > 0 && size > 0 ? weight * (size / unit_) * (size / unit_) : 0;
  }

  double total_ = 0;
  double mean_ = 0;
  double unit_ = 0;
  double squares_ = 0;  // in units of the square of unit_
};

inline void multiply_all(std::vector<double>& values, double factor) {
  for (double& value : values) {
    value *= factor;
  }
}

/// Of sorted values, interpolated linearly.
inline double quantile(const std::vector<double>& sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   place - static_cast<double>(below));
}

/// The paired t statistic of a - b, over the rows that both have.
inline double paired_t(const std::vector<double>& a, const std::vector<double>& b) {
  Moments difference;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    difference.add(a[i] - b[i]);
  }
  return difference.mean() * std::sqrt(difference.total() - 1) /
         std::max(difference.deviation(), std::numeric_limits<double>::min());
}

/// The positions of `keys`, lowest key first. Ties keep their order.
inline std::vector<std::size_t> ranking(const std::vector<double>& keys) {
  std::vector<std::size_t> order(keys.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    order[i] = i;
  }
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return keys[a] < keys[b] || (keys[a] == keys[b] && a < b);
  });
  return order;
}

}  // namespace bpnn::detail
