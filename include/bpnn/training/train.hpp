#pragma once

#include <bpnn/training/batch_epoch.hpp>
#include <bpnn/training/objectives.hpp>
#include <bpnn/training/online_epoch.hpp>
#include <bpnn/training/run.hpp>

namespace bpnn {

namespace detail {

template <class Net>
Report train_alone(Net& net, const Task<Net>& task, const EpochCallback& on_epoch,
                   std::size_t start = 0) {
  using Optimizer = typename Net::Optimizer;
  const auto repeat = [&](auto epoch) {
    Run run(net, task, on_epoch, start);
    while (run.active()) {
      run.end_epoch(epoch());
    }
    return run.finish();
  };
  if constexpr (UpdateRule<Optimizer, typename Net::Real>) {
    if constexpr (PerWeightRule<Optimizer>) {
      if (task.is_plain_online()) {
        return repeat(OnlineEpoch<Net>(net, task));
      }
    }
    return repeat(BatchEpoch<Net>(net, task));
  } else {
    ObjectiveFor<Net> objective(net, task);
    auto iterate = net.optimizer().start(objective, net.parameters(), net.optimizer_state());
    return repeat([&] {
      ++net.age().steps;
      return iterate();
    });
  }
}

}  // namespace detail

/// Trains `net` further on the rows of `x` and `y`, either of which may be rank 1 if it has one
/// column. Bad data or options throw `std::invalid_argument` before any weight changes.
template <class... Parts>
Report train(Network<Parts...>& net, const Samples<typename Network<Parts...>::Real>& x,
             const Samples<typename Network<Parts...>::Real>& y, const TrainOptions& options = {}) {
  const detail::Task task(net, x, y, options);
  return detail::train_alone(net, task, options.on_epoch);
}

}  // namespace bpnn
