#pragma once

#include <bpnn/core/topology.hpp>
#include <bpnn/model/encoder.hpp>

// If the activation never falls, the signs of the weights can make each hidden unit rise, or fall,
// with the monotonic inputs. Half the units do each, so that even `Relu` gives both convex and
// concave parts (Runje and Shankaranarayana, 2023). Weights from the other inputs stay free.
namespace bpnn::detail {

/// The direction of each feature. Lookups of a monotonic input rise, so they share its direction.
/// With `lookups_last`, their outputs follow all the direct features.
inline std::vector<int> feature_directions(const Encoder& encoder,
                                           const std::vector<int>& monotonic, bool lookups_last) {
  std::vector<int> directions;
  std::vector<int> of_lookups;
  for (std::size_t i = 0; !monotonic.empty() && i < encoder.inputs.size(); ++i) {
    const InputEncoding& encoding = encoder.inputs[i];
    directions.push_back(monotonic[encoding.input]);
    directions.insert(directions.end(), encoding.marks_gaps ? 1 : 0, 0);
    std::vector<int>& list = lookups_last ? of_lookups : directions;
    list.insert(list.end(), encoding.table.width, monotonic[encoding.input]);
  }
  for (const Embedding& embedding : encoder.embeddings) {
    directions.insert(directions.end(), monotonic.empty() ? 0 : embedding.width, 0);
  }
  directions.insert(directions.end(), of_lookups.begin(), of_lookups.end());
  return directions;
}

inline int direction_of_unit(std::size_t unit) { return unit % 2 == 0 ? -1 : 1; }

/// The sign that each parameter must have, or 0 if it is free. Empty if there are no `directions`.
/// For two classes, the first logit falls as the second rises.
inline std::vector<int> parameter_signs(const Topology& topology,
                                        const std::vector<int>& directions, bool classes) {
  if (directions.empty()) {
    return {};
  }
  std::vector<int> signs(topology.parameters());
  for (const Layer& layer : topology.layout().layers()) {
    for (std::size_t i = 0; i < layer.inputs; ++i) {
      for (std::size_t j = 0; j < layer.outputs; ++j) {
        const int from = layer.first ? directions[i] : direction_of_unit(i);
        const int to = !layer.last || classes ? direction_of_unit(j) : 1;
        signs[layer.weights + i * layer.outputs + j] = from * to;
      }
    }
  }
  return signs;
}

/// Gives initial weights their signs. Those of one sign add up where random ones would cancel, so
/// they must be smaller.
template <class Real>
void impose_signs(const Topology& topology, const std::vector<int>& signs, Real* parameters) {
  for (const Layer& layer : topology.layout().layers()) {
    const double factor = layer.first ? 1 : std::min(1.0, 2 / std::sqrt(layer.inputs));
    for (std::size_t p = layer.weights; !signs.empty() && p < layer.biases; ++p) {
      if (signs[p] != 0) {
        parameters[p] = static_cast<Real>(signs[p] * factor * std::abs(parameters[p]));
      }
    }
  }
}

/// The nearest parameters that have the signs.
template <class Real>
void project_on_signs(const std::vector<int>& signs, Real* parameters) {
  for (std::size_t p = 0; p < signs.size(); ++p) {
    parameters[p] = static_cast<Real>(signs[p]) * parameters[p] < 0 ? 0 : parameters[p];
  }
}

}  // namespace bpnn::detail
