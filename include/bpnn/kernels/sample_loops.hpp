#pragma once

#include <bpnn/kernels/lanes.hpp>
#include <cstddef>

namespace bpnn::detail {

// The per-sample loops see memory as cells, one for each weight or unit, and work on a pack of
// `width` neighbouring cells at a time. There are two ways to fill a pack. Both name the pack in
// their type, so that the linker never mixes loops that were built with different `-march`.

/// One network. A cell is a number, and a pack covers several units.
template <class R, class V = Pack<R>>
struct AcrossUnits {
  using Real = R;
  using Wide = V;
  using Cell = R;
  static constexpr std::size_t width = V::size;

  BPNN_INLINE static Cell total(const V& pack) { return sum(pack); }
  BPNN_INLINE static V trim(const V& pack, std::size_t cells) { return keep_first(pack, cells); }
};

/// One network in each lane. A cell is a whole pack.
template <class R, class V = Pack<R>>
struct AcrossNetworks {
  using Real = R;
  using Wide = V;
  using Cell = V;
  static constexpr std::size_t width = 1;

  BPNN_INLINE static Cell total(const V& pack) { return pack; }
  BPNN_INLINE static V trim(const V& pack, std::size_t /*cells*/) { return pack; }
};

/// An array of cells. Packs may run past its end, into padding or into whatever follows.
template <class Mode, class Pointer = typename Mode::Real*>
struct Cells {
  using Cell = typename Mode::Cell;
  using Wide = typename Mode::Wide;

  Pointer data;

  BPNN_INLINE Pointer at(std::size_t i) const { return data + i * lanes<Cell>; }
  BPNN_INLINE Cells operator+(std::size_t i) const { return {at(i)}; }
  BPNN_INLINE Cell operator[](std::size_t i) const { return load<Cell>(at(i)); }
  BPNN_INLINE void set(std::size_t i, const Cell& cell) const { store_at(at(i), cell); }
  BPNN_INLINE Wide pack(std::size_t i) const { return load<Wide>(at(i)); }
  BPNN_INLINE void set_pack(std::size_t i, const Wide& pack) const { store_at(at(i), pack); }
};

template <class Mode>
using ConstCells = Cells<Mode, const typename Mode::Real*>;

/// The sum of `start` and `weights[i] * values[i]`. `values` must be zero from `count` to the end
/// of its pack.
template <class Mode, class Wide>
BPNN_INLINE auto dot(const Wide& start, ConstCells<Mode> weights, Cells<Mode> values,
                     std::size_t count) {
  Wide total = multiply_add(weights.pack(0), values.pack(0), start);
  for (std::size_t i = Mode::width; i < count; i += Mode::width) {
    total = multiply_add(weights.pack(i), values.pack(i), total);
  }
  return Mode::total(total);
}

/// `start` plus the first pack of each of `count` rows, times that row's factor.
template <class Mode, class Wide>
BPNN_INLINE Wide add_rows(Wide start, ConstCells<Mode> rows, std::size_t stride,
                          ConstCells<Mode> factors, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    start = multiply_add(Wide(factors[i]), rows.pack(i * stride), start);
  }
  return start;
}

}  // namespace bpnn::detail
