#pragma once

#include <bpnn/optimizers/update_rule.hpp>
#include <string_view>

namespace bpnn {

/// Plain gradient descent: w -= learning_rate * gradient.
struct Sgd {
  double learning_rate = 0.01;  ///< Too large a rate diverges; too small a rate crawls.

  /// @cond
  using PerWeight = Sgd;
  static constexpr std::string_view name = "sgd";
  static constexpr std::size_t state_size(std::size_t /*parameters*/) { return 0; }

  template <class Fail = detail::Reject>
  void validate(Fail fail = {}) const {
    detail::require_positive("learning_rate", learning_rate, fail);
  }

  template <class Real>
  auto per_weight(std::uint64_t /*count*/, double rate_factor) const {
    const auto descent = static_cast<Real>(-learning_rate * rate_factor);
    return [=]<class T>(T& weight, const T& gradient)
               BPNN_INLINE_LAMBDA { weight = simd::multiply_add(T(descent), gradient, weight); };
  }

  template <class Real>
  void update(const Step<Real>& step) const {
    detail::update_each_weight(*this, step);
  }
  /// @endcond
};

}  // namespace bpnn
