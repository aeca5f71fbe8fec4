#pragma once

#include <bpnn/core/statistics.hpp>
#include <bpnn/data/view.hpp>

namespace bpnn::detail {

/// Estimates weighted means over many rows from a few, with the help of a *guide*: a related value
/// that is known for every row. Rows that are heavy or unusual are the likeliest to be taken
/// (priority sampling; Duffield, Lund and Thorup, 2007), and the guide corrects for the luck of the
/// draw (the regression estimator).
class GuidedSample {
 public:
  struct Estimate {
    double mean;
    double standard_error;
  };

  /// The rows must be in random order, with weights above zero.
  GuidedSample(std::vector<double> weights, std::size_t outputs)
      : weights_(std::move(weights)),
        outputs_(outputs),
        guides_(weights_.size() * outputs),
        sizes_(weights_) {}

  /// Adds (rows, outputs) values to the guide, in units of their deviation from their mean.
  /// Returns those means.
  std::vector<double> add_guide(const std::vector<double>& values) {
    std::vector<Moments> moments(outputs_);
    for (std::size_t at = 0; at < values.size(); ++at) {
      moments[at % outputs_].add(values[at], weights_[at / outputs_]);
    }
    for (std::size_t at = 0; at < values.size(); ++at) {
      const std::size_t row = at / outputs_;
      const Moments& all = moments[at % outputs_];
      if (const double z = (values[at] - all.mean()) / all.deviation(); std::isfinite(z)) {
        guides_[at] += z;
        sizes_[row] = std::max(sizes_[row], weights_[row] * (1 + std::abs(z)));
      }
    }
    std::vector<double> means(outputs_);
    std::ranges::transform(moments, means.begin(), &Moments::mean);
    return means;
  }

  /// The positions of all rows, of which any first few are a sample. Add the guides first.
  const Indices& draw() {
    for (std::size_t row = 0; row < sizes_.size(); ++row) {
      keys_.push_back(static_cast<double>(row + 1) /
                      sizes_[row]);  // its place is its random number
    }
    order_ = ranking(keys_);
    return order_;
  }

  /// For one output, from the (rows, outputs) `values` of the first few rows that were drawn.
  Estimate estimate(const std::vector<double>& values, std::size_t output) const {
    const std::size_t count = values.size() / outputs_;
    const auto places = static_cast<double>(order_.size() + 1);
    const auto chance = [&](std::size_t i) {
      return count == order_.size()
                 ? 1
                 : std::min(1.0, sizes_[order_[i]] * keys_[order_[count]] / places);
    };
    const auto weight = [&](std::size_t i) { return weights_[order_[i]] / chance(i); };
    const auto value = [&](std::size_t i) { return values[i * outputs_ + output]; };
    const auto guide = [&](std::size_t i) { return guides_[order_[i] * outputs_ + output]; };
    Moments y;
    Moments z;
    for (std::size_t i = 0; i < count; ++i) {
      y.add(value(i), weight(i));
      z.add(guide(i), weight(i));
    }
    // The slope of the values on the guide is the mean of their deviations times this.
    const auto leverage = [&](std::size_t i) {
      return z.deviation() == 0 ? 0 : (guide(i) - z.mean()) / z.deviation() / z.deviation();
    };
    double slope = 0;
    for (std::size_t i = 0; i < count; ++i) {
      slope += weight(i) / z.total() * leverage(i) * (value(i) - y.mean());
    }
    Moments errors;
    for (std::size_t i = 0; i < count; ++i) {
      const double share = weight(i) / z.total() * (1 - z.mean() * leverage(i));
      const double residual = value(i) - y.mean() - slope * (guide(i) - z.mean());
      errors.add(share * residual * std::sqrt(1 - chance(i)));
    }
    // Over all rows, the guide's mean is zero.
    return {y.mean() - slope * z.mean(), errors.root_mean_square() * std::sqrt(errors.total())};
  }

 private:
  std::vector<double> weights_;
  std::size_t outputs_;
  std::vector<double> guides_;  // (rows, outputs)
  std::vector<double> sizes_;   // to which the rows' chances are proportional, up to 1
  std::vector<double> keys_;    // the rows with the lowest are taken first
  Indices order_;
};

}  // namespace bpnn::detail
