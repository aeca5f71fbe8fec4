#pragma once

// Matrix products for the sizes of small networks. As in Goto and van de Geijn, "Anatomy of
// high-performance matrix multiplication" (2008), a tile of the result stays in registers while a
// panel of b stays in the first-level cache. Unlike there, a is never copied, and b only if it is
// wide.

#include <bpnn/kernels/dispatch.hpp>

namespace bpnn::detail {

/// c = (addend + a b) ⊙ factors, where a is `rows` by `depth` and b is `depth` by `columns`. Whole
/// SIMD vectors are read from `b` and `factors`, so these must be padded like a `Buffer`.
template <class Real>
struct Product {
  std::size_t rows;
  std::size_t columns;
  std::size_t depth;
  MatrixView<const Real> a;
  bool a_transposed = false;  // `a` is stored as `depth` by `rows`
  MatrixView<const Real> b;
  MatrixView<Real> c;
  MatrixView<const Real> addend{};  // optional; it may be `c`
  const Real* factors = nullptr;    // optional; laid out like `c`

  BPNN_INLINE std::size_t a_row_step() const { return a_transposed ? 1 : a.stride; }
  BPNN_INLINE std::size_t a_depth_step() const { return a_transposed ? a.stride : 1; }

  /// The product that gives only these rows of c.
  Product some_rows(std::size_t first, std::size_t count) const {
    Product part = *this;
    part.rows = count;
    part.a.data += first * a_row_step();
    part.c.data = c.row(first);
    part.addend.data = addend.data == nullptr ? nullptr : addend.row(first);
    part.factors = factors == nullptr ? nullptr : factors + first * c.stride;
    return part;
  }
};

/// The tile of `Height` rows and `Width` vectors at (`row`, `column`), whose last vector holds
/// `tail` values. `panel` is b from that column on. The inner loop works on bare registers, which
/// keeps unoptimised builds usable.
template <class V, std::size_t Height, std::size_t Width>
BPNN_INLINE void multiply_tile(const Product<Lane<V>>& p, std::size_t row, std::size_t column,
                               std::size_t tail, MatrixView<const Lane<V>> panel) {
  using Real = Lane<V>;
  using Unaligned = typename Register<Real, V::size>::Unaligned;
  V sums[Height][Width];
  BPNN_UNROLL
  for (std::size_t r = 0; r < Height; ++r) {
    BPNN_UNROLL
    for (std::size_t v = 0; v < Width; ++v) {
      sums[r][v].data = typename V::Instructions::Values{};
    }
  }
  if (p.addend.data != nullptr) {
    const Real* from = p.addend.row(row) + column;
    BPNN_UNROLL
    for (std::size_t r = 0; r < Height; ++r) {
      BPNN_UNROLL
      for (std::size_t v = 0; v + 1 < Width; ++v) {
        sums[r][v].data = reinterpret_cast<const Unaligned*>(from + r * p.addend.stride)[v];
      }
      V::Instructions::load_first(sums[r][Width - 1].data,
                                  from + r * p.addend.stride + (Width - 1) * V::size, tail);
    }
  }

  const std::size_t row_step = p.a_row_step();
  const std::size_t depth_step = p.a_depth_step();
  const Real* const a = p.a.data + row * row_step;
  for (std::size_t k = 0; k < p.depth; ++k) {
    V b[Width];
    BPNN_UNROLL
    for (std::size_t v = 0; v < Width; ++v) {
      V::Instructions::load_once(b[v].data, panel.row(k) + v * V::size);
    }
    BPNN_UNROLL
    for (std::size_t r = 0; r < Height; ++r) {
      V factor;
      V::Instructions::broadcast(factor.data, a[k * depth_step + r * row_step]);
      BPNN_UNROLL
      for (std::size_t v = 0; v < Width; ++v) {
        V::Instructions::multiply_add(sums[r][v].data, factor.data, b[v].data, sums[r][v].data);
      }
    }
  }

  const std::size_t corner = row * p.c.stride + column;
  if (p.factors != nullptr) {
    BPNN_UNROLL
    for (std::size_t r = 0; r < Height; ++r) {
      const auto* const from = p.factors + corner + r * p.c.stride;
      BPNN_UNROLL
      for (std::size_t v = 0; v < Width; ++v) {
        sums[r][v].data *= reinterpret_cast<const Unaligned*>(from)[v];
      }
    }
  }
  BPNN_UNROLL
  for (std::size_t r = 0; r < Height; ++r) {
    Real* const to = p.c.data + corner + r * p.c.stride;
    BPNN_UNROLL
    for (std::size_t v = 0; v + 1 < Width; ++v) {
      reinterpret_cast<Unaligned*>(to)[v] = sums[r][v].data;
    }
    V::Instructions::store_first(to + (Width - 1) * V::size, sums[r][Width - 1].data, tail);
  }
}

/// Rows of b in one panel. At 256 bytes each, they fit in a first-level cache of 32 KiB.
inline constexpr std::size_t panel_depth = 128;

/// The rows from `first` on that fill tiles of `Height`, in panels of `Width` vectors from `column`
/// on while they fill one. Returns the next column.
template <class V, std::size_t Height, std::size_t Width, bool MayCopy = false>
BPNN_INLINE std::size_t multiply_panels(const Product<Lane<V>>& p, std::size_t first,
                                        std::size_t column) {
  for (; column + (Width - 1) * V::size < p.columns; column += Width * V::size) {
    const std::size_t tail = std::min(V::size, p.columns - column - (Width - 1) * V::size);
    MatrixView<const Lane<V>> panel{p.b.data + column, p.b.stride};
    // Rows that lie far apart compete for a few sets of the cache, and would not stay in it.
    [[maybe_unused]] V copy[MayCopy ? panel_depth * Width : 1];
    if constexpr (MayCopy) {
      if (p.depth * p.b.stride * sizeof(Lane<V>) > 32'768 && p.rows >= 4 * Height) {
        for (std::size_t k = 0; k < p.depth; ++k) {
          BPNN_UNROLL
          for (std::size_t v = 0; v < Width; ++v) {
            copy[k * Width + v] = load<V>(panel.row(k) + v * V::size);
          }
        }
        panel = {reinterpret_cast<const Lane<V>*>(copy), Width * V::size};
      }
    }
    for (std::size_t row = first; row + Height <= p.rows; row += Height) {
      multiply_tile<V, Height, Width>(p, row, column, tail, panel);
    }
  }
  return column;
}

/// Two multiply-adds can start in each cycle and take four, so a tile needs eight sums or more.
/// AVX-512 has 32 registers for them, and the other x86 sets have 16.
template <class V>
BPNN_INLINE void multiply_in_tiles(const Product<Lane<V>>& p) {
  constexpr std::size_t widest = sizeof(V) == 64 ? 4 : sizeof(V) == 32 ? 3 : 2;
  std::size_t column = multiply_panels<V, 4, widest, true>(p, 0, 0);
  if constexpr (widest > 2) {
    column = multiply_panels<V, 4, 2>(p, 0, column);
  }
  multiply_panels<V, 8, 1>(p, 0, column);
  // The rows that are left go one by one. The sums of a bias's gradient are such a row.
  const std::size_t tiled = p.rows / 4 * 4;
  const std::size_t wide = multiply_panels<V, 1, 4>(p, tiled, 0);
  for (std::size_t row = p.rows / 8 * 8; row < p.rows; ++row) {
    for (std::size_t at = row < tiled ? column : wide; at < p.columns; at += V::size) {
      multiply_tile<V, 1, 1>(p, row, at, std::min(V::size, p.columns - at),
                             {p.b.data + at, p.b.stride});
    }
  }
}

/// The sum of `a[i] * b[i]` and of `*addend`, unless that is null. It reads nothing past the ends.
template <class V>
BPNN_INLINE Lane<V> dot_product(const Lane<V>* a, const Lane<V>* b, std::size_t count,
                                const Lane<V>* addend = nullptr) {
  V total = addend == nullptr ? V(0) : load_first<V>(addend, 1);
  std::size_t i = 0;
  for (; i + V::size <= count; i += V::size) {
    total = multiply_add(load<V>(a + i), load<V>(b + i), total);
  }
  if (i < count) {
    total = multiply_add(load_first<V>(a + i, count - i), load_first<V>(b + i, count - i), total);
  }
  return sum(total);
}

/// With one column, a tile would leave all lanes but one idle.
template <class Real>
void multiply_by_column(const Product<Real>& p) {
  dispatch<Real>([&p]<class V>() BPNN_INLINE_LAMBDA {
    for (std::size_t r = 0; r < p.rows; ++r) {
      *p.c.row(r) = dot_product<V>(p.a.row(r), p.b.data, p.depth, p.addend.row(r));
    }
  });
}

template <class Real>
BPNN_NOINLINE BPNN_API void multiply(const Product<Real>& whole) {
  if (whole.columns == 1 && whole.b.stride == 1 && !whole.a_transposed &&
      whole.factors == nullptr) {
    multiply_by_column(whole);
    return;
  }
  dispatch<Real>([&whole]<class V>() BPNN_INLINE_LAMBDA {
    Product<Real> part = whole;
    for (std::size_t left = whole.depth;;) {
      part.depth = std::min(panel_depth, left);
      left -= part.depth;
      part.factors = left == 0 ? whole.factors : nullptr;
      multiply_in_tiles<V>(part);
      if (left == 0) {
        return;
      }
      part.a.data += part.depth * part.a_depth_step();
      part.b.data += part.depth * part.b.stride;
      part.addend = {part.c.data, part.c.stride};
    }
  });
}

BPNN_PREBUILT(void multiply(const Product<float>&));
BPNN_PREBUILT(void multiply(const Product<double>&));

}  // namespace bpnn::detail
