#pragma once

#include <bpnn/fit/learners/any_loss.hpp>
#include <bpnn/fit/learners/features.hpp>
#include <bpnn/fit/learners/monotonic.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/fit/validation/candidate.hpp>
#include <bpnn/optimizers/lbfgs.hpp>

namespace bpnn::detail {

/// Encoded rows in `double`, for the full-batch solvers.
struct SolverRows {
  std::vector<double> x;
  std::vector<double> y;
  std::vector<double> weights;  // with a mean of 1
  Indices source;               // each one's row in the data

  /// Takes up to about `limit` of the `rows` that have all the targets. Each class gives its share,
  /// but a rare one gives all its rows, and the weights make up for that.
  SolverRows(const DatasetView& data, std::span<const std::size_t> rows, std::size_t limit,
             const std::vector<TargetEncoding>& targets, std::size_t width,
             const std::function<void(const double* row, double* features)>& encode) {
    const bool labels = data.has_classes() && data.targets == 1;
    const auto stratum = [&](std::size_t row) { return labels ? data.class_of(row) : 0; };
    Indices counts(labels ? data.outputs() : 1);
    for (const std::size_t row : rows) {
      ++counts[stratum(row)];
    }
    Indices taken(counts.size());
    for (const std::size_t row : rows) {
      const std::size_t count = counts[stratum(row)];
      const std::size_t quota =
          std::min(count, std::max(count * limit / rows.size(), limit / (4 * counts.size())));
      const bool complete = std::ranges::none_of(
          targets, [&](const auto& target) { return std::isnan(data.target(row, target.output)); });
      if (complete && taken[stratum(row)]++ < quota) {
        source.push_back(row);
        weights.push_back(data.weight(row) * static_cast<double>(count) /
                          static_cast<double>(quota));
      }
    }
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    x.resize(source.size() * width);
    for (std::size_t i = 0; i < source.size(); ++i) {
      weights[i] *= static_cast<double>(source.size()) / total;
      encode(data.row(source[i]), &x[i * width]);
      for (const TargetEncoding& target : targets) {
        y.push_back(target.encode(data.target(source[i], target.output)));
      }
    }
  }

  SolverRows(const DatasetView& data, std::span<const std::size_t> rows, std::size_t limit,
             const Features& features)
      : SolverRows(data, rows, limit, features.encoder().targets, features.direct(),
                   [&](const double* row, double* out) { features.encode(row, out); }) {}

  Rows<double> all() const { return {x.data(), y.data(), weights.data(), weights.size()}; }
};

/// What the solvers minimise. Their variables v are offsets from an origin, which their penalty
/// pulls towards. A weight is origin + v if it is free, and sign * (sqrt((origin + v)² + r²) - r),
/// a rounded absolute value, if its sign is fixed. No step can then break the constraint.
class ConstrainedObjective final : public LeastSquares<double> {
 public:
  Rows<double> rows;
  double decay = 0;

  ConstrainedObjective(const Topology& topology, LossFactory make, const Rows<double>& all,
                       std::vector<int> signs)
      : rows(all),
        outputs_(topology.outputs()),
        loss_(make(topology)),
        signs_(std::move(signs)),
        origin_(topology.parameters()),
        weights_(topology.parameters()),
        gradient_(topology.parameters()) {}

  /// The variables that give these weights, if the origin is zero.
  std::vector<double> variables_for(std::vector<double> weights) const {
    for (std::size_t p = 0; p < signs_.size(); ++p) {
      weights[p] = signs_[p] == 0 ? weights[p]
                                  : std::sqrt(std::abs(weights[p]) *
                                              (std::abs(weights[p]) + 2 * tuning::sign_rounding));
    }
    return weights;
  }

  void set_origin(std::vector<double> weights) { origin_ = variables_for(std::move(weights)); }

  const double* weights_for(std::span<const double> variables) {
    add_scaled<double>(origin_, 1, variables, weights_.span());
    for (std::size_t p = 0; p < signs_.size(); ++p) {
      double& weight = weights_.data()[p];
      weight = signs_[p] == 0 ? weight : signs_[p] * (smooth_size(weight) - tuning::sign_rounding);
    }
    return weights_.data();
  }

  double value(std::span<const double> variables) override {
    return loss_->evaluate(weights_for(variables), rows, nullptr);
  }

  double value(std::span<const double> variables, std::span<double> gradient) override {
    const double loss = loss_->evaluate(weights_for(variables), rows, gradient_.data());
    for (std::size_t p = 0; p < gradient.size(); ++p) {
      gradient[p] = gradient_.data()[p] * weight_slope(variables, p);
    }
    return loss;
  }

  double linearize(std::span<const double> variables, std::span<double> gradient,
                   std::span<double> curvature) override {
    const double loss = value(variables, gradient);
    loss_->curvature(weights_.data(), rows, curvature.data());
    std::vector<double> slopes;
    for (std::size_t p = 0; p < signs_.size(); ++p) {
      slopes.push_back(weight_slope(variables, p));
    }
    for (std::size_t p = 0; p < signs_.size(); ++p) {
      for (std::size_t q = p; q < signs_.size(); ++q) {
        curvature[p * signs_.size() + q] *= slopes[p] * slopes[q];
      }
      // The rounding's own curvature, without which a weight at its bound would block every step.
      curvature[p * signs_.size() + p] += std::max(0.0, signs_[p] * gradient_.data()[p]) *
                                          tuning::sign_rounding * tuning::sign_rounding /
                                          std::pow(smooth_size(origin_[p] + variables[p]), 3);
    }
    return loss;
  }

  double weight_decay() const override { return decay; }
  std::size_t residuals() const override { return rows.count * outputs_; }

 private:
  static double smooth_size(double value) {
    return std::sqrt(value * value + tuning::sign_rounding * tuning::sign_rounding);
  }

  double weight_slope(std::span<const double> variables, std::size_t p) const {
    return signs_.empty() || signs_[p] == 0
               ? 1
               : signs_[p] * (origin_[p] + variables[p]) / smooth_size(origin_[p] + variables[p]);
  }

  std::size_t outputs_;
  std::unique_ptr<AnyLoss> loss_;
  std::vector<int> signs_;
  std::vector<double> origin_;
  Buffer<double> weights_;
  Buffer<double> gradient_;
};

/// Runs a solver until it converges, stalls, or has used its iterations or time. Returns the loss.
template <class Solver>
double minimise(const Solver& solver, LeastSquares<double>& objective, std::span<double> variables,
                std::size_t iterations, const Stopwatch& clock, double tolerance = 0) {
  std::vector<double> state(solver.state_size(variables.size()));
  auto iterate = solver.start(objective, variables, std::span(state));
  Iteration outcome;
  double earlier = std::numeric_limits<double>::infinity();
  for (std::size_t i = 1; i <= iterations && !outcome.converged; ++i) {
    outcome = iterate();
    if (clock.share_spent() >= 1 || (i % tuning::stall_iterations == 0 &&
                                     std::abs(std::exchange(earlier, outcome.loss) - outcome.loss) <
                                         tolerance * outcome.loss)) {
      break;
    }
  }
  return outcome.loss;
}

}  // namespace bpnn::detail
