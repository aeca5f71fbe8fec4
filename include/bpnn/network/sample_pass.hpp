#pragma once

#include <bpnn/core/topology.hpp>
#include <bpnn/functions/output_layer.hpp>
#include <bpnn/kernels/row_product.hpp>
#include <bpnn/kernels/sample_loops.hpp>

namespace bpnn::detail {

/// Backpropagation for one sample, on memory that the caller provides. `Mode` chooses between one
/// network and one in each lane. `AnyLayout` is a `Layout`, or a stand-in that the compiler can see
/// through. Every layer's outputs and deltas are kept zero from its width to the end of the pack.
template <class Activation, class Mode, class AnyLayout = Layout>
class SamplePass {
 public:
  using Real = typename Mode::Real;
  using Cell = typename Mode::Cell;
  using Wide = typename Mode::Wide;

  static std::size_t forward_memory_size(const AnyLayout& layout) {
    return 2 * layout.slots() * lanes<Cell>;
  }
  static std::size_t memory_size(const AnyLayout& layout) {
    return 3 * layout.slots() * lanes<Cell>;
  }

  BPNN_INLINE SamplePass(const AnyLayout& layout, const Real* parameters, Real* memory)
      : layout_(layout),
        parameters_{parameters},
        sums_{memory},
        outputs_(sums_ + layout.slots()),
        deltas_(outputs_ + layout.slots()) {}

  /// Returns the network's outputs.
  template <class Loss>
  BPNN_INLINE Cells<Mode> forward(const Loss& loss, const Real* x) const {
    layout_.forwards([&](const Layer& layer) BPNN_INLINE_LAMBDA {
      const auto activate_at = [&](std::size_t j, const Wide& z) BPNN_INLINE_LAMBDA {
        if (!layer.last) {
          outputs_.set_pack(layer.slot + j, Mode::trim(activate<Activation>(z), layer.outputs - j));
        }
      };
      const auto weights = parameters_ + layer.weights;
      if (layer.is_dot_product()) {
        const Cell z = dot(Mode::trim(parameters_.pack(layer.biases), 1), weights,
                           outputs_ + layer.input_slot, layer.inputs);
        if (layer.last) {
          sums_.set(layer.slot, z);
          return;
        }
        sums_.set_pack(layer.slot, Wide(z));
      } else if constexpr (std::same_as<AnyLayout, Layout> && Mode::width > 1) {
        multiply_row<Real>(inputs_of(layer, x).data, layer.inputs, {weights.data, layer.stride},
                           parameters_.at(layer.biases), layer.outputs, sums_.at(layer.slot));
      } else {
        for (std::size_t j = 0; j < layer.outputs; j += Mode::width) {
          const Wide z = add_rows(parameters_.pack(layer.biases + j), weights + j, layer.stride,
                                  inputs_of(layer, x), layer.inputs);
          sums_.set_pack(layer.slot + j, z);
          activate_at(j, z);
        }
        return;
      }
      for (std::size_t j = 0; !layer.last && j < layer.outputs; j += Mode::width) {
        activate_at(j, sums_.pack(layer.slot + j));
      }
    });
    const Layer& last = layout_.back();
    activate_outputs(loss, sums_ + last.slot, outputs_ + last.slot, last.outputs);
    return outputs_ + last.slot;
  }

  /// Sets the last layer's deltas, and returns the loss. Both are multiplied by `scale`.
  template <class Loss>
  BPNN_INLINE Cell score(const Loss& loss, const Real* targets, Cell scale) const {
    const Layer& last = layout_.back();
    const auto deltas = output_deltas();
    const Cell total = score_outputs(loss, sums_ + last.slot, outputs_ + last.slot,
                                     ConstCells<Mode>{targets}, deltas, last.outputs);
    for (std::size_t k = 0; k < last.outputs; ++k) {
      deltas.set(k, deltas[k] * scale);
    }
    return total * scale;
  }

  /// Sets the last layer's deltas from the derivatives of a loss by the outputs.
  template <class Loss>
  BPNN_INLINE void chain(const Loss& loss, const Real* slopes) const {
    const Layer& last = layout_.back();
    chain_outputs(loss, sums_ + last.slot, outputs_ + last.slot, ConstCells<Mode>{slopes},
                  output_deltas(), last.outputs);
  }

  BPNN_INLINE Cells<Mode> output_deltas() const { return deltas_ + layout_.back().slot; }
  BPNN_INLINE Cells<Mode> first_deltas() const { return deltas_; }

  /// Carries the last layer's deltas back through the hidden layers.
  BPNN_INLINE void backward() const {
    layout_.backwards([&](const Layer& layer) BPNN_INLINE_LAMBDA {
      const auto weights = parameters_ + layer.weights;
      const auto above = deltas_ + layer.slot;
      const auto below = deltas_ + layer.input_slot;
      const auto slope = [&](std::size_t i) BPNN_INLINE_LAMBDA {
        const std::size_t at = layer.input_slot + i;
        return activation_slope<Activation>(sums_.pack(at), outputs_.pack(at));
      };
      if (layer.is_dot_product()) {
        const Wide delta(above[0]);
        for (std::size_t i = 0; i < layer.inputs; i += Mode::width) {
          // The delta comes last, because it is the last to be known.
          below.set_pack(i, Mode::trim(weights.pack(i) * slope(i), layer.inputs - i) * delta);
        }
        return;
      }
      for (std::size_t i = 0; i < layer.inputs; ++i) {
        below.set(i, dot(Wide(0), weights + i * layer.stride, above, layer.outputs));
      }
      for (std::size_t i = 0; i < layer.inputs; i += Mode::width) {
        below.set_pack(i, Mode::trim(below.pack(i) * slope(i), layer.inputs - i));
      }
    });
  }

  /// Calls `use(offset, pack)` for the whole gradient, with offsets rising. Lanes past the end of a
  /// row are zero, so in a packed layout the next call covers them.
  template <class Use>
  BPNN_INLINE void gradient(const Real* x, Use use) const {
    layout_.forwards([&](const Layer& layer) BPNN_INLINE_LAMBDA {
      const auto deltas = deltas_ + layer.slot;
      const auto inputs = inputs_of(layer, x);
      if (layer.is_dot_product()) {
        const Wide delta(deltas[0]);
        for (std::size_t i = 0; i < layer.inputs; i += Mode::width) {
          use(layer.weights + i, inputs.pack(i) * delta);
        }
        use(layer.biases, Mode::trim(delta, 1));
        return;
      }
      for (std::size_t i = 0; i < layer.inputs; ++i) {
        const Wide input(inputs[i]);
        for (std::size_t j = 0; j < layer.outputs; j += Mode::width) {
          use(layer.weights + i * layer.stride + j, input * deltas.pack(j));
        }
      }
      for (std::size_t j = 0; j < layer.outputs; j += Mode::width) {
        use(layer.biases + j, deltas.pack(j));
      }
    });
  }

  /// After `backward`, writes the derivatives of the loss by the network's inputs.
  BPNN_INLINE void input_gradient(Real* out) const {
    const Layer& first = layout_.layers().front();
    for (std::size_t i = 0; i < first.inputs; ++i) {
      out[i] = dot(Wide(0), parameters_ + i * first.stride, deltas_, first.outputs);
    }
  }

 private:
  BPNN_INLINE ConstCells<Mode> inputs_of(const Layer& layer, const Real* x) const {
    return {layer.first ? x : outputs_.at(layer.input_slot)};
  }

  const AnyLayout& layout_;
  ConstCells<Mode> parameters_;
  Cells<Mode> sums_;
  Cells<Mode> outputs_;
  Cells<Mode> deltas_;  // must start as zeros, since the last layer's padding is never written
};

}  // namespace bpnn::detail
