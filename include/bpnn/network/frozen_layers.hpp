#pragma once

#include <bitset>
#include <bpnn/core/topology.hpp>
#include <bpnn/optimizers/apply_rule.hpp>

namespace bpnn::detail {

/// Some of a network's layers, such as the frozen ones.
using LayerSet = std::bitset<max_layers>;

/// Calls `visit(offset, count, before)` for each of the `layers`: where its weights and biases lie
/// among all parameters, and how many the earlier of these layers have. Returns their total.
template <class Visit>
std::size_t for_parameters_of(const LayerSet& layers, const Layout& layout, Visit visit) {
  std::size_t before = 0;
  for (std::size_t l = 0; l < layout.layers().size(); ++l) {
    if (layers[l]) {
      const Layer& layer = layout.layers()[l];
      const std::size_t count = (layer.inputs + 1) * layer.outputs;
      visit(layer.weights, count, before);
      before += count;
    }
  }
  return before;
}

inline std::size_t parameters_in(const LayerSet& layers, const Layout& layout) {
  return for_parameters_of(layers, layout, [](auto... /*place*/) {});
}

/// Copies the part of `all` that belongs to the `layers` to `some`, with no gaps.
template <class Real>
void extract_layers(const LayerSet& layers, const Layout& layout, const Real* all, Real* some) {
  for_parameters_of(layers, layout, [=](std::size_t offset, std::size_t count, std::size_t before) {
    std::copy_n(all + offset, count, some + before);
  });
}

/// The reverse of `extract_layers`.
template <class Real>
void insert_layers(const LayerSet& layers, const Layout& layout, const Real* some, Real* all) {
  for_parameters_of(layers, layout, [=](std::size_t offset, std::size_t count, std::size_t before) {
    std::copy_n(some + before, count, all + offset);
  });
}

/// The layers that training must leave as they are.
template <class Real>
class FrozenLayers {
 public:
  const LayerSet& layers() const { return layers_; }
  bool any() const { return !saved_.empty(); }

  void set(const Layout& layout, std::size_t layer, bool frozen) {
    layers_[layer] = frozen;
    saved_.resize(parameters_in(layers_, layout));
  }

  /// Calls `change()`, and undoes what it did to the frozen `parameters`.
  template <class Change>
  void protect(const Layout& layout, Real* parameters, Change change) {
    extract_layers(layers_, layout, parameters, saved_.data());
    change();
    insert_layers(layers_, layout, saved_.data(), parameters);
  }

  /// One step of any rule. A zero gradient keeps the frozen layers out of the rule's state, but
  /// momentum and decay would still move them. `gradient` is that of the `step`.
  template <class Rule>
  BPNN_INLINE void update(const Layout& layout, const Rule& rule, const Step<Real>& step,
                          Real* gradient, Team* team) {
    if (!any()) {
      apply_rule(rule, step, team);
      return;
    }
    for_parameters_of(layers_, layout, [=](std::size_t offset, std::size_t count, std::size_t) {
      std::fill_n(gradient + offset, count, Real{0});
    });
    protect(layout, step.parameters.data(), [&] { apply_rule(rule, step, team); });
  }

 private:
  LayerSet layers_;
  std::vector<Real> saved_;
};

}  // namespace bpnn::detail
