#pragma once

#include <bpnn/network/sample_pass.hpp>
#include <bpnn/network/widths.hpp>
#include <bpnn/optimizers/update_rule.hpp>

namespace bpnn {

template <class ActivationType, class OptimizerType, class LossType, class RealType>
class Network;

namespace detail {

/// Whether the memory that a rule asks for is known at compile time, whatever its settings are.
template <class O>
constexpr bool has_constant_sizes() {
  constexpr bool has_state = requires(const O rule) { rule.state_size(1); };
  constexpr bool has_scratch = requires(const O rule) { rule.scratch_size(Widths<1, 1>::sizes); };
  constexpr bool constant_state = requires { typename std::index_sequence<O::state_size(1)>; };
  constexpr bool constant_scratch = requires {
    typename std::index_sequence<O::scratch_size(Widths<1, 1>::sizes)>;
  };
  return has_state == constant_state && has_scratch == constant_scratch;
}

}  // namespace detail

/// How a `FixedNetwork` draws its initial weights. They are those of a `Network` with this seed.
struct FixedNetworkOptions {
  std::uint64_t seed = 0;                    ///< Decides the initial weights.
  std::optional<Initializer> initializer{};  ///< By default, one that suits each activation.
};

/// A network for real-time loops and microcontrollers, which learns one sample at a time. Its
/// widths are constants and all its storage is inside it. It never allocates, and reports a failure
/// by its return values. The template arguments after the `Widths` are those of `Network`.
template <class WidthsType, class ActivationType, class OptimizerType,
          class LossType = SquaredError<Linear>, class RealType = double>
class FixedNetwork {
  using Layout = detail::ConstantLayout<WidthsType>;

 public:
  using Activation = ActivationType;  ///< Of the hidden layers.
  using Optimizer = OptimizerType;    ///< An `UpdateRule`.
  using Loss = LossType;              ///< With the activation of the outputs.
  using Real = RealType;              ///< `float` or `double`.

  static constexpr auto widths = WidthsType::sizes;                     ///< Inputs first.
  static constexpr std::size_t parameter_count = Layout::parameters();  ///< Weights and biases.
  using Inputs = std::array<Real, widths.front()>;                      ///< Of one sample.
  using Outputs = std::array<Real, widths.back()>;                      ///< Or the targets.

  static_assert(detail::Hidden<Activation>::is_valid && UpdateRule<Optimizer, Real> &&
                    LossFunction<Loss> && std::floating_point<Real>,
                "bpnn: FixedNetwork takes Widths, an activation, an update rule such as bpnn::Sgd "
                "(no solver), and then optionally a loss and float or double");
  static_assert(detail::has_constant_sizes<Optimizer>(),
                "bpnn: FixedNetwork needs the optimizer's state_size and scratch_size, if it has "
                "them, to be static constexpr");
  static_assert(detail::Hidden<Activation>::suits(widths.size() - 2),
                "bpnn: PerLayer needs one activation for each hidden layer");

  /// `FixedNetwork({.learning_rate = 0.1}, {.seed = 1})`. See `bad_setting` for wrong values.
  explicit FixedNetwork(const Optimizer& optimizer = {}, const FixedNetworkOptions& options = {},
                        const Loss& loss = {}) noexcept
      : optimizer_(optimizer), loss_(loss) {
    if (options.initializer) {
      bad_initializer_ = std::visit([](const auto& kind) { return detail::bad_setting_of(kind); },
                                    *options.initializer);
    }
    detail::initialize_for<Activation>(options.initializer, Layout::layers, options.seed,
                                       parameters_.data());
  }

  /// Takes the weights and the loss of a `Network`. If that has the same type of optimizer, it
  /// takes its settings and state too, and goes on as `net` would without dropout. Throws
  /// `std::invalid_argument` if the widths differ, or a layer is frozen.
  template <class AnyOptimizer, class AnyReal>
  explicit FixedNetwork(const Network<Activation, AnyOptimizer, Loss, AnyReal>& net)
      : loss_(net.loss()) {
    if (!std::ranges::equal(net.topology().sizes(), widths)) {
      detail::reject("net: expected the widths of the FixedNetwork, with ", parameter_count,
                     " weights and biases, got others with ", net.parameters().size());
    }
    if (net.frozen_layers().any()) {
      detail::reject("net: a FixedNetwork trains every layer, so call unfreeze(layer) first");
    }
    const auto convert = [](AnyReal value) { return static_cast<Real>(value); };
    std::ranges::transform(net.parameters(), parameters_.begin(), convert);
    if constexpr (std::same_as<AnyOptimizer, Optimizer>) {
      optimizer_ = net.optimizer();
      std::ranges::transform(net.optimizer_state(), state_.begin(), convert);
      steps_ = net.age().steps;
    }
  }

  /// A `Network` that goes on as this one would, and can be saved or exported. It needs
  /// bpnn/network.hpp.
  auto to_network() const {
    Network<Activation, Optimizer, Loss, Real> net({{widths.begin(), widths.end()}}, optimizer_, {},
                                                   loss_);
    std::ranges::copy(parameters(), net.parameters().begin());
    std::ranges::copy(state_, net.optimizer_state().begin());
    net.age().steps = steps_;
    return net;
  }

  /// The outputs, which leave all that `backward` needs. They are NaN if an input is not finite.
  BPNN_INLINE Outputs forward(const Inputs& x) noexcept {
    inputs_ = x;
    stage_ = is_finite(x) ? Stage::forwarded : Stage::idle;
    return outputs_for(inputs_, memory_.data());
  }

  /// Compares the last `forward` with the targets `y`, and returns the loss. That is not finite if
  /// the sample cannot be learned from, or if there was no `forward` since the last `step`.
  BPNN_INLINE Real backward(const Outputs& y) noexcept {
    if (stage_ == Stage::idle) {
      return not_a_number;
    }
    const Real loss = pass().score(loss_, y.data());
    pass().backward();
    stage_ = std::isfinite(loss) ? Stage::backpropagated : Stage::forwarded;
    return loss;
  }

  /// Moves the weights, and returns true. `rate_factor` scales the learning rate. It changes
  /// nothing and returns false if no `backward` gave a finite loss, if a setting is bad, or if the
  /// step would diverge: the squares of the weights, or the optimizer's state, would not be finite.
  BPNN_INLINE bool step(double rate_factor = 1) noexcept {
    const bool ready = std::exchange(stage_, Stage::idle) == Stage::backpropagated;
    if (!ready || !(rate_factor >= 0) || bad_setting() != nullptr || !try_step(rate_factor)) {
      return false;
    }
    ++steps_;
    return true;
  }

  /// The outputs, as from `forward`. It changes nothing, so it is safe from many threads.
  BPNN_INLINE Outputs predict(const Inputs& x) const noexcept {
    alignas(alignment) std::array<Real, 2 * Layout::padded_units()> memory;
    return outputs_for(x, memory.data());
  }

  /// The name of a setting for which `Network` would throw, such as "learning_rate", or null.
  BPNN_INLINE const char* bad_setting() const noexcept {
    const char* const name = detail::bad_setting_of(optimizer_);
    return name != nullptr               ? name
           : bad_initializer_ != nullptr ? bad_initializer_
                                         : detail::bad_setting_of(loss_);
  }

  /// The weights and biases, in the order of `Network::parameters`.
  std::span<Real, parameter_count> parameters() noexcept {
    return std::span(parameters_).template first<parameter_count>();
  }
  /// The same, read-only.
  std::span<const Real, parameter_count> parameters() const noexcept {
    return std::span(parameters_).template first<parameter_count>();
  }
  /// The optimizer's settings, which may be changed between steps.
  Optimizer& optimizer() noexcept { return optimizer_; }
  /// The same, read-only.
  const Optimizer& optimizer() const noexcept { return optimizer_; }
  /// The steps that were taken, not counting the skipped ones.
  std::uint64_t steps() const noexcept { return steps_; }

 private:
  enum class Stage : std::uint8_t { idle, forwarded, backpropagated };
  using LaneUse = detail::WithinRows<Real>;
  using Vector = typename LaneUse::Vector;
  using Pass = detail::SamplePass<Activation, LaneUse, Layout>;

  static constexpr Layout layout{};
  static constexpr Real not_a_number = std::numeric_limits<Real>::quiet_NaN();
  static constexpr std::size_t alignment = detail::has_simd ? 64 : alignof(Real);
  using Parameters = std::array<Real, parameter_count + Layout::padding - 1>;
  using State = std::array<Real, detail::state_size(Optimizer{}, parameter_count)>;

  template <class Values>
  BPNN_INLINE static bool is_finite(const Values& values) {
    Real total = 0;
    for (const Real value : values) {
      total += value * 0;  // NaN unless it is finite
    }
    return total == 0;
  }

  BPNN_INLINE Pass pass() { return {layout, parameters_.data(), memory_.data()}; }

  BPNN_INLINE Outputs outputs_for(const Inputs& x, Real* memory) const {
    const Real* const computed =
        Pass(layout, parameters_.data(), memory).forward(loss_, x.data()).data;
    Outputs y;
    std::copy_n(computed, y.size(), y.begin());
    if (!is_finite(x)) {
      y.fill(not_a_number);
    }
    return y;
  }

  /// The step is worked out twice, once to check it and once to store it, so that neither the
  /// gradient nor the old weights need memory. In a small network the compiler merges the two.
  BPNN_INLINE bool try_step(double rate_factor) requires detail::PerWeightRule<Optimizer> {
    const auto rule = optimizer_.template per_weight<Real>(steps_ + 1, rate_factor);
    const auto update = [&](const auto& write) BPNN_INLINE_LAMBDA {
      pass().gradient(inputs_.data(), [&](std::size_t at, const Vector& part,
                                          std::size_t cells) BPNN_INLINE_LAMBDA {
        Real* const weights = parameters_.data() + at;
        detail::update_through<Optimizer::state_size(1)>(
            [cells](const Real* from) BPNN_INLINE_LAMBDA { return LaneUse::read(from, cells); },
            [&](Real* to, const Vector& values)
                BPNN_INLINE_LAMBDA { write(to, values, cells, to == weights); },
            rule, weights, part, state_.empty() ? weights : state_.data() + at, parameter_count);
      });
    };
    Vector size(0);
    update([&](Real* /*to*/, const Vector& values, std::size_t /*cells*/, bool are_weights)
               BPNN_INLINE_LAMBDA { size += values * (are_weights ? values : Vector(0)); });
    if (!std::isfinite(detail::sum(size))) {
      return false;
    }
    update([](Real* to, const Vector& values, std::size_t cells, bool /*are_weights*/)
               BPNN_INLINE_LAMBDA { detail::store_in_pieces(to, values, cells); });
    return true;
  }

  /// Any other rule takes the whole gradient, and works on copies.
  bool try_step(double rate_factor) {
    Parameters gradient;
    pass().gradient(inputs_.data(), [&](std::size_t at, const Vector& part, std::size_t /*cells*/) {
      detail::store_at(gradient.data() + at, part);
    });
    Parameters next = parameters_;
    State state = state_;
    std::array<Real, detail::scratch_size(Optimizer{}, widths)> scratch{};
    optimizer_.update(Step<Real>{{next.data(), parameter_count},
                                 {gradient.data(), parameter_count},
                                 state,
                                 steps_ + 1,
                                 rate_factor,
                                 widths,
                                 scratch});
    if (!std::isfinite(std::inner_product(next.begin(), next.end(), next.begin(), Real{0})) ||
        !is_finite(state)) {
      return false;
    }
    parameters_ = next;
    state_ = state;
    return true;
  }

  alignas(alignment) std::array<Real, 3 * Layout::padded_units()> memory_{};
  Parameters parameters_{};
  State state_{};
  Inputs inputs_{};
  Optimizer optimizer_{};
  Loss loss_;
  std::uint64_t steps_ = 0;
  const char* bad_initializer_ = nullptr;
  Stage stage_ = Stage::idle;
};

}  // namespace bpnn
