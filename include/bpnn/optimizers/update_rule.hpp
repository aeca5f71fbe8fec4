#pragma once

#include <array>
#include <bpnn/kernels/simd.hpp>
#include <cstdint>
#include <span>

namespace bpnn {

/// The batch size that means all rows.
inline constexpr std::size_t full_batch = std::numeric_limits<std::size_t>::max();

/// What an update rule is given for one step.
template <class Real>
struct Step {
  std::span<Real> parameters;      ///< To be changed.
  std::span<const Real> gradient;  ///< Of the mean loss.
  std::span<Real> state;           ///< `state_size(parameters.size())` values, zero at first.
  std::uint64_t count = 1;         ///< 1 on a network's first step.
  double rate_factor = 1;          ///< From the schedule: multiply the learning rate by it.
};

/// An update rule is a struct of settings with a const `update(Step<Real>)`. What it must remember
/// goes in `Step::state`, sized by an optional `state_size(parameters)`: that way copies, restarts
/// and checkpoints handle it. An optional `validate()` throws for bad settings.
template <class O, class Real = double>
concept UpdateRule = requires(const O rule, Step<Real> step) {
  rule.update(step);
};

namespace detail {

/// A rule that treats each weight alone. `per_weight<Real>(count, rate_factor)` gives a function of
/// (weight, gradient, state...) for scalars or packs, which online training fuses into its loops.
template <class O>
concept PerWeightRule = requires(const O rule) {
  rule.template per_weight<double>(1, 1.0);
};

/// Updates the weights at `weight`, whose kinds of state lie `stride` apart from `state` on.
template <std::size_t Kinds, class T, class Function>
[[gnu::always_inline]] inline void update_at(const Function& function, Lane<T>* weight,
                                             const T& gradient, Lane<T>* state,
                                             std::size_t stride) {
  T value = load<T>(weight);
  if constexpr (Kinds == 0) {
    function(value, gradient);
  } else if constexpr (Kinds == 1) {
    T first = load<T>(state);
    function(value, gradient, first);
    store_at(state, first);
  } else {
    T first = load<T>(state);
    T second = load<T>(state + stride);
    function(value, gradient, first, second);
    store_at(state, first);
    store_at(state + stride, second);
  }
  store_at(weight, value);
}

template <PerWeightRule Rule, class Real>
void update_each_weight(const Rule& rule, const Step<Real>& step) {
  const auto function = rule.template per_weight<Real>(step.count, step.rate_factor);
  constexpr std::size_t kinds = Rule::state_size(1);
  const std::size_t size = step.parameters.size();
  Real* const weights = step.parameters.data();
  const Real* const gradient = step.gradient.data();
  Real* const state = kinds == 0 ? weights : step.state.data();
  std::size_t i = 0;
  for (; i + Pack<Real>::size <= size; i += Pack<Real>::size) {
    update_at<kinds>(function, weights + i, load<Pack<Real>>(gradient + i), state + i, size);
  }
  for (; i < size; ++i) {
    update_at<kinds>(function, weights + i, gradient[i], state + i, size);
  }
}

template <class Optimizer>
std::size_t state_size(const Optimizer& optimizer, std::size_t parameters) {
  if constexpr (requires { optimizer.state_size(parameters); }) {
    return optimizer.state_size(parameters);
  } else {
    return 0;
  }
}

}  // namespace detail
}  // namespace bpnn
