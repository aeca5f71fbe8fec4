#pragma once

#include <bpnn/kernels/simd.hpp>
#include <cstddef>

namespace bpnn::detail {

// The per-sample loops see memory as cells, one for each weight or unit, and work on a pack of
// `width` neighbouring cells at a time. There are two ways to fill a pack. Both name the pack in
// their type, so that the linker never mixes loops that were built with different `-march`.

/// One network. A cell is a number, and a pack covers several units.
template <class R, class = Pack<R>>
struct AcrossUnits {
  using Real = R;
  using Cell = R;
  static constexpr std::size_t width = Pack<R>::size;

  [[gnu::always_inline]] static Cell total(const Pack<R>& pack) { return sum(pack); }
  [[gnu::always_inline]] static Pack<R> trim(const Pack<R>& pack, std::size_t cells) {
    return keep_first(pack, cells);
  }
};

/// One network in each lane. A cell is a whole pack.
template <class R, class = Pack<R>>
struct AcrossNetworks {
  using Real = R;
  using Cell = Pack<R>;
  static constexpr std::size_t width = 1;

  [[gnu::always_inline]] static Cell total(const Pack<R>& pack) { return pack; }
  [[gnu::always_inline]] static Pack<R> trim(const Pack<R>& pack, std::size_t /*cells*/) {
    return pack;
  }
};

/// An array of cells. Packs may run past its end, into padding or into whatever follows.
template <class Mode, class Pointer = typename Mode::Real*>
struct Cells {
  using Cell = typename Mode::Cell;
  using Wide = Pack<typename Mode::Real>;

  Pointer data;

  [[gnu::always_inline]] Pointer at(std::size_t i) const { return data + i * lanes<Cell>; }
  [[gnu::always_inline]] Cells operator+(std::size_t i) const { return {at(i)}; }
  [[gnu::always_inline]] Cell operator[](std::size_t i) const { return load<Cell>(at(i)); }
  [[gnu::always_inline]] void set(std::size_t i, const Cell& cell) const { store_at(at(i), cell); }
  [[gnu::always_inline]] Wide pack(std::size_t i) const { return load<Wide>(at(i)); }
  [[gnu::always_inline]] void set_pack(std::size_t i, const Wide& pack) const {
    store_at(at(i), pack);
  }
};

template <class Mode>
using ConstCells = Cells<Mode, const typename Mode::Real*>;

/// The sum of `start` and `weights[i] * values[i]`. `values` must be zero from `count` to the end
/// of its pack.
template <class Mode, class Wide>
[[gnu::always_inline]] inline auto dot(const Wide& start, ConstCells<Mode> weights,
                                       Cells<Mode> values, std::size_t count) {
  Wide total = multiply_add(weights.pack(0), values.pack(0), start);
  for (std::size_t i = Mode::width; i < count; i += Mode::width) {
    total = multiply_add(weights.pack(i), values.pack(i), total);
  }
  return Mode::total(total);
}

/// `start` plus the first pack of each of `count` rows, times that row's factor.
template <class Mode, class Wide>
[[gnu::always_inline]] inline Wide add_rows(Wide start, ConstCells<Mode> rows, std::size_t stride,
                                            ConstCells<Mode> factors, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    start = multiply_add(Wide(factors[i]), rows.pack(i * stride), start);
  }
  return start;
}

}  // namespace bpnn::detail
