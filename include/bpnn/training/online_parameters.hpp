#pragma once

#include <bpnn/network/network.hpp>
#include <bpnn/network/shallow_layouts.hpp>

namespace bpnn::detail {

/// Parameters and optimizer state laid out in whole SIMD vectors, so that each SIMD vector of the
/// gradient can update its weights at once and is never stored. `LaneUse` decides whether it holds
/// one network, or one in each lane.
template <class Net, class LaneUse>
class OnlineParameters {
 public:
  using Real = typename Net::Real;
  using Cell = typename LaneUse::Cell;
  template <class AnyLayout>
  using Pass = SamplePass<typename Net::Activation, LaneUse, AnyLayout>;
  static constexpr std::size_t state_arrays = Net::Optimizer::state_size(1);

  /// The hidden layer of a `FixedLayout` is given room for this many units.
  static constexpr std::size_t fixed_units = LaneUse::width > 1 ? 64 / sizeof(Real) : max_lanes;

  explicit OnlineParameters(const Topology& topology)
      : fixed_(has_fixed_layout(topology)),
        hidden_(topology.sizes()[1]),
        layout_(
            fixed_ ? std::vector{topology.inputs(), fixed_units, std::size_t{1}} : topology.sizes(),
            LaneUse::width),
        size_(layout_.parameters() * lanes<Cell>),
        values_((1 + state_arrays) * size_),
        memory_(Pass<Layout>::memory_size(layout_)) {
    offsets_.reserve(topology.parameters());
    for (std::size_t l = 0; l < topology.depth(); ++l) {
      const Layer& layer = layout_.layers()[l];
      const std::size_t inputs = topology.sizes()[l];
      for (std::size_t i = 0; i <= inputs; ++i) {
        const std::size_t row = i < inputs ? layer.weights + i * layer.stride : layer.biases;
        for (std::size_t j = 0; j < topology.sizes()[l + 1]; ++j) {
          offsets_.push_back((row + j) * lanes<Cell>);
        }
      }
    }
  }

  /// Calls `visit` with the layout that describes `values()`: a `FixedLayout` or a `Layout`.
  template <class Visit>
  auto with_layout(Visit visit) const {
    if (!fixed_) {
      return visit(layout_);
    }
    return layout_.inputs() == 1 ? visit(FixedLayout<1, fixed_units, LaneUse::width>(hidden_))
                                 : visit(FixedLayout<2, fixed_units, LaneUse::width>(hidden_));
  }

  Real* values() { return values_.data(); }
  Real* memory() { return memory_.data(); }

  void read(const Net& net, std::size_t lane = 0) {
    pair_up(net, lane, [](const Real& theirs, Real& ours) { ours = theirs; });
  }

  void write(Net& net, std::size_t lane = 0) {
    pair_up(net, lane, [](Real& theirs, const Real& ours) { theirs = ours; });
  }

  /// Learns from the sample that `pass` has just run forward on `values`, and returns its loss. It
  /// is static so that its arguments can be registers, which no SIMD store can alias.
  template <class AnyLayout, class Rule>
  BPNN_INLINE static Cell learn(const AnyLayout& layout, const Pass<AnyLayout>& pass,
                                const typename Net::Loss& loss, const Rule& rule, Real* values,
                                const Real* x, const Real* y) {
    const std::size_t size = layout.parameters() * lanes<Cell>;
    const Cell error = pass.score(loss, y);
    pass.backward();
    pass.gradient(x, [&](std::size_t at, const Pack<Real>& part) BPNN_INLINE_LAMBDA {
      Real* const weights = values + at * lanes<Cell>;
      update_at<state_arrays>(rule, weights, part, weights + size, size);
    });
    return error;
  }

 private:
  static bool has_fixed_layout(const Topology& topology) {
    return topology.inputs() <= 2 && is_shallow(topology.layout(), fixed_units);
  }

  template <class AnyNet, class Visit>
  void pair_up(AnyNet& net, std::size_t lane, Visit visit) {
    const std::size_t count = offsets_.size();
    for (std::size_t kind = 0; kind <= state_arrays; ++kind) {
      auto* const theirs =
          kind == 0 ? net.parameters().data() : net.optimizer_state().data() + (kind - 1) * count;
      Real* const ours = values_.data() + kind * size_ + lane;
      for (std::size_t i = 0; i < count; ++i) {
        visit(theirs[i], ours[offsets_[i]]);
      }
    }
  }

  bool fixed_;
  std::size_t hidden_;
  Layout layout_;
  std::size_t size_;
  Buffer<Real> values_;
  Buffer<Real> memory_;
  std::vector<std::size_t> offsets_;  // of each packed parameter
};

}  // namespace bpnn::detail
