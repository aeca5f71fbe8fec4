#pragma once

#include <bpnn/kernels/blas_threads.hpp>
#include <bpnn/training/batch_epoch.hpp>
#include <bpnn/training/objectives.hpp>
#include <bpnn/training/online_epoch.hpp>
#include <bpnn/training/run.hpp>

namespace bpnn {

namespace detail {

/// Small products end before the BLAS's own threads have paid for waking.
template <class Net>
bool gains_from_blas_threads(const Net& net) {
  using Optimizer = typename Net::Optimizer;
  constexpr bool needs_curvature =
      !UpdateRule<Optimizer, typename Net::Real> && !GradientSolver<Optimizer, typename Net::Real>;
  return net.parameters().size() >= (needs_curvature ? 500 : 50'000);
}

template <class Net>
Report train_alone(Net& net, const Task<Net>& task, const EpochCallback& on_epoch,
                   std::size_t start = 0) {
  using Optimizer = typename Net::Optimizer;
  std::optional<SerialBlas> serial;
  if (!gains_from_blas_threads(net)) {
    serial.emplace();
  }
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
