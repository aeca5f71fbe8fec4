#pragma once

#include <bpnn/core/statistics.hpp>
#include <bpnn/data/view.hpp>

namespace bpnn::detail {

/// The distribution of one column over some rows, which must be in random order.
struct ColumnSample {
  /// Enough for every quantile that is used, and quick to sort.
  static constexpr std::size_t max_values = 10'000;

  std::vector<double> sorted;  // a sample, which includes the least and the greatest of all
  bool has_gaps = false;
  bool is_whole = true;  // every number

  ColumnSample(const double* column, std::size_t stride, std::span<const std::size_t> rows) {
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    for (const std::size_t row : rows) {
      const double value = column[row * stride];
      if (std::isnan(value)) {
        has_gaps = true;
        continue;
      }
      is_whole = is_whole && value == std::trunc(value);
      low = std::min(low, value);
      high = std::max(high, value);
      if (sorted.size() < max_values) {
        sorted.push_back(value);
      }
    }
    std::sort(sorted.begin(), sorted.end());
    if (!sorted.empty()) {
      sorted.front() = low;
      sorted.back() = high;
    }
  }

  double at(double share) const { return quantile(sorted, share); }

  /// A difference in the last digits is only rounding.
  bool is_constant() const {
    constexpr double rounding = 2 * std::numeric_limits<double>::epsilon();
    return sorted.empty() ||
           sorted.back() / 2 - sorted.front() / 2 <= rounding * std::abs(sorted.front());
  }

  double deviation() const {
    Moments moments;
    for (const double value : sorted) {
      moments.add(value);
    }
    return moments.deviation();
  }

  /// The standard deviation of normal data with this interquartile range, which outliers do not
  /// affect. Where most values are equal, it is the median distance of the others from them, so
  /// that a rare switch is no larger than a rare category.
  double robust_deviation() const {
    constexpr double normal_interquartile_range = 1.35;
    if (at(0.75) > at(0.25)) {
      return (at(0.75) - at(0.25)) / normal_interquartile_range;
    }
    std::vector<double> distances;
    const double median = at(0.5);
    for (const double value : sorted) {
      if (value != median) {
        distances.push_back(std::abs(value - median));
      }
    }
    std::sort(distances.begin(), distances.end());
    return quantile(distances, 0.5);
  }

  /// Whether a value lies further out than normal data would put it.
  bool has_long_tail() const {
    constexpr double deviations = 6;
    return !is_constant() && std::max(sorted.back() - at(0.5), at(0.5) - sorted.front()) >
                                 deviations * robust_deviation();
  }

  /// Whether it is positive, and its greatest value is over `ratio` times its least.
  bool spans(double ratio) const {
    return !sorted.empty() && sorted.front() > 0 && sorted.back() > ratio * sorted.front();
  }

  /// Whether it spans a decade and is crowded at its low end.
  bool is_spread_by_ratios() const {
    constexpr double highest_median = 0.35;  // as a share of the range
    return spans(10) && at(0.5) - at(0.01) < highest_median * (at(0.99) - at(0.01));
  }

  /// Quantiles that make at most `segments` segments. Each distinct value's count is capped at
  /// one segment's share, or a column of mostly zeros would get no knots where it varies.
  std::vector<double> knots(std::size_t segments) const {
    std::vector<double> distinct;
    std::vector<double> counts;
    for (const double value : sorted) {
      if (distinct.empty() || value != distinct.back()) {
        distinct.push_back(value);
        counts.push_back(0);
      }
      ++counts.back();
    }
    if (distinct.size() <= segments + 1) {
      return distinct;
    }
    auto share = static_cast<double>(sorted.size());
    for (int round = 0; round < 20; ++round) {  // the cap lowers the share, which lowers the cap
      double total = 0;
      for (double& count : counts) {
        total += count = std::min(count, share);
      }
      share = total / static_cast<double>(segments);
    }
    std::vector<double> chosen{distinct.front()};
    double passed = 0;
    for (std::size_t i = 1; i + 1 < distinct.size() && chosen.size() < segments; ++i) {
      passed += (counts[i - 1] + counts[i]) / 2;
      if (passed >= share * static_cast<double>(chosen.size())) {
        chosen.push_back(distinct[i]);
      }
    }
    chosen.push_back(distinct.back());
    return chosen;
  }
};

}  // namespace bpnn::detail
