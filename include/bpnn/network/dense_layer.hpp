#pragma once

#include <bpnn/functions/activations.hpp>

namespace bpnn::detail {

/// One layer for prediction only: y = f(W x + b) for `rows` samples that lie row after row.
/// `parameters` holds the weights as [in, out], then the biases. Both it and `y` are padded like a
/// `Buffer`. It never calls BLAS.
template <class Activation>
void dense_layer(const double* parameters, std::size_t inputs, std::size_t outputs, const double* x,
                 std::size_t rows, double* y) {
  using Wide = Pack<double>;
  for (std::size_t r = 0; r < rows; ++r, x += inputs, y += outputs) {
    for (std::size_t j = 0; j < outputs; j += Wide::size) {
      auto sums = load<Wide>(parameters + inputs * outputs + j);
      for (std::size_t i = 0; i < inputs; ++i) {
        sums = multiply_add(Wide(x[i]), load<Wide>(parameters + i * outputs + j), sums);
      }
      store_at(y + j, activate<Activation>(sums));
    }
  }
}

}  // namespace bpnn::detail
