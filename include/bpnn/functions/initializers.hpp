#pragma once

#include <algorithm>
#include <bpnn/core/layer.hpp>
#include <bpnn/core/random.hpp>
#include <bpnn/core/settings.hpp>
#include <cmath>
#include <variant>

namespace bpnn {

/// Weights uniform on [low, high), and biases on that range moved by `bias_shift`.
struct Uniform {
  double low = 0;         ///< Included.
  double high = 1;        ///< Excluded.
  double bias_shift = 0;  ///< -1 turns thresholds on [0, 1) into biases.

  /// @cond
  template <class Fail = detail::Reject>
  void validate(Fail fail = {}) const {
    if (!std::isfinite(high - low + bias_shift) || low > high) {
      fail("Uniform", ": expected finite numbers with low <= high, got low ", low, ", high ", high,
           " and bias_shift ", bias_shift);
    }
  }
  /// @endcond
};

/// Uniform weights of variance 2 / (inputs + outputs), and zero biases. Suits S-shaped activations
/// (Glorot and Bengio, 2010).
struct Glorot {
  double gain = 1;  ///< Multiplies the weights of hidden layers.

  /// @cond
  template <class Fail = detail::Reject>
  void validate(Fail fail = {}) const {
    detail::require_positive("Glorot gain", gain, fail);
  }
  /// @endcond
};

/// Uniform weights of variance 2 / inputs, and zero biases. Suits activations like `Relu` (He and
/// others, 2015).
struct He {};

/// Spreads the steep parts of the hidden units over inputs on [-1, 1]. Best for a shallow `Tanh`
/// network that must follow a detailed curve. Each unit's weights have the length
/// 0.7 * units^(1 / inputs) (Nguyen and Widrow, 1990).
struct NguyenWidrow {};

/// How a network draws its initial weights.
using Initializer = std::variant<Uniform, Glorot, He, NguyenWidrow>;

namespace detail {

// Each `draw` fills one layer: its `inputs` rows of weights, then its row of biases.

template <class Real>
void fill_uniform(Real* values, std::size_t count, double low, double high, Random& random) {
  std::generate_n(values, count, [&] { return static_cast<Real>(random.uniform(low, high)); });
}

template <class Real>
void draw_centred(double limit, const Layer& layer, Real* values, Random& random) {
  fill_uniform(values, layer.inputs * layer.outputs, -limit, limit, random);
  std::fill_n(values + layer.inputs * layer.outputs, layer.outputs, Real{0});
}

template <class Real>
void draw(const Uniform& range, const Layer& layer, Real* values, Random& random) {
  const std::size_t weights = layer.inputs * layer.outputs;
  fill_uniform(values, weights, range.low, range.high, random);
  fill_uniform(values + weights, layer.outputs, range.low + range.bias_shift,
               range.high + range.bias_shift, random);
}

template <class Real>
void draw(const Glorot& glorot, const Layer& layer, Real* values, Random& random) {
  const double limit = std::sqrt(6 / static_cast<double>(layer.inputs + layer.outputs));
  draw_centred(layer.last ? limit : glorot.gain * limit, layer, values, random);
}

template <class Real>
void draw(const He& /*unused*/, const Layer& layer, Real* values, Random& random) {
  draw_centred(std::sqrt(6 / static_cast<double>(layer.inputs)), layer, values, random);
}

template <class Real>
void draw(const NguyenWidrow& /*unused*/, const Layer& layer, Real* values, Random& random) {
  draw(Glorot{}, layer, values, random);
  if (layer.last) {
    return;
  }
  const auto units = static_cast<double>(layer.outputs);
  const double length = 0.7 * std::pow(units, 1 / static_cast<double>(layer.inputs));
  for (std::size_t j = 0; j < layer.outputs; ++j) {
    double squares = 0;
    for (std::size_t i = 0; i < layer.inputs; ++i) {
      squares += std::pow(values[i * layer.outputs + j], 2);
    }
    for (std::size_t i = 0; i < layer.inputs; ++i) {
      values[i * layer.outputs + j] *= static_cast<Real>(length / std::sqrt(squares));
    }
    // One centre in each equal part of [-1, 1] leaves no gap, whichever way the units face.
    const double centre = 2 * (static_cast<double>(j) + random.uniform()) / units - 1;
    values[layer.inputs * layer.outputs + j] =
        static_cast<Real>(centre * std::copysign(length, values[j]));
  }
}

/// Draws all layers in turn. Those past the end of `initializers` take its last.
template <class Real>
BPNN_NOINLINE void initialize(std::span<const Initializer> initializers,
                              std::span<const Layer> layers, std::uint64_t seed, Real* parameters) {
  Random random(seed);
  for (std::size_t l = 0; l < layers.size(); ++l) {
    std::visit(
        [&](const auto& kind) { draw(kind, layers[l], parameters + layers[l].weights, random); },
        initializers[std::min(l, initializers.size() - 1)]);
  }
}

}  // namespace detail
}  // namespace bpnn
