#pragma once

#include <bpnn/core/padding.hpp>

namespace bpnn::detail {

/// Where one layer's numbers lie. Its weights form `inputs` rows of `outputs` values, so that SIMD
/// runs across the units; its biases follow.
struct Layer {
  std::size_t inputs;
  std::size_t outputs;
  std::size_t weights;     // offset in the parameters
  std::size_t stride;      // from one row of weights to the next
  std::size_t biases;      // offset in the parameters
  std::size_t unit;        // units in earlier layers, not counting the network's inputs
  std::size_t slot;        // the same, with every layer padded to whole SIMD vectors
  std::size_t input_slot;  // the previous layer's slot
  std::size_t index;       // 0 for the first
  bool first;
  bool last;

  /// The weights of a lone unit are contiguous, so SIMD runs across its inputs instead. The first
  /// layer cannot do so: its inputs are the caller's, and are not padded.
  BPNN_INLINE constexpr bool is_dot_product() const { return outputs == 1 && !first; }

  /// The layer after this one, with its rows of weights padded to a multiple of `padding`.
  BPNN_INLINE constexpr Layer next(std::size_t width, std::size_t padding, bool is_last) const {
    Layer layer{.inputs = outputs,
                .outputs = width,
                .weights = biases + round_up(outputs, padding),
                .stride = width == 1 ? 1 : round_up(width, padding),
                .biases = 0,
                .unit = unit + outputs,
                .slot = slot + round_up(outputs, max_lanes),
                .input_slot = slot,
                .index = index + 1,
                .first = false,
                .last = is_last};
    layer.biases = layer.weights + round_up(layer.inputs * layer.stride, padding);
    return layer;
  }

  BPNN_INLINE static constexpr Layer front(std::size_t inputs, std::size_t width,
                                           std::size_t padding, bool is_last) {
    const std::size_t stride = round_up(width, padding);
    return {inputs, width, 0, stride, inputs * stride, 0, 0, 0, 0, true, is_last};
  }
};

}  // namespace bpnn::detail
