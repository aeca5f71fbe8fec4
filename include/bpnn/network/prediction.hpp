#pragma once

#include <bpnn/network/batch_pass.hpp>
#include <bpnn/network/sample_pass.hpp>

namespace bpnn::detail {

/// Whether `rows` samples go faster one by one than through BLAS. The `crossover` benchmark
/// measures it.
inline bool loops_beat_blas(std::size_t rows) { return rows < 5; }

/// Writes the outputs for `rows` samples. `batch` is working memory for one block.
template <class Activation, class Loss, class Real>
void predict_rows(const Layout& layout, const Real* parameters, const Loss& loss, const Real* x,
                  std::size_t rows, Real* out, BatchPass<Activation, Real>& batch) {
  if (loops_beat_blas(rows)) {
    using Pass = SamplePass<Activation, AcrossUnits<Real>>;
    Scratch<Real> memory(Pass::forward_memory_size(layout));
    const Pass pass(layout, parameters, memory.data());
    for (std::size_t r = 0; r < rows; ++r) {
      copy_few(pass.forward(loss, x + r * layout.inputs()).data, layout.outputs(),
               out + r * layout.outputs());
    }
    return;
  }
  for (std::size_t r = 0; r < rows; r += block_rows) {
    batch.forward(layout, parameters, loss, x + r * layout.inputs(),
                  std::min(block_rows, rows - r));
    batch.copy_outputs(layout, out + r * layout.outputs());
  }
}

}  // namespace bpnn::detail
