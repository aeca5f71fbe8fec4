#pragma once

#include <bpnn/kernels/lanes.hpp>
#include <cstddef>

namespace bpnn::detail {

// The per-sample loops see memory as cells, one for each weight or unit, and work on a SIMD vector
// of `width` neighbouring cells at a time. Their `LaneUse` is like the two structs below.

/// One network. A cell is a number, and a SIMD vector covers several units.
template <class R, class V = Pack<R>>
struct AcrossUnits {
  using Real = R;
  using Vector = V;
  using Cell = R;
  static constexpr std::size_t width = V::size;

  BPNN_INLINE static V read(const R* from, std::size_t /*cells*/) { return load<V>(from); }
  BPNN_INLINE static Cell total(const V& vector) { return sum(vector); }
  BPNN_INLINE static V trim(const V& vector, std::size_t cells) {
    return width == 1 ? vector : keep_first(vector, cells);
  }
};

/// One network in each lane. A cell is a whole SIMD vector.
template <class R, class V = Pack<R>>
struct AcrossNetworks {
  using Real = R;
  using Vector = V;
  using Cell = V;
  static constexpr std::size_t width = 1;

  BPNN_INLINE static V read(const R* from, std::size_t /*cells*/) { return load<V>(from); }
  BPNN_INLINE static Cell total(const V& vector) { return vector; }
  BPNN_INLINE static V trim(const V& vector, std::size_t /*cells*/) { return vector; }
};

/// An array of cells. SIMD vectors may run past its end, into padding or into whatever follows.
template <class LaneUse, class Pointer = typename LaneUse::Real*>
struct Cells {
  using Cell = typename LaneUse::Cell;
  using Vector = typename LaneUse::Vector;

  Pointer data;

  BPNN_INLINE Pointer at(std::size_t i) const { return data + i * lanes<Cell>; }
  BPNN_INLINE Cells operator+(std::size_t i) const { return {at(i)}; }
  BPNN_INLINE Cell operator[](std::size_t i) const { return load<Cell>(at(i)); }
  BPNN_INLINE void set(std::size_t i, const Cell& cell) const { store_at(at(i), cell); }
  BPNN_INLINE Vector vector(std::size_t i) const { return load<Vector>(at(i)); }
  /// The same where only the first `cells` matter.
  BPNN_INLINE Vector vector(std::size_t i, std::size_t cells) const {
    return LaneUse::read(at(i), cells);
  }
  BPNN_INLINE void set_vector(std::size_t i, const Vector& vector) const {
    store_at(at(i), vector);
  }
};

template <class LaneUse>
using ConstCells = Cells<LaneUse, const typename LaneUse::Real*>;

/// The sum of `start` and `weights[i] * values[i]`. `values` must be zero from `count` to the end
/// of its SIMD vector.
template <class LaneUse, class Vector>
BPNN_INLINE auto dot(const Vector& start, ConstCells<LaneUse> weights, Cells<LaneUse> values,
                     std::size_t count) {
  Vector total = multiply_add(weights.vector(0, count), values.vector(0), start);
  for (std::size_t i = LaneUse::width; i < count; i += LaneUse::width) {
    total = multiply_add(weights.vector(i, count - i), values.vector(i), total);
  }
  return LaneUse::total(total);
}

/// `start` plus the first SIMD vector of each of `count` rows, times that row's factor. The rows
/// are `cells` long.
template <class LaneUse, class Vector>
BPNN_INLINE Vector add_rows(Vector start, ConstCells<LaneUse> rows, std::size_t stride,
                            ConstCells<LaneUse> factors, std::size_t count, std::size_t cells) {
  for (std::size_t i = 0; i < count; ++i) {
    start = multiply_add(Vector(factors[i]), rows.vector(i * stride, cells), start);
  }
  return start;
}

}  // namespace bpnn::detail
