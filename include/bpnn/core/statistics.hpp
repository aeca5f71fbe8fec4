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

/// The values that are not NaN, sorted.
inline std::vector<double> sorted_values(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::sort(values.begin(), values.end());
  return values;
}

/// The same with each value once.
inline std::vector<double> distinct_values(std::vector<double> values) {
  values = sorted_values(std::move(values));
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

/// Of sorted values, interpolated linearly. NaN if there are none.
inline double quantile(const std::vector<double>& sorted, double share) {
  if (sorted.empty()) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   place - static_cast<double>(below));
}

// Student's t with these degrees of freedom, and the standard normal value with the same tail
// (Wallace, 1959).

inline double student_from_normal(double z, double degrees) {
  const double stretched = z * (8 * degrees + 3) / (8 * degrees + 1);
  return std::copysign(std::sqrt(degrees * std::expm1(stretched * stretched / degrees)), z);
}

inline double normal_from_student(double t, double degrees) {
  return std::copysign(std::sqrt(degrees * std::log1p(t * t / degrees)), t) * (8 * degrees + 1) /
         (8 * degrees + 3);
}

/// How many equal weights would be as informative as these (Kish, 1965).
inline double effective_count(const std::vector<double>& weights) {
  Moments moments;
  for (const double weight : weights) {
    moments.add(weight);
  }
  return moments.mean() == 0
             ? 0
             : moments.total() * std::pow(moments.mean() / moments.root_mean_square(), 2);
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
