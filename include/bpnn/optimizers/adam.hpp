#pragma once

#include <bpnn/optimizers/update_rule.hpp>
#include <cmath>
#include <string_view>

namespace bpnn {

/// Adam (Kingma and Ba, 2015), which scales each weight's step by the size of its recent gradients:
/// w -= learning_rate * m / (√v + epsilon), where m and v are bias-corrected moving averages of the
/// gradient and its square. With `weight_decay` it is AdamW (Loshchilov and Hutter, 2019). Its
/// state is m, then v.
struct Adam {
  double learning_rate = 0.001;  ///< About the most that a weight moves in one step.
  double beta1 = 0.9;            ///< The share of m that each step keeps.
  double beta2 = 0.999;          ///< The share of v that each step keeps.
  double epsilon = 1e-8;         ///< Gradients well below this are treated as noise.
  double weight_decay = 0;       ///< Decoupled: each step shrinks w by this times the rate.

  /// @cond
  using PerWeight = Adam;
  static constexpr std::string_view name = "adam";
  static constexpr std::size_t default_batch_size = 32;
  static constexpr std::size_t state_size(std::size_t parameters) { return 2 * parameters; }

  template <class Fail = detail::Reject>
  void validate(Fail fail = {}) const {
    detail::require_positive("learning_rate", learning_rate, fail);
    detail::require_fraction("beta1", beta1, fail);
    detail::require_fraction("beta2", beta2, fail);
    detail::require_positive("epsilon", epsilon, fail);
    detail::require_non_negative("weight_decay", weight_decay, fail);
  }

  template <class Real>
  auto per_weight(std::uint64_t count, double rate_factor) const {
    const double rate = learning_rate * rate_factor;
    // Both means start at zero. Correcting that here spares two divisions for every weight.
    const double root_correction = std::sqrt(1 - std::pow(beta2, static_cast<double>(count)));
    const auto descent = static_cast<Real>(-rate * root_correction /
                                           (1 - std::pow(beta1, static_cast<double>(count))));
    const auto corrected_epsilon = static_cast<Real>(epsilon * root_correction);
    const auto kept = static_cast<Real>(1 - rate * weight_decay);
    const bool decays = weight_decay > 0;
    const auto gradient_share = static_cast<Real>(1 - beta1);
    const auto square_share = static_cast<Real>(1 - beta2);
    return [=]<class T>(T& weight, const T& gradient, T& mean, T& square) BPNN_INLINE_LAMBDA {
      using detail::flush_tiny;
      using simd::multiply_add;
      mean = flush_tiny(multiply_add(T(gradient_share), gradient - mean, mean));
      square = flush_tiny(multiply_add(T(square_share), gradient * gradient - square, square));
      const T direction = mean / (simd::sqrt(square) + T(corrected_epsilon));
      weight = multiply_add(T(descent), direction, decays ? flush_tiny(T(kept) * weight) : weight);
    };
  }

  template <class Real>
  void update(const Step<Real>& step) const {
    detail::update_each_weight(*this, step);
  }
  /// @endcond
};

}  // namespace bpnn
