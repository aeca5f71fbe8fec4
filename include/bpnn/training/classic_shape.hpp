#pragma once

#include <bpnn/core/topology.hpp>

namespace bpnn::detail {

/// Stands in for the `Layout` of a classic network: a known number of inputs, one hidden layer of
/// at most `Units`, and one output. With every offset a constant, the compiler strips the loops
/// from `SamplePass` and can keep the whole network in registers.
template <std::size_t Inputs, std::size_t Units, std::size_t Padding>
class ClassicShape {
 public:
  explicit ClassicShape(std::size_t hidden) : hidden_(hidden) {}

  static constexpr std::size_t inputs() { return Inputs; }
  static constexpr std::size_t outputs() { return 1; }
  static constexpr std::size_t parameters() { return last.biases + Padding; }
  static constexpr std::size_t slots() { return last.slot + max_lanes; }

  BPNN_INLINE Layer back() const {
    Layer layer = last;
    layer.inputs = hidden();
    return layer;
  }

  template <class Visit>
  BPNN_INLINE void forwards(Visit visit) const {
    Layer layer = first;
    layer.outputs = hidden();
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

  // The remainder changes nothing, but proves the range to the compiler.
  BPNN_INLINE std::size_t hidden() const { return (hidden_ - 1) % Units + 1; }

  std::size_t hidden_;
};

}  // namespace bpnn::detail
