#pragma once

#include <bpnn/functions/activations.hpp>
#include <concepts>
#include <string_view>

namespace bpnn {

/// Half the sum of squared errors, after the `OutputActivation`.
template <class OutputActivation = Linear>
struct SquaredError {
  /// @cond
  using Output = OutputActivation;
  static constexpr std::string_view name = "squared_error";
  static constexpr bool vectorized = true;
  template <class T>
  BPNN_INLINE T value(T y, T target) const {
    return simd::constant<T>(0.5) * (y - target) * (y - target);
  }
  template <class T>
  BPNN_INLINE T slope(T y, T target) const {
    return y - target;
  }
  /// @endcond
};

/// Squared error up to `delta` and linear beyond it, so that outliers pull less (Huber, 1964).
/// The outputs are linear.
struct Huber {
  double delta = 1;  ///< In the units of the targets.

  /// @cond
  using Output = Linear;
  static constexpr std::string_view name = "huber";
  static constexpr bool vectorized = true;
  template <class Fail = detail::Reject>
  void validate(Fail fail = {}) const {
    detail::require_positive("Huber delta", delta, fail);
  }
  template <class T>
  BPNN_INLINE T value(T y, T target) const {
    const T clipped = slope(y, target);
    return clipped * (y - target - simd::constant<T>(0.5) * clipped);
  }
  template <class T>
  BPNN_INLINE T slope(T y, T target) const {
    const T error = y - target;
    const T limit = simd::constant<T>(delta);
    return simd::select(error > limit, limit, simd::select(error < -limit, -limit, error));
  }
  /// @endcond
};

/// For classes. Outputs and targets are probabilities: a softmax over several outputs, or a sigmoid
/// for one. The loss is taken from the logits, so it stays exact when they are large.
struct CrossEntropy {
  /// @cond
  static constexpr std::string_view name = "cross_entropy";
  /// @endcond
};

/// A loss of your own is a sum over the outputs. It has a `name`, an `Output` activation,
/// `value(y, target)` and its derivative `slope(y, target)`; `vectorized` is as for activations.
template <class L>
concept LossFunction = std::same_as<L, CrossEntropy> || requires(const L loss, double y) {
  requires ActivationFunction<typename L::Output>;
  { L::name } -> std::convertible_to<std::string_view>;
  { loss.value(y, y) } -> std::convertible_to<double>;
  { loss.slope(y, y) } -> std::convertible_to<double>;
};

namespace detail {

template <class Loss>
inline constexpr bool is_squared_error = false;
template <class Output>
inline constexpr bool is_squared_error<SquaredError<Output>> = true;

}  // namespace detail
}  // namespace bpnn
