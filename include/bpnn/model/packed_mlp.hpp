#pragma once

#include <bpnn/model/mlp.hpp>

namespace bpnn::detail {

template <class Real>
void apply_softmax(Real* values, std::size_t count) {
  const Strided<Real> row{values, 1};
  activate_outputs(CrossEntropy{}, row, row, count);
}

/// An `Mlp` laid out for fast prediction.
class PackedMlp {
 public:
  explicit PackedMlp(const Mlp& mlp) : softmax_(mlp.softmax) {
    widest_[0] = mlp.inputs();
    for (const Mlp::Layer& layer : mlp.layers) {
      layers_.push_back({Buffer<double>(layer.weights.size() + layer.biases.size()), layer.inputs(),
                         layer.outputs(), layer.activation.functions().layer});
      flatten(layer, layers_.back().parameters.data());
      std::size_t& widest = widest_[layers_.size() % 2];
      widest = std::max(widest, layer.outputs());
    }
  }

  /// Layers write to two areas in turn.
  std::size_t memory_size(std::size_t rows) const { return area(0, rows) + area(1, rows); }

  /// The rows of inputs lie at the start of `memory`. Returns where the rows of outputs lie.
  const double* predict(double* memory, std::size_t rows) const {
    double* from = memory;
    double* to = memory + area(0, rows);
    for (const Packed& layer : layers_) {
      layer.apply(layer.parameters.data(), layer.inputs, layer.outputs, from, rows, to);
      std::swap(from, to);
    }
    for (std::size_t r = 0; softmax_ && r < rows; ++r) {
      apply_softmax(from + r * layers_.back().outputs, layers_.back().outputs);
    }
    return from;
  }

 private:
  struct Packed {
    Buffer<double> parameters;
    std::size_t inputs;
    std::size_t outputs;
    decltype(ActivationFunctions::layer) apply;
  };

  std::size_t area(std::size_t which, std::size_t rows) const {
    return round_up(rows * widest_[which], max_lanes) + max_lanes;
  }

  std::vector<Packed> layers_;
  std::array<std::size_t, 2> widest_{};
  bool softmax_;
};

}  // namespace bpnn::detail
