#pragma once

#include <bpnn/core/layer.hpp>
#include <bpnn/functions/output_layer.hpp>
#include <bpnn/functions/per_layer.hpp>
#include <bpnn/kernels/row_panels.hpp>
#include <bpnn/kernels/sample_loops.hpp>

namespace bpnn::detail {

class Layout;

/// Backpropagation for one sample, on memory that the caller provides. With δ the derivative of the
/// loss by a layer's sums z: δ of the layer below = (W δ) ⊙ f′(z), and the gradient is x δᵀ and δ.
///
/// `LaneUse` chooses between one network and one in each lane. `AnyLayout` is a `Layout`, or a
/// stand-in whose sizes the compiler knows. Every layer's outputs and deltas are kept zero from its
/// width to the end of the SIMD vector.
template <class Activation, class LaneUse, class AnyLayout = Layout>
class SamplePass {
 public:
  using Real = typename LaneUse::Real;
  using Cell = typename LaneUse::Cell;
  using Vector = typename LaneUse::Vector;

  static std::size_t forward_memory_size(const AnyLayout& layout) {
    return 2 * layout.padded_units() * lanes<Cell>;
  }
  static std::size_t memory_size(const AnyLayout& layout) {
    return 3 * layout.padded_units() * lanes<Cell>;
  }

  BPNN_INLINE SamplePass(const AnyLayout& layout, const Real* parameters, Real* memory)
      : layout_(layout),
        parameters_{parameters},
        sums_{memory},
        outputs_(sums_ + layout.padded_units()),
        deltas_(outputs_ + layout.padded_units()) {}

  /// Returns the network's outputs.
  template <class Loss>
  BPNN_INLINE Cells<LaneUse> forward(const Loss& loss, const Real* x) const {
    layout_.forwards([&](const Layer& layer) BPNN_INLINE_LAMBDA {
      const auto activate_at = [&](std::size_t j, const Vector& z) BPNN_INLINE_LAMBDA {
        if (!layer.last) {
          outputs_.set_vector(layer.slot + j,
                              LaneUse::trim(value(layer.index, z), layer.outputs - j));
        }
      };
      const auto weights = parameters_ + layer.weights;
      if (layer.is_dot_product()) {
        const Cell z = dot(LaneUse::trim(parameters_.vector(layer.biases, 1), 1), weights,
                           outputs_ + layer.input_slot, layer.inputs);
        if (layer.last) {
          sums_.set(layer.slot, z);
          return;
        }
        sums_.set_vector(layer.slot, Vector(z));
      } else if (!multiply_in_panels(layer, inputs_of(layer, x).data)) {
        for (std::size_t j = 0; j < layer.outputs; j += LaneUse::width) {
          const Vector z =
              add_rows(parameters_.vector(layer.biases + j, layer.outputs - j), weights + j,
                       layer.stride, inputs_of(layer, x), layer.inputs, layer.outputs - j);
          sums_.set_vector(layer.slot + j, z);
          activate_at(j, z);
        }
        return;
      }
      for (std::size_t j = 0; !layer.last && j < layer.outputs; j += LaneUse::width) {
        activate_at(j, sums_.vector(layer.slot + j));
      }
    });
    const Layer& last = layout_.back();
    activate_outputs(loss, sums_ + last.slot, outputs_ + last.slot, last.outputs);
    return outputs_ + last.slot;
  }

  /// Sets the last layer's deltas, and returns the loss.
  template <class Loss>
  BPNN_INLINE Cell score(const Loss& loss, const Real* targets) const {
    const Layer& last = layout_.back();
    return score_outputs(loss, sums_ + last.slot, outputs_ + last.slot,
                         ConstCells<LaneUse>{targets}, output_deltas(), last.outputs);
  }

  /// Sets the last layer's deltas from the derivatives of a loss by the outputs.
  template <class Loss>
  BPNN_INLINE void chain(const Loss& loss, const Real* slopes) const {
    const Layer& last = layout_.back();
    chain_outputs(loss, sums_ + last.slot, outputs_ + last.slot, ConstCells<LaneUse>{slopes},
                  output_deltas(), last.outputs);
  }

  /// Each layer's are at its `slot`.
  BPNN_INLINE Cells<LaneUse> sums() const { return sums_; }
  BPNN_INLINE Cells<LaneUse> output_deltas() const { return deltas_ + layout_.back().slot; }

  /// Carries the last layer's deltas back through the hidden layers.
  BPNN_INLINE void backward() const {
    layout_.backwards([&](const Layer& layer) BPNN_INLINE_LAMBDA {
      const auto weights = parameters_ + layer.weights;
      const auto above = deltas_ + layer.slot;
      const auto below = deltas_ + layer.input_slot;
      const auto slope = [&](std::size_t i) BPNN_INLINE_LAMBDA {
        const std::size_t at = layer.input_slot + i;
        return Hidden<Activation>::visit(layer.index - 1, [&]<class Own>() BPNN_INLINE_LAMBDA {
          return activation_slope<Own>(sums_.vector(at), outputs_.vector(at));
        });
      };
      if (layer.is_dot_product()) {
        const Vector delta(above[0]);
        for (std::size_t i = 0; i < layer.inputs; i += LaneUse::width) {
          // The delta comes last, because it is the last to be known.
          const std::size_t cells = layer.inputs - i;
          below.set_vector(i, LaneUse::trim(weights.vector(i, cells) * slope(i), cells) * delta);
        }
        return;
      }
      for (std::size_t i = 0; i < layer.inputs; ++i) {
        below.set(i, dot(Vector(0), weights + i * layer.stride, above, layer.outputs));
      }
      for (std::size_t i = 0; i < layer.inputs; i += LaneUse::width) {
        below.set_vector(i, LaneUse::trim(below.vector(i) * slope(i), layer.inputs - i));
      }
    });
  }

  /// Calls `use(offset, vector, cells)` for the whole gradient, with offsets rising. `cells` are
  /// left in the row. Lanes past its end are zero, so in a packed layout the next call covers them.
  template <class Use>
  BPNN_INLINE void gradient(const Real* x, Use use) const {
    layout_.forwards([&](const Layer& layer) BPNN_INLINE_LAMBDA {
      const auto deltas = deltas_ + layer.slot;
      const auto inputs = inputs_of(layer, x);
      if (layer.is_dot_product()) {
        const Vector delta(deltas[0]);
        for (std::size_t i = 0; i < layer.inputs; i += LaneUse::width) {
          use(layer.weights + i, inputs.vector(i) * delta, layer.inputs - i);
        }
        use(layer.biases, LaneUse::trim(delta, 1), 1);
        return;
      }
      for (std::size_t i = 0; i < layer.inputs; ++i) {
        const Vector input(inputs[i]);
        for (std::size_t j = 0; j < layer.outputs; j += LaneUse::width) {
          use(layer.weights + i * layer.stride + j, input * deltas.vector(j), layer.outputs - j);
        }
      }
      for (std::size_t j = 0; j < layer.outputs; j += LaneUse::width) {
        use(layer.biases + j, deltas.vector(j), layer.outputs - j);
      }
    });
  }

  /// After `backward`, writes the derivatives of the loss by the network's inputs.
  BPNN_INLINE void input_gradient(Real* out) const {
    const Layer& first = layout_.layers().front();
    for (std::size_t i = 0; i < first.inputs; ++i) {
      out[i] = dot(Vector(0), parameters_ + i * first.stride, deltas_, first.outputs);
    }
  }

 private:
  BPNN_INLINE static Vector value(std::size_t layer, const Vector& z) {
    return Hidden<Activation>::visit(
        layer, [&]<class Own>() BPNN_INLINE_LAMBDA { return activate<Own>(z); });
  }

  /// Sets the sums of a layer that may have many inputs, or returns false. Each branch is compiled
  /// only for the layouts that can need it.
  BPNN_INLINE bool multiply_in_panels(const Layer& layer, [[maybe_unused]] const Real* in) const {
    [[maybe_unused]] const MatrixView<const Real> weights{parameters_.at(layer.weights),
                                                          layer.stride};
    if constexpr (LaneUse::width > 1 && std::same_as<AnyLayout, Layout>) {
      multiply_row<Real>(in, layer.inputs, weights, parameters_.at(layer.biases), layer.outputs,
                         sums_.at(layer.slot));
      return true;
    } else if constexpr (LaneUse::width > 1 && requires { AnyLayout::many_inputs; }) {
      if (layer.inputs >= AnyLayout::many_inputs) {
        multiply_row_panels<Vector>(in, layer.inputs, weights, parameters_.at(layer.biases),
                                    layer.outputs, sums_.at(layer.slot));
        return true;
      }
    }
    return false;
  }

  BPNN_INLINE ConstCells<LaneUse> inputs_of(const Layer& layer, const Real* x) const {
    return {layer.first ? x : outputs_.at(layer.input_slot)};
  }

  const AnyLayout& layout_;
  ConstCells<LaneUse> parameters_;
  Cells<LaneUse> sums_;
  Cells<LaneUse> outputs_;
  Cells<LaneUse> deltas_;  // must start as zeros, since the last layer's padding is never written
};

}  // namespace bpnn::detail
