#pragma once

#include <bpnn/fit/learners/any_loss.hpp>
#include <bpnn/fit/learners/features.hpp>
#include <bpnn/fit/learners/minimise.hpp>
#include <bpnn/fit/learners/monotonic.hpp>
#include <bpnn/fit/learners/solver_rows.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/fit/validation/candidate.hpp>
#include <bpnn/optimizers/lbfgs.hpp>

namespace bpnn::detail {

/// What the solvers minimise. Their variables v are offsets from an origin, which their penalty
/// pulls towards. A weight is origin + v if it is free, and sign * (sqrt((origin + v)² + r²) - r),
/// a rounded absolute value, if its sign is fixed. No step can then break the constraint.
class ConstrainedObjective final : public LeastSquares<double> {
 public:
  Rows<double> rows;
  double decay = 0;

  ConstrainedObjective(const Topology& topology, std::unique_ptr<AnyLoss> loss,
                       const Rows<double>& all, std::vector<int> signs)
      : rows(all),
        outputs_(topology.outputs()),
        loss_(std::move(loss)),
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

}  // namespace bpnn::detail
