#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace bpnn {

/// How long a network has been trained. Schedules and shuffles continue from here.
struct Age {
  std::uint64_t steps = 0;   ///< Updates of the weights.
  std::uint64_t epochs = 0;  ///< Epochs in `train`.

  /// Equal in both counts.
  bool operator==(const Age&) const = default;
};

namespace detail {

/// All that an epoch changes in a network.
template <class Real>
struct Snapshot {
  std::vector<Real> parameters;
  std::vector<Real> state;
  Age age;

  template <class Net>
  void take(const Net& net) {
    parameters.assign(net.parameters().begin(), net.parameters().end());
    state.assign(net.optimizer_state().begin(), net.optimizer_state().end());
    age = net.age();
  }

  template <class Net>
  void restore(Net& net) const {
    std::ranges::copy(parameters, net.parameters().begin());
    std::ranges::copy(state, net.optimizer_state().begin());
    net.age() = age;
  }

  template <class Net>
  bool matches(const Net& net) const {
    return age == net.age() && std::ranges::equal(parameters, net.parameters()) &&
           std::ranges::equal(state, net.optimizer_state());
  }
};

/// How far early stopping has got. The network keeps it, so that a later call to `train`, or one
/// after a checkpoint, continues as if there had been no break.
template <class Real>
struct ValidationProgress {
  bool has_best = false;        // nothing else counts without it
  std::uint64_t data_hash = 0;  // of the training and validation rows
  double best_loss = 0;
  std::uint64_t epochs_since_best = 0;
  Snapshot<Real> best;
  Snapshot<Real> latest;
};

}  // namespace detail
}  // namespace bpnn
