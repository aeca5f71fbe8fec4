#pragma once

#include <bpnn/kernels/lanes.hpp>

namespace bpnn::detail {

/// `Width` vectors of y = x W + b. One sum would wait on each multiply-add before the next, so the
/// inputs are shared among `Parts` sums.
template <class V, std::size_t Width, std::size_t Parts>
BPNN_INLINE void multiply_row_panel(const Lane<V>* x, std::size_t inputs,
                                    MatrixView<const Lane<V>> weights, const Lane<V>* biases,
                                    Lane<V>* y) {
  V sums[Parts][Width];
  const auto add_input = [&](std::size_t part, std::size_t i) BPNN_INLINE_LAMBDA {
    const V factor(x[i]);
    BPNN_UNROLL
    for (std::size_t v = 0; v < Width; ++v) {
      sums[part][v] = multiply_add(factor, load<V>(weights.row(i) + v * V::size), sums[part][v]);
    }
  };
  BPNN_UNROLL
  for (std::size_t v = 0; v < Width; ++v) {
    sums[0][v] = load<V>(biases + v * V::size);
  }
  std::size_t i = 0;
  if (inputs >= 2 * Parts) {
    BPNN_UNROLL
    for (std::size_t at = Width; at < Parts * Width; ++at) {
      sums[at / Width][at % Width] = V(0);
    }
    for (; i + Parts <= inputs; i += Parts) {
      BPNN_UNROLL
      for (std::size_t part = 0; part < Parts; ++part) {
        add_input(part, i + part);
      }
    }
    BPNN_UNROLL
    for (std::size_t at = Width; at < Parts * Width; ++at) {
      sums[0][at % Width] += sums[at / Width][at % Width];
    }
  }
  for (; i < inputs; ++i) {
    add_input(0, i);
  }
  BPNN_UNROLL
  for (std::size_t v = 0; v < Width; ++v) {
    store_at(y + v * V::size, sums[0][v]);
  }
}

/// y = x W + b for one sample. `weights`, `biases` and `y` must be padded like a `Buffer`.
template <class V>
BPNN_INLINE void multiply_row_panels(const Lane<V>* x, std::size_t inputs,
                                     MatrixView<const Lane<V>> weights, const Lane<V>* biases,
                                     std::size_t outputs, Lane<V>* y) {
  const auto from = [weights](std::size_t j) BPNN_INLINE_LAMBDA {
    return MatrixView<const Lane<V>>{weights.data + j, weights.stride};
  };
  std::size_t j = 0;
  for (; j + 3 * V::size < outputs; j += 4 * V::size) {
    multiply_row_panel<V, 4, 2>(x, inputs, from(j), biases + j, y + j);
  }
  if (j + V::size < outputs) {
    multiply_row_panel<V, 2, 4>(x, inputs, from(j), biases + j, y + j);
    j += 2 * V::size;
  }
  if (j < outputs) {
    multiply_row_panel<V, 1, 4>(x, inputs, from(j), biases + j, y + j);
  }
}

/// The same with the processor's widest vectors. It is defined in row_product.hpp.
template <class Real>
BPNN_API void multiply_row(const Real* x, std::size_t inputs, MatrixView<const Real> weights,
                           const Real* biases, std::size_t outputs, Real* y);

}  // namespace bpnn::detail
