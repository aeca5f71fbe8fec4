#pragma once

#include <bpnn/training/batch_epoch.hpp>
#include <bpnn/training/objectives.hpp>
#include <bpnn/training/online_epoch.hpp>
#include <bpnn/training/run.hpp>

namespace bpnn {

namespace detail {

template <class Net>
Report train_by_rule(Net& net, const TrainingSetup<Net>& setup, const EpochCallback& on_epoch,
                     std::size_t start) {
  TrainingRun run(net, setup, on_epoch, start);
  if constexpr (PerWeightRule<typename Net::Optimizer>) {
    if (setup.is_plain_online(net)) {
      OnlineEpoch<Net> epoch(net, setup);
      while (run.active() && setup.is_plain_online(net)) {  // `on_epoch` may freeze a layer
        run.end_epoch(epoch());
      }
    }
  }
  if (run.active()) {
    BatchEpoch<Net> epoch(net, setup);
    while (run.active()) {
      run.end_epoch(epoch());
    }
  }
  return run.finish();
}

/// A solver sees only the layers that are not frozen, and starts again if `on_epoch` changes which.
template <class Net>
Report train_by_solver(Net& net, const TrainingSetup<Net>& setup, const EpochCallback& on_epoch,
                       std::size_t start) {
  const Layout& layout = net.topology().layout();
  std::optional<TrainingRun<Net>> run;
  do {
    require_trainable(net);
    const LayerSet trained = ~net.frozen_layers().layers();
    std::vector<typename Net::Real> parameters(parameters_in(trained, layout));
    extract_layers(trained, layout, net.parameters().data(), parameters.data());
    auto state = net.optimizer_state();
    if (net.frozen_layers().any()) {
      state = state.first(std::min(state.size(), state_size(net.optimizer(), parameters.size())));
    }
    ObjectiveFor<Net> objective(net, setup);
    auto iterate = net.optimizer().start(objective, std::span(parameters), state);
    if (!run) {  // only now, since `start` may refuse the options
      run.emplace(net, setup, on_epoch, start);
    }
    while (run->active() && trained == ~net.frozen_layers().layers()) {
      extract_layers(trained, layout, net.parameters().data(), parameters.data());
      ++net.age().steps;
      const Iteration outcome = iterate();
      insert_layers(trained, layout, parameters.data(), net.parameters().data());
      run->end_epoch(outcome);
    }
  } while (run->active());
  return run->finish();
}

template <class Net>
Report train_alone(Net& net, const TrainingSetup<Net>& setup, const EpochCallback& on_epoch,
                   std::size_t start = 0) {
  if constexpr (UpdateRule<typename Net::Optimizer, typename Net::Real>) {
    return train_by_rule(net, setup, on_epoch, start);
  } else {
    return train_by_solver(net, setup, on_epoch, start);
  }
}

}  // namespace detail

/// Trains `net` further on the rows of `x` and `y`, either of which may be a flat list if it has
/// one column. Bad data or options throw `std::invalid_argument` before any weight changes.
template <class... Parts>
Report train(Network<Parts...>& net, const Samples<typename Network<Parts...>::Real>& x,
             const Samples<typename Network<Parts...>::Real>& y, const TrainOptions& options = {}) {
  detail::TrainingSetup setup(net, x, y, options);
  setup.allow_threads(net);
  return detail::train_alone(net, setup, options.on_epoch);
}

}  // namespace bpnn
