#pragma once

// Stand-ins for the `Layout` of a shallow network: one narrow hidden layer, and one output. Such a
// network spends most of its time waiting on memory and on loops. Here the compiler sees the
// offsets and the limits, so it strips the loops from `SamplePass` and keeps values in registers.

#include <bpnn/core/topology.hpp>

namespace bpnn::detail {

/// The hidden units that fit the widest SIMD vector.
template <class Real>
inline constexpr std::size_t shallow_units = 64 / sizeof(Real);

inline bool is_shallow(const Layout& layout, std::size_t most_units) {
  return layout.layers().size() == 2 && layout.back().inputs <= most_units && layout.outputs() == 1;
}

/// `count`, which is 1 to `Most`. The remainder changes nothing, but proves that to the compiler.
template <std::size_t Most>
BPNN_INLINE std::size_t known_at_most(std::size_t count) {
  return (count - 1) % Most + 1;
}

/// The parameters as a `Network` stores them, with at most `Units` hidden units.
template <std::size_t Units>
class ShallowLayout {
 public:
  BPNN_INLINE explicit ShallowLayout(const Layout& layout)
      : inputs_(layout.inputs()), hidden_(known_at_most<Units>(layout.back().inputs)) {}

  static constexpr std::size_t outputs() { return 1; }
  static constexpr std::size_t padded_units() { return 2 * max_lanes; }

  BPNN_INLINE Layer back() const {
    Layer layer = front().next(1, 1, true);
    layer.slot = max_lanes;
    return layer;
  }

  template <class Visit>
  BPNN_INLINE void forwards(Visit visit) const {
    visit(front());
    visit(back());
  }

  template <class Visit>
  BPNN_INLINE void backwards(Visit visit) const {
    visit(back());
  }

 private:
  static_assert(Units <= max_lanes);

  BPNN_INLINE Layer front() const { return Layer::front(inputs_, hidden_, 1, false); }

  std::size_t inputs_;
  std::size_t hidden_;
};

/// The parameters as online training pads them, with room for `Units` hidden units and a known
/// number of inputs. Every offset is a constant, so even the weights can stay in registers.
template <std::size_t Inputs, std::size_t Units, std::size_t Padding>
class FixedLayout {
 public:
  explicit FixedLayout(std::size_t hidden) : hidden_(hidden) {}

  static constexpr std::size_t inputs() { return Inputs; }
  static constexpr std::size_t outputs() { return 1; }
  static constexpr std::size_t parameters() { return last.biases + Padding; }
  static constexpr std::size_t padded_units() { return last.slot + max_lanes; }

  BPNN_INLINE Layer back() const {
    Layer layer = last;
    layer.inputs = known_at_most<Units>(hidden_);
    return layer;
  }

  template <class Visit>
  BPNN_INLINE void forwards(Visit visit) const {
    Layer layer = first;
    layer.outputs = known_at_most<Units>(hidden_);
    visit(layer);
    visit(back());
  }

  template <class Visit>
  BPNN_INLINE void backwards(Visit visit) const {
    visit(back());
  }

 private:
  static constexpr Layer first = Layer::front(Inputs, Units, Padding, false);
  static constexpr Layer last = first.next(1, Padding, true);

  std::size_t hidden_;
};

/// Calls `visit` with a `ShallowLayout` if the hidden units fit the widest SIMD vector, and
/// otherwise with `layout` itself.
template <class Real, class Visit>
BPNN_INLINE auto with_fastest_layout(const Layout& layout, const Visit& visit) {
  constexpr std::size_t units = shallow_units<Real>;
  return is_shallow(layout, units) ? visit(ShallowLayout<units>(layout)) : visit(layout);
}

}  // namespace bpnn::detail
