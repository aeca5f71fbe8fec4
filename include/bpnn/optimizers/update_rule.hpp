#pragma once

#include <array>
#include <bpnn/core/settings.hpp>
#include <bpnn/kernels/lanes.hpp>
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
  /// The network's widths. Layer l has `widths[l]` rows of `widths[l + 1]` weights, then its
  /// biases.
  std::span<const std::size_t> widths{};
  std::span<Real> scratch{};  ///< `scratch_size(widths)` values of working memory.
};

/// An update rule is a struct of settings with a const `update(Step<Real>)`. What it must remember
/// goes in `Step::state`, sized by an optional `state_size(parameters)`: that way copies, restarts
/// and checkpoints handle it. An optional `validate()` throws for bad settings, and an optional
/// `scratch_size(widths)` asks for working memory.
template <class O, class Real = double>
concept UpdateRule = requires(const O rule, Step<Real> step) {
  rule.update(step);
};

namespace detail {

/// A rule that treats each weight alone. `per_weight<Real>(count, rate_factor)` gives a function of
/// (weight, gradient, state...) for scalars or SIMD vectors, which online training fuses into its
/// loops. It names itself as `PerWeight`, so that a derived class, which may have an `update` of
/// its own, does not count as one.
template <class O>
concept PerWeightRule = std::same_as<typename O::PerWeight, O>;

/// Updates one SIMD vector of weights at `weight`, whose kinds of state lie `stride` apart from
/// `state` on. All go through `read(from)` and `write(to, values)`.
template <std::size_t StateArrays, class V, class Function, class Read, class Write>
BPNN_INLINE void update_through(const Read& read, const Write& write, const Function& function,
                                Lane<V>* weight, const V& gradient, Lane<V>* state,
                                std::size_t stride) {
  V value = read(weight);
  if constexpr (StateArrays == 0) {
    function(value, gradient);
  } else if constexpr (StateArrays == 1) {
    V first = read(state);
    function(value, gradient, first);
    write(state, first);
  } else {
    V first = read(state);
    V second = read(state + stride);
    function(value, gradient, first, second);
    write(state, first);
    write(state + stride, second);
  }
  write(weight, value);
}

/// The same in place. Only the first `count` lanes are read and written.
template <std::size_t StateArrays, class V, class Function>
BPNN_INLINE void update_at(const Function& function, Lane<V>* weight, const V& gradient,
                           Lane<V>* state, std::size_t stride, std::size_t count = V::size) {
  const auto read = [count](const Lane<V>* from) BPNN_INLINE_LAMBDA {
    return count == V::size ? load<V>(from) : load_first<V>(from, count);
  };
  const auto write = [count](Lane<V>* to, const V& values) BPNN_INLINE_LAMBDA {
    count == V::size ? store_at(to, values) : store_first(to, values, count);
  };
  update_through<StateArrays>(read, write, function, weight, gradient, state, stride);
}

/// Updates `count` weights that lie together.
template <std::size_t StateArrays, class V, class Function>
BPNN_INLINE void update_run(const Function& function, Lane<V>* weights, const Lane<V>* gradient,
                            Lane<V>* state, std::size_t stride, std::size_t count) {
  std::size_t i = 0;
  for (; i + V::size <= count; i += V::size) {
    update_at<StateArrays>(function, weights + i, load<V>(gradient + i), state + i, stride);
  }
  if (const std::size_t rest = count % V::size; rest > 0) {
    update_at<StateArrays>(function, weights + i, load_first<V>(gradient + i, rest), state + i,
                           stride, rest);
  }
}

/// Where the state of a step begins. A rule with none still gets an address to count from.
template <PerWeightRule Rule, class Real>
BPNN_INLINE Real* state_of(const Step<Real>& step) {
  return (Rule::state_size(1) == 0 ? step.parameters : step.state).data();
}

/// With the vectors that the compiler's flags allow. `apply_rule` uses the processor's widest.
template <PerWeightRule Rule, class Real>
void update_each_weight(const Rule& rule, const Step<Real>& step) {
  update_run<Rule::state_size(1), Pack<Real>>(
      rule.template per_weight<Real>(step.count, step.rate_factor), step.parameters.data(),
      step.gradient.data(), state_of<Rule>(step), step.parameters.size(), step.parameters.size());
}

template <class Optimizer>
constexpr std::size_t state_size(const Optimizer& optimizer, std::size_t parameters) {
  if constexpr (requires { optimizer.state_size(parameters); }) {
    return optimizer.state_size(parameters);
  } else {
    return 0;
  }
}

template <class Optimizer>
constexpr std::size_t scratch_size(const Optimizer& optimizer,
                                   std::span<const std::size_t> widths) {
  if constexpr (requires { optimizer.scratch_size(widths); }) {
    return optimizer.scratch_size(widths);
  } else {
    return 0;
  }
}

}  // namespace detail
}  // namespace bpnn
