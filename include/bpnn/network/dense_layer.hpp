#pragma once

#include <bpnn/functions/activate_array.hpp>
#include <bpnn/kernels/row_product.hpp>

namespace bpnn::detail {

/// y = x W + b, as in `dense_layer`.
template <class Real>
BPNN_NOINLINE void dense_sums(const Real* parameters, std::size_t inputs, std::size_t outputs,
                              const Real* x, std::size_t rows, Real* y) {
  const Real* const biases = parameters + inputs * outputs;
  if (rows > 1) {
    multiply<Real>({.rows = rows,
                    .columns = outputs,
                    .depth = inputs,
                    .a = {x, inputs},
                    .b = {parameters, outputs},
                    .c = {y, outputs},
                    .addend = {biases, 0}});
    return;
  }
  dispatch<Real>([=]<class V>() BPNN_INLINE_LAMBDA {
    if (outputs == 1) {
      store_at(y, V(dot_product<V>(x, parameters, inputs, biases)));
    } else {
      multiply_row<V>(x, inputs, {parameters, outputs}, biases, outputs, y);
    }
  });
}

/// One layer for prediction only: y = f(W x + b) for `rows` samples that lie row after row.
/// `parameters` holds the weights as [in, out], then the biases. Both it and `y` are padded like a
/// `Buffer`. It never calls BLAS.
template <class Activation>
void dense_layer(const double* parameters, std::size_t inputs, std::size_t outputs, const double* x,
                 std::size_t rows, double* y) {
  dense_sums(parameters, inputs, outputs, x, rows, y);
  if constexpr (!std::same_as<Activation, Linear>) {
    activate_array<Activation>(y, rows * outputs);
  }
}

}  // namespace bpnn::detail
