#pragma once

#include <bpnn/functions/activate_array.hpp>
#include <bpnn/network/network.hpp>
#include <string_view>
#include <tuple>

namespace bpnn {

namespace detail {

template <class Real>
using ActivateArray = void (*)(Real* values, std::size_t count, Real* slopes);

struct ActivationFunctions {
  std::string_view name;
  std::string_view c_expression;
  double (*value)(double z);
  double (*slope)(double z, double y);
  std::tuple<ActivateArray<double>, ActivateArray<float>> arrays;
  bool is_linear;

  template <class Real>
  ActivateArray<Real> array() const {
    return std::get<ActivateArray<Real>>(arrays);
  }
};

template <class Activation>
constexpr std::string_view c_expression_of() {
  if constexpr (requires { Activation::c_expression; }) {
    return Activation::c_expression;
  } else {
    return {};
  }
}

template <class Activation, class... Known>
inline constexpr bool is_one_of = (std::same_as<Activation, Known> || ...);

/// `activate_array` on floats. A user's own activation may compile only for doubles.
template <class Activation>
void activate_floats(float* values, std::size_t count, float* slopes) {
  if constexpr (is_one_of<Activation, Linear, Sigmoid, Tanh, Relu, LeakyRelu, Silu, Gelu>) {
    activate_array<Activation>(values, count, slopes);
  } else {
    constexpr std::size_t piece = 4 * max_lanes;
    std::array<double, 2 * piece> wide{};  // the values, then their slopes
    const auto narrow = [](double value) { return static_cast<float>(value); };
    for (std::size_t first = 0; first < count; first += piece) {
      const std::size_t some = std::min(piece, count - first);
      std::copy_n(values + first, some, wide.data());
      activate_array<Activation>(wide.data(), some, slopes == nullptr ? nullptr : &wide[piece]);
      std::transform(wide.data(), wide.data() + some, values + first, narrow);
      if (slopes != nullptr) {
        std::transform(&wide[piece], &wide[piece] + some, slopes + first, narrow);
      }
    }
  }
}

template <class Activation>
BPNN_API const ActivationFunctions& activation_functions() {
  static constexpr ActivationFunctions functions{
      Activation::name,
      c_expression_of<Activation>(),
      [](double z) -> double { return Activation::value(z); },
      [](double z, double y) -> double { return Activation::slope(z, y); },
      {&activate_array<Activation, double>, &activate_floats<Activation>},
      std::same_as<Activation, Linear>};
  return functions;
}

BPNN_PREBUILT(const ActivationFunctions& activation_functions<Linear>());
BPNN_PREBUILT(const ActivationFunctions& activation_functions<Sigmoid>());
BPNN_PREBUILT(const ActivationFunctions& activation_functions<Tanh>());
BPNN_PREBUILT(const ActivationFunctions& activation_functions<Relu>());
BPNN_PREBUILT(const ActivationFunctions& activation_functions<LeakyRelu>());
BPNN_PREBUILT(const ActivationFunctions& activation_functions<Silu>());
BPNN_PREBUILT(const ActivationFunctions& activation_functions<Gelu>());

}  // namespace detail

/// An activation that is chosen at run time. Any activation converts to it: `bpnn::Relu{}`.
class AnyActivation {
 public:
  /// Remembers the argument's type.
  template <ActivationFunction Activation>
  constexpr AnyActivation(Activation /*activation*/)
      : functions_(&detail::activation_functions<Activation>) {}

  /// As written in model files.
  std::string_view name() const { return functions_().name; }
  /// The function in C, in terms of `z`. Empty if the activation gives none.
  std::string_view c_expression() const { return functions_().c_expression; }
  /// The function at `z`.
  double value(double z) const { return functions_().value(z); }
  /// Its derivative at `z`.
  double slope(double z) const { return functions_().slope(z, value(z)); }
  /// Its kernels, for the library's own use.
  const detail::ActivationFunctions& functions() const { return functions_(); }

 private:
  const detail::ActivationFunctions& (*functions_)();
};

/// A multilayer perceptron as plain data, for you to read or to build.
struct Mlp {
  /// Computes activation(weights * x + biases).
  struct Layer {
    Array<double> weights;     ///< (outputs, inputs).
    Array<double> biases;      ///< (outputs).
    AnyActivation activation;  ///< `bpnn::Linear{}` for none.

    /// Values that the layer takes.
    std::size_t inputs() const { return weights.shape()[1]; }
    /// Values that the layer gives.
    std::size_t outputs() const { return weights.shape()[0]; }
  };

  std::vector<Layer> layers;  ///< From the inputs to the outputs.
  bool softmax = false;       ///< Whether a softmax turns the last outputs into probabilities.

  /// Values that the first layer takes.
  std::size_t inputs() const { return layers.front().inputs(); }
  /// Values that the last layer gives.
  std::size_t outputs() const { return layers.back().outputs(); }
  /// The number of weights and biases.
  std::size_t parameter_count() const {
    std::size_t count = 0;
    for (const Layer& layer : layers) {
      count += layer.weights.size() + layer.biases.size();
    }
    return count;
  }
};

namespace detail {

inline void validate(const Mlp& mlp, const std::string& name) {
  if (mlp.layers.empty() || mlp.layers.size() >= max_layers) {
    reject(name, ": expected 1 to ", max_layers - 1, " layers, got ", mlp.layers.size());
  }
  for (std::size_t l = 0; l < mlp.layers.size(); ++l) {
    const Mlp::Layer& layer = mlp.layers[l];
    const std::string place = text(name, ".layers[", l, ']');
    if (layer.weights.dimension() != 2 || layer.weights.size() == 0) {
      reject(place, ": expected weights of shape (outputs, inputs), with a row for each unit");
    }
    if (layer.biases.dimension() != 1 || layer.biases.size() != layer.outputs()) {
      reject(place, ": expected a list of ", layer.outputs(),
             " biases, one for each row of the weights, got ", layer.biases.size(),
             "; the weights must have the shape (outputs, inputs)");
    }
    if (l > 0 && layer.inputs() != mlp.layers[l - 1].outputs()) {
      reject(place, ": its weights take ", layer.inputs(), " inputs, but the layer before gives ",
             mlp.layers[l - 1].outputs(), "; the weights must have the shape (outputs, inputs)");
    }
  }
  if (mlp.softmax && mlp.outputs() == 1) {
    reject(name, ": softmax needs several outputs; for one, use the activation Sigmoid");
  }
}

/// From flat parameters in a `Network`'s order.
template <class Real>
Mlp mlp_from(const Topology& topology, const Real* parameters, AnyActivation hidden,
             AnyActivation output) {
  Mlp mlp;
  for (const Layer& layer : topology.layout().layers()) {
    Mlp::Layer& copy = mlp.layers.emplace_back(
        Mlp::Layer{Array<double>::from_shape({layer.outputs, layer.inputs}),
                   Array<double>::from_shape({layer.outputs}), layer.last ? output : hidden});
    for (std::size_t j = 0; j < layer.outputs; ++j) {
      for (std::size_t i = 0; i < layer.inputs; ++i) {
        copy.weights.data()[j * layer.inputs + i] =
            parameters[layer.weights + i * layer.outputs + j];
      }
      copy.biases.data()[j] = parameters[layer.biases + j];
    }
  }
  return mlp;
}

/// Writes a layer in a `Network`'s order, and returns the end.
template <class Real>
Real* flatten(const Mlp::Layer& layer, Real* parameters) {
  const std::size_t inputs = layer.inputs();
  const std::size_t outputs = layer.outputs();
  for (std::size_t j = 0; j < outputs; ++j) {
    for (std::size_t i = 0; i < inputs; ++i) {
      parameters[i * outputs + j] = static_cast<Real>(layer.weights.data()[j * inputs + i]);
    }
    parameters[inputs * outputs + j] = static_cast<Real>(layer.biases.data()[j]);
  }
  return parameters + (inputs + 1) * outputs;
}

/// The weights in a `Network`'s order.
template <class Real = double>
Buffer<Real> flat_parameters(const Mlp& mlp) {
  Buffer<Real> parameters(mlp.parameter_count());
  Real* end = parameters.data();
  for (const Mlp::Layer& layer : mlp.layers) {
    end = flatten(layer, end);
  }
  return parameters;
}

inline Topology topology_of(const Mlp& mlp) {
  std::vector<std::size_t> sizes{mlp.inputs()};
  for (const Mlp::Layer& layer : mlp.layers) {
    sizes.push_back(layer.outputs());
  }
  return sizes;
}

}  // namespace detail
}  // namespace bpnn
