#pragma once

#include <bpnn/io/export/operations.hpp>

// Layers that give a network the linear end that integers need.
namespace bpnn::detail {

inline op::Dense zero_layer(std::size_t outputs, std::size_t inputs, AnyActivation activation) {
  op::Dense layer{Array<double>::from_shape({outputs, inputs}),
                  Array<double>::from_shape({outputs}), activation};
  std::ranges::fill(layer.weights.storage(), 0);
  std::ranges::fill(layer.biases.storage(), 0);
  return layer;
}

inline op::Dense identity_layer(std::size_t width) {
  op::Dense layer = zero_layer(width, width, Linear{});
  for (std::size_t j = 0; j < width; ++j) {
    layer.weights(j, j) = 1;
  }
  return layer;
}

/// Two layers that give the softmax of these two `logits`, in less code and with half the weights.
inline std::pair<op::Dense, op::Dense> softmax_by_sigmoid(const op::Dense& logits) {
  op::Dense chance = zero_layer(1, logits.inputs(), Sigmoid{});
  chance.biases(0) = logits.biases(1) - logits.biases(0);
  for (std::size_t i = 0; i < logits.inputs(); ++i) {
    chance.weights(0, i) = logits.weights(1, i) - logits.weights(0, i);
  }
  op::Dense both = zero_layer(2, 1, Linear{});
  both.biases(0) = 1;
  both.weights(0, 0) = -1;
  both.weights(1, 0) = 1;
  return {chance, both};
}

}  // namespace bpnn::detail
