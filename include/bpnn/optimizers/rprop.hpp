#pragma once

#include <algorithm>
#include <bpnn/optimizers/update_rule.hpp>
#include <cmath>
#include <string_view>

namespace bpnn {

/// Resilient propagation (iRprop-, by Igel and Hüsken, 2000). Each weight has its own step, which
/// grows by 1.2 while its gradient keeps its sign and halves when that flips. It needs no tuning,
/// but only works on full batches. Its state is the last gradient, then the steps.
struct Rprop {
  double initial_step = 0.01;  ///< The first change of every weight.
  double min_step = 1e-6;      ///< Limits the precision of the result.
  double max_step = 50;        ///< Lower it if units saturate.

  /// @cond
  static constexpr std::string_view name = "rprop";
  static constexpr std::size_t default_batch_size = full_batch;
  static constexpr std::size_t state_size(std::size_t parameters) { return 2 * parameters; }

  template <class Fail = detail::Reject>
  void validate(Fail fail = {}) const {
    detail::require_positive("min_step", min_step, fail);
    detail::require_positive("max_step", max_step, fail);
    if (std::isnan(initial_step) || initial_step < min_step || initial_step > max_step) {
      fail("initial_step", ": expected ", min_step, " to ", max_step, ", got ", initial_step);
    }
  }

  template <class Real>
  void update(const Step<Real>& step) const {
    const auto sign = [](Real x) { return x > 0 ? 1 : x < 0 ? -1 : 0; };
    const std::size_t count = step.parameters.size();
    for (std::size_t i = 0; i < count; ++i) {
      Real& last = step.state[i];
      Real& size = step.state[count + i];
      const int agreement = sign(last) * sign(step.gradient[i]);
      const double growth = agreement > 0 ? 1.2 : agreement < 0 ? 0.5 : 1;
      size = static_cast<Real>(
          std::clamp((size == 0 ? initial_step : size) * growth, min_step, max_step));
      last = agreement < 0 ? 0 : step.gradient[i];
      step.parameters[i] -= static_cast<Real>(sign(last) * step.rate_factor) * size;
    }
  }
  /// @endcond
};

}  // namespace bpnn
