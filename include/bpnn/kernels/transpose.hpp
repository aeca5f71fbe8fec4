#pragma once

#include <bpnn/kernels/product.hpp>

namespace bpnn::detail {

/// Interleaves the lanes of `a` and `b`: their first halves give `low`, and the others `high`.
template <class V, std::size_t... I>
BPNN_INLINE void interleave(const V& a, [[maybe_unused]] const V& b, V& low, V& high,
                            std::index_sequence<I...> /*lanes*/) {
  [[maybe_unused]] constexpr std::size_t n = sizeof...(I);
  low.data = BPNN_SHUFFLE(a.data, b.data, (I / 2 + I % 2 * n)...);
  high.data = BPNN_SHUFFLE(a.data, b.data, (n / 2 + I / 2 + I % 2 * n)...);
}

/// Transposes at most one square of vectors. log₂ n perfect shuffles transpose an n by n matrix
/// (Stone, "Parallel processing with the perfect shuffle", 1971).
template <class V>
BPNN_INLINE void transpose_square(MatrixView<const Lane<V>> from, std::size_t rows,
                                  std::size_t columns, MatrixView<Lane<V>> to) {
  constexpr std::size_t n = V::size;
  constexpr int rounds = std::countr_zero(n);
  V square[n];
  const Lane<V>* source = from.data;
  BPNN_UNROLL
  for (std::size_t r = 0; r < n; ++r) {
    square[r] = load<V>(source);
    source += r + 1 < rows ? from.stride : 0;
  }
  BPNN_UNROLL
  for (int round = 0; round < rounds; ++round) {
    V next[n];
    BPNN_UNROLL
    for (std::size_t r = 0; r < n / 2; ++r) {
      interleave(square[r], square[r + n / 2], next[2 * r], next[2 * r + 1],
                 std::make_index_sequence<n>());
    }
    BPNN_UNROLL
    for (std::size_t r = 0; r < n; ++r) {
      square[r] = next[r];
    }
  }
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
