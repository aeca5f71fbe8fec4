#pragma once

#include <bpnn/model/packed_mlp.hpp>

namespace bpnn::detail {

/// The `BatchPass` of a network with the layers and activations of an `Mlp`, which must outlive it.
/// It takes and gives doubles, and computes in `Real`.
template <class Real>
class MlpPass {
 public:
  explicit MlpPass(const Mlp& mlp)
      : mlp_(mlp),
        topology_(topology_of(mlp)),
        parameters_(topology_.parameters()),
        gradient_(topology_.parameters()) {}

  const Layout& layout() const { return topology_.layout(); }

  /// They are in a `Network`'s order.
  void set_parameters(const double* parameters) {
    convert(parameters, layout().parameters(), parameters_.data());
  }

  /// Returns the outputs, row after row.
  double* forward(const double* x, std::size_t rows) {
    x_.grow(rows * layout().inputs());
    convert(x, rows * layout().inputs(), x_.data());
    const auto activation_of = [this](const Layer& layer) {
      return mlp_.layers[layer.index].activation.functions().template array<Real>();
    };
    pass_.forward(layout(), parameters_.data(), {}, Rows<Real>::of_inputs(x_.data(), rows), true,
                  activation_of);
    outputs_.resize(rows * layout().outputs());
    last_.grow(outputs_.size());
    slopes_.grow(outputs_.size());
    pass_.copy_outputs(layout(), last_.data());
    activation_of(layout().back())(last_.data(), outputs_.size(), slopes_.data());
    write_outputs(mlp_, last_.data(), rows, outputs_.data());
    return outputs_.data();
  }

  /// Given the derivatives of a loss by the outputs, sets the gradient to its sum over the
  /// rows, or adds that to it. For a softmax they are the derivatives by its arguments.
  void backward(const double* derivatives, bool add) {
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      last_.data()[i] = flush_tiny(static_cast<Real>(derivatives[i] * slopes_.data()[i]));
    }
    pass_.chain(layout(), {}, last_.data(), 1);
    pass_.transpose_weights(layout(), parameters_.data());
    pass_.backward(layout());
    pass_.gradient(layout(), x_.data(), gradient_.data(), add);
  }

  void copy_gradient(double* out) const { convert(gradient_.data(), layout().parameters(), out); }

 private:
  /// In fours, of which compilers make SIMD vectors at -O2.
  template <class From, class To>
  static void convert(const From* from, std::size_t count, To* to) {
    std::size_t i = 0;
    for (; i + 4 <= count; i += 4) {
      const std::array four{static_cast<To>(from[i]), static_cast<To>(from[i + 1]),
                            static_cast<To>(from[i + 2]), static_cast<To>(from[i + 3])};
      std::memcpy(to + i, four.data(), sizeof(four));
    }
    for (; i < count; ++i) {
      to[i] = static_cast<To>(from[i]);
    }
  }

  const Mlp& mlp_;
  Topology topology_;
  BatchPass<Linear, SquaredError<>, Real> pass_;
  Buffer<Real> parameters_;
  Buffer<Real> gradient_;
  Buffer<Real> x_;
  Buffer<Real> last_;    // the last layer's outputs, and later its deltas
  Buffer<Real> slopes_;  // of its activation
  std::vector<double> outputs_;
};

}  // namespace bpnn::detail
