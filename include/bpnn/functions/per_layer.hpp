#pragma once

#include <array>
#include <bpnn/functions/activations.hpp>
#include <optional>

namespace bpnn {

/// An activation for each hidden layer, in order: `PerLayer<Tanh, Linear, Tanh>` is for a network
/// of five widths. The loss still decides the activation of the outputs.
template <ActivationFunction... Activations>
struct PerLayer {};

namespace detail {

/// What a network's first argument says of its hidden layers.
template <class... Activations>
struct ActivationList {
  static constexpr std::size_t size = sizeof...(Activations);

  static std::array<Initializer, size> initializers() {
    return {default_initializer<Activations>()...};
  }

  /// Calls `visit.template operator()<Activation>()` for a layer. Those past the end take the last.
  template <class Visit>
  BPNN_INLINE static auto visit(std::size_t layer, const Visit& visit) {
    return visit_from<Activations...>(layer, visit);
  }

 private:
  template <class First, class... Rest, class Visit>
  BPNN_INLINE static auto visit_from([[maybe_unused]] std::size_t layer, const Visit& visit) {
    if constexpr (sizeof...(Rest) > 0) {
      if (layer > 0) {
        return visit_from<Rest...>(layer - 1, visit);
      }
    }
    return visit.template operator()<First>();
  }
};

template <class Activation>
struct Hidden : ActivationList<Activation> {
  static constexpr bool is_valid = ActivationFunction<Activation>;
  static constexpr bool suits(std::size_t /*hidden_layers*/) { return true; }
};

template <class... Activations>
struct Hidden<PerLayer<Activations...>> : ActivationList<Activations...> {
  static constexpr bool is_valid = sizeof...(Activations) > 0;
  static constexpr bool suits(std::size_t hidden_layers) {
    return hidden_layers == sizeof...(Activations);
  }
};

/// Draws a network's weights by the `given` initializer, or by the one that suits each layer.
template <class Activation, class Real>
BPNN_INLINE void initialize_for(const std::optional<Initializer>& given,
                                std::span<const Layer> layers, std::uint64_t seed,
                                Real* parameters) {
  auto initializers = Hidden<Activation>::initializers();
  if (given) {
    initializers.fill(*given);
  }
  initialize(initializers, layers, seed, parameters);
}

}  // namespace detail
}  // namespace bpnn
