#pragma once

#include <bpnn/network/network.hpp>
#include <bpnn/network/shallow_layouts.hpp>

namespace bpnn::detail {

/// Parameters and optimizer state laid out in whole SIMD vectors, so that each SIMD vector of the
/// gradient can update its weights at once and is never stored. `LaneUse` decides whether it holds
/// one network, or one in each lane.
template <class Net, template <class, class> class LaneUse>
class OnlineParameters {
 public:
  using Real = typename Net::Real;
  template <class V, class AnyLayout>
  using Pass = SamplePass<typename Net::Activation, LaneUse<Real, V>, AnyLayout>;
  static constexpr std::size_t state_arrays = Net::Optimizer::state_size(1);

  /// `networks` is 1, or the lanes of the vectors that will work on them.
  explicit OnlineParameters(const Topology& topology, std::size_t networks = 1)
      : fixed_(has_fixed_layout(topology)),
        hidden_(topology.sizes()[1]),
        layout_(
            fixed_ ? std::vector{topology.inputs(), fixed_units, std::size_t{1}} : topology.sizes(),
            padding),
        size_(layout_.parameters() * networks),
        values_((1 + state_arrays) * size_),
        memory_(SamplePass<typename Net::Activation, AcrossUnits<Real>>::memory_size(layout_) *
                networks) {
    offsets_.reserve(topology.parameters());
    for (std::size_t l = 0; l < topology.depth(); ++l) {
      const Layer& layer = layout_.layers()[l];
      const std::size_t inputs = topology.sizes()[l];
      for (std::size_t i = 0; i <= inputs; ++i) {
        const std::size_t row = i < inputs ? layer.weights + i * layer.stride : layer.biases;
        for (std::size_t j = 0; j < topology.sizes()[l + 1]; ++j) {
          offsets_.push_back((row + j) * networks);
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
    return layout_.inputs() == 1 ? visit(FixedLayout<1, fixed_units, padding>(hidden_))
                                 : visit(FixedLayout<2, fixed_units, padding>(hidden_));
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
  template <class V, class AnyLayout, class Rule>
  BPNN_INLINE static auto learn(const AnyLayout& layout, const Pass<V, AnyLayout>& pass,
                                const typename Net::Loss& loss, const Rule& rule, Real* values,
                                const Real* x, const Real* y) {
    const std::size_t size = layout.parameters() * lanes<Cell<V>>;
    const Cell<V> error = pass.score(loss, y);
    pass.backward();
    pass.gradient(x, [&](std::size_t at, const V& part, std::size_t /*cells*/) BPNN_INLINE_LAMBDA {
      Real* const weights = values + at * lanes<Cell<V>>;
      update_at<state_arrays>(rule, weights, part, weights + size, size);
    });
    return error;
  }

 private:
  template <class V>
  using Cell = typename LaneUse<Real, V>::Cell;
  static constexpr bool is_one_network = std::same_as<Cell<Pack<Real>>, Real>;
  /// Cells in the widest vector, so that any instruction set can work on the same layout.
  static constexpr std::size_t padding = is_one_network ? 64 / sizeof(Real) : 1;
  /// The hidden layer of a `FixedLayout` is given room for this many units.
  static constexpr std::size_t fixed_units = is_one_network ? padding : max_lanes;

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
