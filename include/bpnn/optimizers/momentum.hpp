#pragma once

#include <bpnn/optimizers/update_rule.hpp>
#include <string_view>

namespace bpnn {

/// Gradient descent with inertia: v = momentum * v - learning_rate * gradient, then w += v.
/// This is Polyak's heavy-ball method (1964). Its state is v.
struct Momentum {
  double learning_rate = 0.01;  ///< On a steady slope the step grows to this / (1 - momentum).
  double momentum = 0.9;        ///< The share of the last step that is repeated.

  /// @cond
  using PerWeight = Momentum;
  static constexpr std::string_view name = "momentum";
  static constexpr std::size_t state_size(std::size_t parameters) { return parameters; }

  template <class Fail = detail::Reject>
  void validate(Fail fail = {}) const {
    detail::require_positive("learning_rate", learning_rate, fail);
    detail::require_fraction("momentum", momentum, fail);
  }

  template <class Real>
  auto per_weight(std::uint64_t /*count*/, double rate_factor) const {
    const auto descent = static_cast<Real>(-learning_rate * rate_factor);
    const auto kept = static_cast<Real>(momentum);
    return [=]<class T>(T& weight, const T& gradient, T& velocity) BPNN_INLINE_LAMBDA {
      const T change = simd::multiply_add(T(descent), gradient, T(kept) * velocity);
      weight += change;
      velocity = detail::flush_tiny(change);
    };
  }

  template <class Real>
  void update(const Step<Real>& step) const {
    detail::update_each_weight(*this, step);
  }
  /// @endcond
};

}  // namespace bpnn
