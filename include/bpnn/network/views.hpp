#pragma once

#include <array>
#include <bpnn/core/topology.hpp>
#include <bpnn/core/xtensor.hpp>
#include <span>

namespace bpnn::detail {

inline const Layer& checked_layer(const Topology& topology, std::size_t layer) {
  if (layer >= topology.depth()) {
    reject("layer: expected 0 to ", topology.depth() - 1, ", got ", layer);
  }
  return topology.layout().layers()[layer];
}

// These are views and not bare adaptors, since assigning one adaptor to another copies no values.

template <class Value>
auto weight_view(const Topology& topology, std::span<Value> values, std::size_t index) {
  const Layer& layer = checked_layer(topology, index);
  return xt::transpose(xt::adapt(values.data() + layer.weights, layer.inputs * layer.outputs,
                                 xt::no_ownership(), std::array{layer.inputs, layer.outputs}));
}

template <class Value>
auto bias_view(const Topology& topology, std::span<Value> values, std::size_t index) {
  const Layer& layer = checked_layer(topology, index);
  return xt::view(xt::adapt(values.data() + layer.biases, layer.outputs, xt::no_ownership(),
                            std::array{layer.outputs}),
                  xt::all());
}

}  // namespace bpnn::detail
