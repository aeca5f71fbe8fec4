#pragma once

#include <bpnn/core/scratch.hpp>
#include <bpnn/kernels/row_product.hpp>
#include <bpnn/network/batch_pass.hpp>
#include <bpnn/network/sample_pass.hpp>
#include <bpnn/network/shallow_layouts.hpp>

namespace bpnn::detail {

/// Writes the outputs for one sample, unless `out` is null. `memory` is that of a `SamplePass`.
template <class Activation, class Loss, class Real>
BPNN_API void forward_sample(const Layout& layout, const Real* parameters, const Loss& loss,
                             const Real* x, Real* memory, Real* out) {
  const auto kernel = []<class V>(const Layout* layers, const Real* weights, const Loss* last,
                                  const Real* in, Real* units, Real* to) BPNN_INLINE_LAMBDA {
    const auto run = [&]<class Fastest>(const Fastest& fastest) BPNN_INLINE_LAMBDA {
      const SamplePass<Activation, AcrossUnits<Real, V>, Fastest> pass(fastest, weights, units);
      const Real* const y = pass.forward(*last, in).data;
      if (to != nullptr) {
        copy_few(y, fastest.outputs(), to);
      }
    };
    with_fastest_layout<Real>(*layers, run);
  };
  dispatch<Real>(kernel, &layout, parameters, &loss, x, memory, out);
}

/// The same with memory of its own, which is on the stack unless the network is very large.
template <class Activation, class Loss, class Real>
BPNN_INLINE void predict_sample(const Layout& layout, const Real* parameters, const Loss& loss,
                                const Real* x, Real* out) {
  const std::size_t size = SamplePass<Activation, AcrossUnits<Real>>::forward_memory_size(layout);
  with_scratch<Real>(size, [&](Real* memory) {
    forward_sample<Activation>(layout, parameters, loss, x, memory, out);
  });
}

/// Writes the outputs for the `rows`. `batch` is working memory for one block.
template <class Activation, class Loss, class Real>
BPNN_NOINLINE BPNN_API void predict_rows(const Layout& layout, const Real* parameters,
                                         const Loss& loss, const Rows<Real>& rows, Real* out,
                                         BatchPass<Activation, Loss, Real>& batch) {
  for (std::size_t r = 0; r < rows.count; r += block_rows) {
    batch.forward(layout, parameters, loss, rows.slice(layout, r, block_rows), false);
    batch.copy_outputs(layout, out + r * layout.outputs());
  }
}

/// Writes the derivatives of the outputs by the inputs, as (rows, outputs, inputs).
template <class Activation, class Loss, class Real>
void differentiate_rows(const Layout& layout, const Real* parameters, const Loss& loss,
                        const Rows<Real>& rows, Real* out) {
  const std::size_t inputs = layout.inputs();
  const std::size_t outputs = layout.outputs();
  BatchPass<Activation, Loss, Real> batch;
  batch.transpose_weights(layout, parameters);
  std::vector<Real> slopes(std::min(block_rows, rows.count) * inputs);
  for (std::size_t first = 0; first < rows.count; first += block_rows) {
    const Rows<Real> block = rows.slice(layout, first, block_rows);
    batch.forward(layout, parameters, loss, block, true);
    for (std::size_t k = 0; k < outputs; ++k) {
      batch.backward_from_output(layout, loss, k, nullptr);
      batch.input_gradient(layout, parameters, 1, slopes.data());
      for (std::size_t r = 0; r < block.count; ++r) {
        std::copy_n(&slopes[r * inputs], inputs, out + ((first + r) * outputs + k) * inputs);
      }
    }
  }
}

}  // namespace bpnn::detail
