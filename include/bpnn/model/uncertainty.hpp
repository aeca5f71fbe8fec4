#pragma once

#include <bpnn/model/domain.hpp>
#include <bpnn/model/member.hpp>
#include <numbers>

namespace bpnn {

namespace detail {

/// The z such that a standard normal variable lies within ±z with this probability, by bisection.
inline double normal_half_width(double probability) {
  double low = 0;
  double high = 10;
  for (int i = 0; i < 50; ++i) {
    const double middle = (low + high) / 2;
    (std::erf(middle / std::numbers::sqrt2) < probability ? low : high) = middle;
  }
  return high;
}

}  // namespace detail

/// The size of one output's errors. Its interval is y ± score * sigma or, with `logarithm`,
/// y * exp(± score * sigma). Sigma is the root of the sum of the squares of these terms:
///
/// - `noise`, plus the output of the `Uncertainty`'s networks;
/// - `spread_weight` times the members' standard deviation, divided by y with `logarithm`;
/// - for each column, its `worth` times 1 if it has a gap that training never saw, and otherwise
///   times `Uncertainty::extrapolation` times its `ColumnDomain::distance`.
struct Calibration {
  bool logarithm = false;    ///< Whether sigma is that of ln y.
  double noise = 0;          ///< The part of the noise that is the same everywhere.
  double spread_weight = 0;  ///< How much the members' disagreement counts.
  /// For each column of the `Domain`, the root mean square error that losing it adds.
  std::vector<double> worth{};
  /// Held-out absolute residuals divided by sigma, rising. The i-th of n is the quantile i/(n + 1).
  std::vector<double> scores{};

  /// The split conformal quantile (Lei and others, 2018): score number ⌈level * (n + 1)⌉. Beyond
  /// the last score, the tail is taken to be normal.
  double score_at(double level) const {
    const auto count = static_cast<double>(scores.size());
    const double rank = std::ceil(level * (count + 1));
    if (rank <= count) {
      return scores[static_cast<std::size_t>(rank) - 1];
    }
    return scores.back() * detail::normal_half_width(level) /
           detail::normal_half_width(count / (count + 1));
  }
};

/// All that a regression model needs for its prediction intervals.
struct Uncertainty {
  std::vector<Calibration> outputs{};  ///< One for each output, or none for no intervals.
  /// Their weighted sum is the noise that varies from row to row. Their encoders see the model's
  /// inputs followed by its predictions.
  std::vector<Member> networks{};
  double extrapolation = 0;  ///< How fast intervals widen beyond the range of the training data.

  /// Sigma for one output of the sample `x`, given its prediction `y`, the members' standard
  /// deviation, and the output of the `networks`. The `factor` is on the first two terms.
  double sigma(std::size_t output, const Domain& domain, const double* x, double y, double spread,
               double varying_noise, double factor = 1) const {
    const Calibration& known = outputs[output];
    double total =
        factor * std::hypot(known.noise + varying_noise,
                            known.spread_weight * (known.logarithm ? spread / y : spread));
    for (std::size_t c = 0; c < domain.size(); ++c) {
      if (domain[c].is_outside(x)) {
        const double novelty = domain[c].is_missing(x) ? 1 : extrapolation * domain[c].distance(x);
        total = std::hypot(total, known.worth[c] * novelty);
      }
    }
    return total;
  }
};

}  // namespace bpnn
