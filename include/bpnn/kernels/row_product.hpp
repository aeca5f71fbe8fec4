#pragma once

#include <bpnn/kernels/product.hpp>
#include <bpnn/kernels/row_panels.hpp>

namespace bpnn::detail {

template <class Real>
BPNN_API void multiply_row(const Real* x, std::size_t inputs, MatrixView<const Real> weights,
                           const Real* biases, std::size_t outputs, Real* y) {
  const auto kernel = []<class V>(auto... arguments)
                          BPNN_INLINE_LAMBDA { multiply_row_panels<V>(arguments...); };
  dispatch<Real>(kernel, x, inputs, weights, biases, outputs, y);
}

BPNN_PREBUILT(void multiply_row(const float*, std::size_t, MatrixView<const float>, const float*,
                                std::size_t, float*));
BPNN_PREBUILT(void multiply_row(const double*, std::size_t, MatrixView<const double>, const double*,
                                std::size_t, double*));

}  // namespace bpnn::detail
