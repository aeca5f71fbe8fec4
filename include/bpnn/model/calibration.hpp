#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace bpnn::detail {

/// The z within which a standard normal variable lies with this probability.
inline double normal_reach(double probability) {
  double low = 0;
  double high = 10;
  for (int i = 0; i < 50; ++i) {
    const double middle = (low + high) / 2;
    (std::erf(middle / std::numbers::sqrt2) < probability ? low : high) = middle;
  }
  return high;
}

/// How far one output has missed on rows that were not trained on. Each miss is a `score` in units
/// of hypot(floor, spread), where the spread is that of the model's networks at the row. All of it
/// is in standard units.
struct Calibration {
  double floor = 1;
  std::vector<double> scores;  // rising; the i-th of n is the quantile i / (n + 1)

  static Calibration measure(std::vector<double> misses, const std::vector<double>& spreads) {
    Calibration result{0, {}};
    for (const double miss : misses) {
      result.floor += miss * miss / static_cast<double>(misses.size());
    }
    // The spreads here are from rows that the networks have seen, and understate those of new rows.
    // A high floor lets only an unusual spread count.
    result.floor = std::max(2 * std::sqrt(result.floor), 1e-30);
    for (std::size_t i = 0; i < misses.size(); ++i) {
      misses[i] = std::abs(misses[i]) / std::hypot(result.floor, spreads[i]);
    }
    std::ranges::sort(misses);
    const std::size_t kept = std::min<std::size_t>(misses.size(), 999);
    for (std::size_t i = 1; i <= kept; ++i) {
      result.scores.push_back(misses[i * (misses.size() + 1) / (kept + 1) - 1]);
    }
    return result;
  }

  /// The conformal quantile. Beyond the last score, the tail is taken to be normal.
  double score_at(double level) const {
    const auto count = static_cast<double>(scores.size());
    const double rank = std::ceil(level * (count + 1));
    if (rank <= count) {
      return scores[static_cast<std::size_t>(rank) - 1];
    }
    return scores.back() * normal_reach(level) / normal_reach(count / (count + 1));
  }
};

}  // namespace bpnn::detail
