#pragma once

#include <bpnn/kernels/product.hpp>

namespace bpnn::detail {

/// Exchanges the second `Block` lanes of `a` with the first of `b`, in each pair of blocks.
template <std::size_t Block, class V, std::size_t... I>
BPNN_INLINE void exchange_blocks(V& a, V& b, std::index_sequence<I...> /*lanes*/) {
  [[maybe_unused]] constexpr std::size_t n = sizeof...(I);
  const V first = a;
  a.data = BPNN_SHUFFLE(first.data, b.data, ((I & Block) == 0 ? I : n + I - Block)...);
  b.data = BPNN_SHUFFLE(first.data, b.data, ((I & Block) == 0 ? I + Block : n + I)...);
}

/// A square is transposed by exchanging two of its quarters, and then transposing each (Eklundh,
/// 1972). Only the first rounds move values between the halves of a register, which is slow.
template <std::size_t Block, class V>
BPNN_INLINE void exchange_quarters([[maybe_unused]] V* square) {
  if constexpr (Block > 0) {
    BPNN_UNROLL
    for (std::size_t r = 0; r < V::size; ++r) {
      if ((r & Block) == 0) {
        exchange_blocks<Block>(square[r], square[r + Block], std::make_index_sequence<V::size>());
      }
    }
    exchange_quarters<Block / 2>(square);
  }
}

/// Transposes at most one square of vectors.
template <class V>
BPNN_INLINE void transpose_square(MatrixView<const Lane<V>> from, std::size_t rows,
                                  std::size_t columns, MatrixView<Lane<V>> to) {
  constexpr std::size_t n = V::size;

  V square[n];
  const Lane<V>* source = from.data;
  BPNN_UNROLL
  for (std::size_t r = 0; r < n; ++r) {
    square[r] = load<V>(source);
    source += r + 1 < rows ? from.stride : 0;
  }
  exchange_quarters<n / 2>(square);
  BPNN_UNROLL
  for (std::size_t c = 0; c < n; ++c) {
    if (c < columns) {
      store_first(to.row(c), square[c], rows);
    }
  }
}

/// Writes the transpose of `from`, which is `rows` by `columns` and padded like a `Buffer`.
template <class Real>
BPNN_NOINLINE BPNN_API void transpose(MatrixView<const Real> from, std::size_t rows,
                                      std::size_t columns, MatrixView<Real> to) {
  if ((rows == 1 && to.stride == 1) || (columns == 1 && from.stride == 1)) {
    std::copy_n(from.data, rows * columns, to.data);
    return;
  }
  dispatch<Real>([=]<class V>() BPNN_INLINE_LAMBDA {
    for (std::size_t r = 0; r < rows; r += V::size) {
      for (std::size_t c = 0; c < columns; c += V::size) {
        transpose_square<V>({from.row(r) + c, from.stride}, std::min(V::size, rows - r),
                            columns - c, {to.row(c) + r, to.stride});
      }
    }
  });
}

BPNN_PREBUILT(void transpose(MatrixView<const float>, std::size_t, std::size_t, MatrixView<float>));
BPNN_PREBUILT(void transpose(MatrixView<const double>, std::size_t, std::size_t,
                             MatrixView<double>));

}  // namespace bpnn::detail
