#pragma once

#include <bpnn/functions/activate_array.hpp>
#include <bpnn/kernels/row_product.hpp>

namespace bpnn::detail {

/// One layer for prediction only: y = f(W x + b) for `rows` samples that lie row after row.
/// `parameters` holds the weights as [in, out], then the biases. Both it and `y` are padded like a
/// `Buffer`. It never calls BLAS.
template <class Activation>
void dense_layer(const double* parameters, std::size_t inputs, std::size_t outputs, const double* x,
                 std::size_t rows, double* y) {
  const double* const biases = parameters + inputs * outputs;
  if (rows > 1) {
    multiply<double>({.rows = rows,
                      .columns = outputs,
                      .depth = inputs,
                      .a = {x, inputs},
                      .b = {parameters, outputs},
                      .c = {y, outputs},
                      .addend = {biases, 0}});
  } else if (outputs > 1) {
    multiply_row<double>(x, inputs, {parameters, outputs}, biases, outputs, y);
  } else {
    dispatch<double>([=]<class V>() BPNN_INLINE_LAMBDA {
      store_at(y, V(dot_product<V>(x, parameters, inputs, biases)));
    });
  }
  if constexpr (!std::same_as<Activation, Linear>) {
    activate_array<Activation>(y, rows * outputs);
  }
}

}  // namespace bpnn::detail
