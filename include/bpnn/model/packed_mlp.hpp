#pragma once

#include <bpnn/model/mlp.hpp>
#include <bpnn/network/dense_layer.hpp>

namespace bpnn::detail {

template <class Real>
void apply_softmax(Real* values, std::size_t count) {
  const Strided<Real> row{values, 1};
  activate_outputs(CrossEntropy{}, row, row, count);
}

/// From the last layer's values to the outputs. A softmax is in double, so that they add up to 1.
template <class Real>
void write_outputs(const Mlp& mlp, const Real* values, std::size_t rows, double* out) {
  const std::size_t outputs = mlp.outputs();
  for (std::size_t at = 0; at < rows * outputs; ++at) {
    out[at] = values[at];
  }
  for (std::size_t r = 0; mlp.softmax && r < rows; ++r) {
    apply_softmax(out + r * outputs, outputs);
  }
}

/// The layers of an `Mlp` laid out for fast prediction in `Real`, without its softmax.
template <class Real>
class PackedMlp {
 public:
  explicit PackedMlp(const Mlp& mlp)
      : topology_(topology_of(mlp)), parameters_(flat_parameters<Real>(mlp)) {
    widest_[0] = mlp.inputs();
    for (const Layer& layer : layout().layers()) {
      const ActivationFunctions& activation = mlp.layers[layer.index].activation.functions();
      activations_.push_back(activation.is_linear ? nullptr : activation.array<Real>());
      std::size_t& widest = widest_[activations_.size() % 2];
      widest = std::max(widest, layer.outputs);
    }
  }

  const Layout& layout() const { return topology_.layout(); }
  /// In a `Network`'s order.
  const Real* parameters() const { return parameters_.data(); }

  /// Layers write to two areas in turn.
  std::size_t memory_size(std::size_t rows) const { return area(0, rows) + area(1, rows); }

  /// The rows of inputs lie at the start of `memory`. Returns where the rows of outputs lie. For
  /// one row, `slopes` may take the derivatives of the activations, each layer's at its `slot`.
  const Real* predict(Real* memory, std::size_t rows, Real* slopes = nullptr) const {
    Real* from = memory;
    Real* to = memory + area(0, rows);
    for (const Layer& layer : layout().layers()) {
      dense_layer(parameters() + layer.weights, layer.inputs, layer.outputs, from, rows, to);
      Real* const own_slopes = slopes == nullptr ? nullptr : slopes + layer.slot;
      if (const ActivateArray<Real> activation = activations_[layer.index]) {
        activation(to, rows * layer.outputs, own_slopes);
      } else if (own_slopes != nullptr) {
        std::fill_n(own_slopes, layer.outputs, Real{1});
      }
      std::swap(from, to);
    }
    return from;
  }

 private:
  std::size_t area(std::size_t which, std::size_t rows) const {
    return round_up(rows * widest_[which], max_lanes) + max_lanes;
  }

  Topology topology_;
  Buffer<Real> parameters_;
  std::vector<ActivateArray<Real>> activations_;  // null for none
  std::array<std::size_t, 2> widest_{};
};

}  // namespace bpnn::detail
