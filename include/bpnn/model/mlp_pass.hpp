#pragma once

#include <bpnn/model/packed_mlp.hpp>

namespace bpnn::detail {

/// The `BatchPass` of a network with the layers and activations of an `Mlp`, which must outlive it.
class MlpPass {
 public:
  explicit MlpPass(const Mlp& mlp) : mlp_(mlp), topology_(topology_of(mlp)) {}

  const Layout& layout() const { return topology_.layout(); }

  /// `parameters` must be padded like a `Buffer`. Returns the outputs, row after row.
  double* forward(const double* parameters, const double* x, std::size_t rows) {
    const std::size_t outputs = layout().outputs();
    pass_.forward(layout(), parameters, {}, Rows<double>::of_inputs(x, rows), true,
                  [this](const Layer& layer) {
                    return mlp_.layers[layer.index].activation.functions().array<double>();
                  });
    outputs_.resize(rows * outputs);
    slopes_.resize(rows * outputs);
    pass_.copy_outputs(layout(), outputs_.data());
    mlp_.layers.back().activation.functions().array<double>()(outputs_.data(), outputs_.size(),
                                                              slopes_.data());
    for (std::size_t r = 0; mlp_.softmax && r < rows; ++r) {
      apply_softmax(outputs_.data() + r * outputs, outputs);
    }
    return outputs_.data();
  }

  /// Carries back the derivatives of a loss by the outputs, which it overwrites. For a softmax they
  /// are those by its arguments.
  void backward(const double* parameters, double* derivatives) {
    for (std::size_t i = 0; i < slopes_.size(); ++i) {
      derivatives[i] *= slopes_.data()[i];
    }
    pass_.chain(layout(), {}, derivatives, 1);
    pass_.transpose_weights(layout(), parameters);
    pass_.backward(layout());
  }

  /// After `backward`, sets `out` to the gradient's sum over the rows, or adds that to it.
  void gradient(const double* x, double* out, bool add) { pass_.gradient(layout(), x, out, add); }

 private:
  const Mlp& mlp_;
  Topology topology_;
  BatchPass<Linear, SquaredError<>, double> pass_;
  Buffer<double> outputs_;
  Buffer<double> slopes_;  // of the last activation
};

}  // namespace bpnn::detail
