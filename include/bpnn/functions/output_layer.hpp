#pragma once

#include <bpnn/functions/losses.hpp>
#include <cmath>

// What a loss does to the last layer. `z` (the sums), `y` (the outputs), `targets` and `deltas` are
// arrays of `count` scalars for one sample, or of SIMD vectors for several samples or networks.
namespace bpnn::detail {

template <class Loss, class Sums, class Outputs>
BPNN_INLINE void activate_outputs(const Loss& /*loss*/, Sums z, Outputs y, std::size_t count) {
  for (std::size_t k = 0; k < count; ++k) {
    y.set(k, activate<typename Loss::Output>(z[k]));
  }
}

template <class Values>
BPNN_INLINE auto largest(Values values, std::size_t count) {
  auto best = values[0];
  for (std::size_t k = 1; k < count; ++k) {
    best = select(values[k] > best, values[k], best);
  }
  return best;
}

template <class Sums, class Outputs>
BPNN_INLINE void activate_outputs(const CrossEntropy& /*loss*/, Sums z, Outputs y,
                                  std::size_t count) {
  using T = decltype(z[0]);
  if (count == 1) {
    y.set(0, simd::sigmoid(z[0]));
    return;
  }
  const T top = largest(z, count);
  T total(0);
  for (std::size_t k = 0; k < count; ++k) {
    y.set(k, simd::exp(z[k] - top));
    total += y[k];
  }
  for (std::size_t k = 0; k < count; ++k) {
    y.set(k, y[k] / total);
  }
}

/// Sets the derivatives of the loss by `z`, and returns the loss. `deltas` may be the `targets`.
template <class Loss, class Values, class Targets>
BPNN_INLINE_CALLS BPNN_INLINE auto score_outputs(const Loss& loss, Values z, Values y,
                                                 Targets targets, Values deltas,
                                                 std::size_t count) {
  using T = decltype(z[0]);
  T total(0);
  for (std::size_t k = 0; k < count; ++k) {
    T slope;
    if constexpr (Vectorized<Loss>) {
      total += loss.value(y[k], targets[k]);
      slope = loss.slope(y[k], targets[k]);
    } else {
      total += each_lane([&](auto... lane) { return loss.value(lane...); }, y[k], targets[k]);
      slope = each_lane([&](auto... lane) { return loss.slope(lane...); }, y[k], targets[k]);
    }
    deltas.set(k, slope * activation_slope<typename Loss::Output>(z[k], y[k]));
  }
  return total;
}

/// y - target, or zero where it is tiny. A confident network's errors are so small that their
/// products would be subnormal, which is slow.
template <class T>
BPNN_INLINE T probability_error(const T& y, const T& target) {
  constexpr double epsilon = std::numeric_limits<Lane<T>>::epsilon();
  return select(simd::abs(y - target) < constant<T>(epsilon * epsilon), T(0), y - target);
}

/// In terms of the logits z, so that it stays exact when they are large. For one output the loss is
/// max(z, 0) - t z + ln(1 + e^-|z|), and for several it is Σ t (ln Σ e^z - z).
template <class Values, class Targets>
BPNN_INLINE auto score_outputs(const CrossEntropy& /*loss*/, Values z, Values y, Targets targets,
                               Values deltas, std::size_t count) {
  using T = decltype(z[0]);
  if (count == 1) {
    const T other_share = select(z[0] < T(0), -targets[0], T(1) - targets[0]);
    deltas.set(0, probability_error(y[0], targets[0]));
    return T(other_share * z[0] +
             each_lane([](auto x) { return std::log1p(x); }, simd::exp(T(-simd::abs(z[0])))));
  }
  // The largest probability is at least 1 / count, so its logarithm is safe.
  const T top = largest(z, count);
  const T log_top = each_lane([](auto x) { return std::log(x); }, largest(y, count));
  T total(0);
  for (std::size_t k = 0; k < count; ++k) {
    total += targets[k] * (top - z[k] - log_top);
    deltas.set(k, probability_error(y[k], targets[k]));
  }
  return total;
}

/// Turns `slopes`, the derivatives of any loss by the outputs `y`, into its derivatives by `z`.
template <class Loss, class Values, class Slopes>
BPNN_INLINE void chain_outputs(const Loss& /*loss*/, Values z, Values y, Slopes slopes,
                               Values deltas, std::size_t count) {
  for (std::size_t k = 0; k < count; ++k) {
    deltas.set(k, slopes[k] * activation_slope<typename Loss::Output>(z[k], y[k]));
  }
}

/// The softmax has the Jacobian diag(y) - y yᵀ.
template <class Values, class Slopes>
BPNN_INLINE void chain_outputs(const CrossEntropy& /*loss*/, Values z, Values y, Slopes slopes,
                               Values deltas, std::size_t count) {
  if (count == 1) {
    deltas.set(0, slopes[0] * Sigmoid::slope(z[0], y[0]));
    return;
  }
  decltype(z[0]) mean(0);
  for (std::size_t k = 0; k < count; ++k) {
    mean += y[k] * slopes[k];
  }
  for (std::size_t k = 0; k < count; ++k) {
    deltas.set(k, y[k] * (slopes[k] - mean));
  }
}

}  // namespace bpnn::detail
