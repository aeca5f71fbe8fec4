#pragma once

#include <bit>
#include <bpnn/kernels/row_product.hpp>

namespace bpnn::detail {

/// `Width` vectors of y = addend + x W, for the `chosen` inputs only.
template <class V, std::size_t Width>
BPNN_INLINE void add_chosen_inputs(const float* x, std::span<const std::uint32_t> chosen,
                                   MatrixView<const float> weights, const float* addend, float* y) {
  V sums[Width];
  BPNN_UNROLL
  for (std::size_t v = 0; v < Width; ++v) {
    sums[v] = load<V>(addend + v * V::size);
  }
  for (const std::size_t i : chosen) {
    const V factor(x[i]);
    BPNN_UNROLL
    for (std::size_t v = 0; v < Width; ++v) {
      sums[v] = multiply_add(factor, load<V>(weights.row(i) + v * V::size), sums[v]);
    }
  }
  BPNN_UNROLL
  for (std::size_t v = 0; v < Width; ++v) {
    store_at(y + v * V::size, sums[v]);
  }
}

/// y = x W + b for one sample, with each sum in the order in which `multiply` takes it. The time
/// goes on fetching weights, so it skips those of zeros, which are most of a ReLU's outputs.
inline void multiply_sparse_row(const float* x, std::size_t inputs, const float* weights,
                                const float* biases, std::size_t outputs, float* y) {
  dispatch<float>([=]<class V>() BPNN_INLINE_LAMBDA {
    std::array<std::uint32_t, 128> list;
    for (std::size_t i = 0; i < inputs;) {
      const float* const addend = i == 0 ? biases : y;
      std::size_t count = 0;
      for (const std::size_t end = std::min(inputs, i + list.size()); i < end; ++i) {
        list[count] = static_cast<std::uint32_t>(i);
        count += std::bit_cast<std::uint32_t>(x[i]) != 0 ? 1 : 0;
      }
      const std::span<const std::uint32_t> chosen(list.data(), count);
      std::size_t j = 0;
      const auto panels = [&]<std::size_t Width>() BPNN_INLINE_LAMBDA {
        for (; j + (Width - 1) * V::size < outputs; j += Width * V::size) {
          add_chosen_inputs<V, Width>(x, chosen, {weights + j, outputs}, addend + j, y + j);
        }
      };
      panels.template operator()<8>();
      panels.template operator()<4>();
      panels.template operator()<2>();
      panels.template operator()<1>();
    }
  });
}

/// One layer's sums, for prediction only: y = W x + b for `rows` samples that lie row after row.
/// `parameters` holds the weights as [in, out], then the biases. Both it and `y` are padded like a
/// `Buffer`. It never calls BLAS. In `float`, where rounding shows, a sample gives the same bits
/// alone as among others, unless the compiler chooses which multiply-adds to fuse.
template <class Real>
void dense_layer(const Real* parameters, std::size_t inputs, std::size_t outputs, const Real* x,
                 std::size_t rows, Real* y) {
  const Real* const biases = parameters + inputs * outputs;
  if (rows > 1) {
    multiply<Real>({.rows = rows,
                    .columns = outputs,
                    .depth = inputs,
                    .a = {x, inputs},
                    .b = {parameters, outputs},
                    .c = {y, outputs},
                    .addend = {biases, 0}});
  } else if (outputs == 1) {
    dispatch<Real>([=]<class V>() BPNN_INLINE_LAMBDA {
      store_at(y, V(dot_product<V>(x, parameters, inputs, biases)));
    });
  } else if constexpr (std::same_as<Real, float>) {
    multiply_sparse_row(x, inputs, parameters, biases, outputs, y);
  } else {
    multiply_row<Real>(x, inputs, {parameters, outputs}, biases, outputs, y);
  }
}

}  // namespace bpnn::detail
