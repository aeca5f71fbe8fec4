#pragma once

#include <bpnn/kernels/cholesky.hpp>
#include <bpnn/optimizers/solver.hpp>
#include <string_view>

namespace bpnn {

namespace detail {

/// Minimises loss + decay * |w|² / 2 by damped Gauss-Newton steps (Marquardt, 1963): with
/// H = JᵀJ / rows, the step solves (H + (decay + damping) I) Δ = -(gradient + decay * w). The state
/// is the damping, the estimated decay, and the number of iterations. It changes only when an
/// iteration succeeds.
template <class Real>
class MarquardtIteration {
 public:
  MarquardtIteration(LeastSquares<Real>& objective, std::span<Real> parameters,
                     std::span<Real> state, bool bayesian, double damping)
      : objective_(objective),
        parameters_(parameters),
        state_(state),
        bayesian_(bayesian),
        first_damping_(damping),
        curvature_(parameters.size() * parameters.size()),
        factors_(parameters.size()),
        gradient_(parameters.size()),
        step_(parameters.size()),
        trial_(parameters.size()) {
    if (bayesian && objective.weight_decay() > 0) {
      reject("weight_decay: expected 0, since Bayesian regularisation chooses it, got ",
             objective.weight_decay());
    }
  }

  Iteration operator()() {
    const double loss = objective_.linearize(parameters_, gradient_, curvature_);
    const double scale = mean_curvature();
    const double count = state_[2];
    double decay = objective_.weight_decay();
    if (bayesian_) {
      decay = count == 0 ? first_decay * scale / static_cast<double>(objective_.residuals())
                         : state_[1];
      if (count >= first_estimate && std::fmod(count - first_estimate, estimate_period) == 0) {
        decay = estimate_decay(loss, decay);
      }
    }
    const double damping = count == 0 ? first_damping_ * scale : state_[0];
    Iteration outcome = descend(loss, decay, damping, scale);
    if (outcome.converged && bayesian_) {
      const double revised = estimate_decay(loss, decay);
      if (std::abs(revised - decay) > settled_change * decay) {
        outcome = descend(loss, revised, damping, scale);
      }
    }
    return outcome;
  }

 private:
  static constexpr double first_decay = 0.1;  // in units of one residual's curvature
  // Estimates of the decay from the first, rough fits mislead, and each costs as much as a step.
  static constexpr double first_estimate = 5;
  static constexpr double estimate_period = 3;
  static constexpr double settled_change = 0.01;  // a smaller one would hardly move the weights

  double mean_curvature() const {
    double trace = 0;
    for (std::size_t i = 0; i < curvature_.size(); i += step_.size() + 1) {
      trace += curvature_[i];
    }
    return trace / static_cast<double>(step_.size());
  }

  /// MacKay's evidence update (1992; for this solver, Foresee and Hagan, 1997). The data determine
  /// γ = parameters - decay * tr (H + decay I)⁻¹ of them, and the new decay is
  /// 2 γ loss / (|w|² (residuals - γ)).
  double estimate_decay(double loss, double decay) {
    const double squared_norm = inner<Real>(parameters_, parameters_);
    if (squared_norm == 0 || !factors_.factor(curvature_, decay)) {
      return decay;
    }
    const double effective_parameters =
        static_cast<double>(step_.size()) - decay * factors_.take_inverse_trace();
    const double degrees_of_freedom =
        std::max(1.0, static_cast<double>(objective_.residuals()) - effective_parameters);
    // Bounded, so that one estimate can neither erase the weights nor free them altogether.
    return std::clamp(effective_parameters * 2 * loss / (squared_norm * degrees_of_freedom),
                      decay / 10, decay * 10);
  }

  /// Raises the damping until a step goes downhill.
  Iteration descend(double loss, double decay, double damping, double scale) {
    const double epsilon = std::numeric_limits<Real>::epsilon();
    const double before = loss + decay * inner<Real>(parameters_, parameters_) / 2;
    damping = std::max(damping, epsilon * scale);
    for (double growth = 2; damping > 0 && damping < (scale + decay) / epsilon;
         damping *= growth, growth *= 2) {
      if (!factors_.factor(curvature_, decay + damping)) {
        continue;
      }
      add_scaled<Real>(gradient_, decay, parameters_, trial_);
      std::ranges::copy(trial_, step_.begin());
      factors_.solve(step_);
      const double predicted_gain =
          (inner<Real>(step_, trial_) + damping * inner<Real>(step_, step_)) / 2;
      add_scaled<Real>(parameters_, -1, step_, trial_);
      const double trial_loss = objective_.value(trial_);
      const double gain = before - trial_loss - decay * inner<Real>(trial_, trial_) / 2;
      if (gain > 4 * epsilon * before) {
        std::ranges::copy(trial_, parameters_.begin());
        // Nielsen's rule (1999): the better H predicted the gain, the less damping it needs.
        const double factor = std::max(1.0 / 3, 1 - std::pow(2 * gain / predicted_gain - 1, 3));
        state_[0] = static_cast<Real>(damping * std::min(factor, 2.0));
        state_[1] = static_cast<Real>(decay);
        state_[2] += 1;
        return {trial_loss, false};
      }
    }
    return {loss, true};
  }

  LeastSquares<Real>& objective_;
  std::span<Real> parameters_;
  std::span<Real> state_;
  bool bayesian_;
  double first_damping_;
  std::vector<Real> curvature_;
  Cholesky<Real> factors_;
  std::vector<Real> gradient_;
  std::vector<Real> step_;
  std::vector<Real> trial_;
};

}  // namespace detail

/// The most accurate way to fit a small network under `SquaredError`. An iteration takes time in
/// proportion to rows * outputs * weights², and memory in proportion to weights² alone.
struct LevenbergMarquardt {
  /// Chooses the weight decay from the data, so that noise is not fitted and no validation set is
  /// needed. It assumes inputs and targets of about unit size.
  bool bayesian = false;
  double damping = 0.1;  ///< At the start, relative to the mean curvature. More is more cautious.

  static constexpr std::size_t max_weights = 4000;  ///< Larger networks are refused.

  /// @cond
  static constexpr std::string_view name = "levenberg_marquardt";
  static std::size_t state_size(std::size_t parameters) {
    if (parameters > max_weights) {
      detail::reject("layers: LevenbergMarquardt expects at most ", max_weights,
                     " weights and biases, got ", parameters, "; use bpnn::Lbfgs or bpnn::Adam");
    }
    return 3;
  }
  void validate() const { detail::require_positive("damping", damping); }

  template <class Real>
  detail::MarquardtIteration<Real> start(LeastSquares<Real>& objective, std::span<Real> parameters,
                                         std::span<Real> state) const {
    return {objective, parameters, state, bayesian, damping};
  }
  /// @endcond
};

}  // namespace bpnn
