#pragma once

#include <bpnn/kernels/symmetric.hpp>
#include <bpnn/network/frozen_layers.hpp>
#include <bpnn/network/workspace.hpp>

namespace bpnn::detail {

/// The Gauss-Newton approximation JᵀJ to the Hessian of a squared error, where J holds the
/// derivatives of the outputs by the parameters (Hagan and Menhaj, 1994). J is built one block of
/// rows and one output at a time, so memory does not grow with the rows.
template <class Activation, class Loss, class Real>
class Curvature {
 public:
  /// J has no columns for the `frozen` layers.
  explicit Curvature(const Topology& topology, const LayerSet& frozen = {})
      : layout_(topology.layout()),
        frozen_(frozen),
        size_(parameters_in(~frozen, layout_)),
        stride_(padded_stride<Real>(size_ + 64 / sizeof(Real))),  // room for a last SIMD vector
        parameters_(layout_.parameters()),
        jacobian_(block_rows * stride_),
        total_(size_ * stride_) {}

  /// Sets the upper triangle of JᵀJ / rows.
  void measure(const Real* parameters, const Rows<Real>& rows, Real* curvature) {
    sum(parameters, rows);
    write(rows.count, false, curvature);
  }

  /// Computes JᵀJ, for `write`.
  void sum(const Real* parameters, const Rows<Real>& rows) {
    std::copy_n(parameters, parameters_.size(), parameters_.data());
    std::ranges::fill(total_.span(), Real{0});
    pass_.transpose_weights(layout_, parameters_.data());
    for (std::size_t r = 0; r < rows.count; r += block_rows) {
      const Rows<Real> block = rows.slice(layout_, r, block_rows);
      pass_.forward(layout_, parameters_.data(), Loss{}, block, true);
      for (std::size_t k = 0; k < layout_.outputs(); ++k) {
        pass_.backward_from_output(layout_, Loss{}, k, block.weights);
        fill_jacobian(block);
        add_gram_matrix<Real>({jacobian_.data(), stride_}, block.count, size_,
                              {total_.data(), stride_});
      }
    }
  }

  /// Sets the upper triangle of `curvature` to JᵀJ / `rows`, or adds that to it.
  void write(std::size_t rows, bool add, Real* curvature) const {
    for (std::size_t i = 0; i < size_; ++i) {
      write_scaled<Real>({total_.data() + i * stride_ + i, size_ - i}, 1 / static_cast<Real>(rows),
                         add, curvature + i * size_ + i);
    }
  }

 private:
  void fill_jacobian(const Rows<Real>& block) {
    Real* first_row = jacobian_.data();
    for (std::size_t l = 0; l < layout_.layers().size(); ++l) {
      if (frozen_[l]) {
        continue;
      }
      const Layer& layer = layout_.layers()[l];
      fill_layer(layer, pass_.inputs(layer, block.inputs), pass_.deltas(layer), block.count,
                 {first_row, stride_});
      first_row += (layer.inputs + 1) * layer.outputs;
    }
  }

  /// Each row gets the outer product of its inputs and its deltas, then the deltas. Stores run past
  /// their ends, but only into what is written later.
  static void fill_layer(const Layer& layer, const Real* inputs, const Real* deltas,
                         std::size_t rows, MatrixView<Real> jacobian) {
    dispatch<Real>([=]<class V>() BPNN_INLINE_LAMBDA {
      const auto write = [](Real factor, const Real* values, std::size_t count, Real* to)
                             BPNN_INLINE_LAMBDA {
                               for (std::size_t j = 0; j < count; j += V::size) {
                                 store_at(to + j, V(factor) * load<V>(values + j));
                               }
                               return to + count;
                             };
      for (std::size_t r = 0; r < rows; ++r) {
        const Real* const x = inputs + r * layer.inputs;
        const Real* const delta = deltas + r * layer.outputs;
        Real* to = jacobian.row(r);
        if (layer.is_dot_product()) {
          to = write(*delta, x, layer.inputs, to);
        } else {
          for (std::size_t i = 0; i < layer.inputs; ++i) {
            to = write(x[i], delta, layer.outputs, to);
          }
        }
        write(1, delta, layer.outputs, to);
      }
    });
  }

  Layout layout_;
  LayerSet frozen_;
  std::size_t size_;
  std::size_t stride_;
  BatchPass<Activation, Loss, Real> pass_;
  Buffer<Real> parameters_;  // a padded copy
  Buffer<Real> jacobian_;
  Buffer<Real> total_;
};

}  // namespace bpnn::detail
