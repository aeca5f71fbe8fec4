#pragma once

#include <bpnn/kernels/blas.hpp>

namespace bpnn::detail {

/// A row stride for `columns` values that is an odd number of cache lines. Rows then begin on a
/// line, and a column does not compete for a few sets of the cache.
template <class Real>
constexpr std::size_t padded_stride(std::size_t columns) {
  constexpr std::size_t line = 64 / sizeof(Real);
  return round_up(columns, line) | line;
}

/// Adds aᵀa to the upper triangle of `c`, where a is `rows` by `size` and padded like a `Buffer`.
/// Some entries just below the diagonal change too.
template <class Real>
void add_gram_matrix(MatrixView<const Real> a, std::size_t rows, std::size_t size,
                     MatrixView<Real> c) {
  const auto add_block = [&](std::size_t top, std::size_t bottom, std::size_t left,
                             std::size_t right) {
    if (left < size) {
      multiply_any_size<Real>({.rows = std::min(size, bottom) - top,
                               .columns = std::min(size, right) - left,
                               .depth = rows,
                               .a = {a.data + top, a.stride},
                               .a_transposed = true,
                               .b = {a.data + left, a.stride},
                               .c = {c.row(top) + left, c.stride},
                               .addend = {c.row(top) + left, c.stride}});
    }
  };
  // Strips as wide as the widest tile, or wide enough for BLAS. Each is done in two blocks, which
  // leave out the quarter of its last square that lies wholly below the diagonal.
  const std::size_t width = size < 1024 ? 256 / sizeof(Real) : 512;
  for (std::size_t left = 0; left < size; left += width) {
    const std::size_t middle = left + width / 2;
    add_block(0, middle, left, left + width);
    add_block(middle, left + width, middle, left + width);
  }
}

}  // namespace bpnn::detail
