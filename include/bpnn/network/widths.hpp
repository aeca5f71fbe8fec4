#pragma once

#include <bpnn/core/layer.hpp>
#include <bpnn/kernels/pieces.hpp>
#include <bpnn/kernels/sample_loops.hpp>

namespace bpnn {

/// The widths of a `FixedNetwork`'s layers, inputs first: `Widths<2, 8, 1>`.
template <std::size_t... Sizes>
struct Widths {
  static_assert(sizeof...(Sizes) >= 2 && ((Sizes > 0) && ...),
                "bpnn: expected two widths or more, none of them 0, as in bpnn::Widths<2, 8, 1>");
  static constexpr std::array<std::size_t, sizeof...(Sizes)> sizes{Sizes...};  ///< As given.
};

namespace detail {

/// The `Layout` of `Widths`, with packed parameters. The compiler sees every size and offset.
template <class Widths>
class ConstantLayout {
 public:
  /// The multiple to which memory is padded. It is the same whatever the compiler's flags.
  static constexpr std::size_t padding = has_simd ? max_lanes : 1;
  /// From here on, a layer shares its sums among several registers.
  static constexpr std::size_t many_inputs = 8;

  static constexpr auto layers = [] {
    std::array<Layer, Widths::sizes.size() - 1> all{};
    all[0] = Layer::front(Widths::sizes[0], Widths::sizes[1], 1, all.size() == 1);
    for (std::size_t l = 1; l < all.size(); ++l) {
      all[l] = all[l - 1].next(Widths::sizes[l + 1], 1, l + 1 == all.size());
      all[l].slot = all[l - 1].slot + round_up(all[l].inputs, padding);
    }
    return all;
  }();

  BPNN_INLINE static constexpr Layer back() { return layers.back(); }
  static constexpr std::size_t parameters() { return back().biases + back().outputs; }
  BPNN_INLINE static constexpr std::size_t padded_units() {
    return back().slot + round_up(back().outputs, padding);
  }

  template <std::size_t Index = 0, class Visit>
  BPNN_INLINE static void forwards(const Visit& visit) {
    if constexpr (Index < layers.size()) {
      constexpr Layer layer = layers[Index];
      visit(layer);
      forwards<Index + 1>(visit);
    }
  }

  template <std::size_t Index = layers.size() - 1, class Visit>
  BPNN_INLINE static void backwards(const Visit& visit) {
    if constexpr (Index > 0) {
      constexpr Layer layer = layers[Index];
      visit(layer);
      backwards<Index - 1>(visit);
    }
  }
};

/// `AcrossUnits` for packed parameters that each step has just written. A vector that ran on into
/// the next row would have to wait until both rows had reached the cache.
template <class Real, class V = std::conditional_t<has_simd, Pack<Real>, simd::Vector<Real, 1>>>
struct WithinRows : AcrossUnits<Real, V> {
  BPNN_INLINE static V read(const Real* from, std::size_t cells) {
    return load_in_pieces<V>(from, cells);
  }
};

}  // namespace detail
}  // namespace bpnn
