#pragma once

#include <bpnn/dynamics/identify/training.hpp>

// Outputs that sum what acts on them, such as a motor's angle.
namespace bpnn::detail {

/// The outputs in which a linear model of the log never forgets an error.
inline Indices find_integrators(const Log& log, const std::vector<LaggedValue>& values,
                                const RunControl& control) {
  constexpr double least_kept = 0.9;  // any less, and a slow oven may pass for one
  Trajectories right(log.with({train_linear(log, values, whole_record, 10, control)}));
  Trajectories wrong = right;
  std::vector<double> row(log.inputs());
  row.resize(log.width(), 1);
  wrong.start(row);
  std::ranges::fill(row, 0.0);
  right.start(row);
  std::vector<double> errors(log.outputs());
  for (std::size_t step = 0; step < tuning::interval_steps; ++step) {
    std::ranges::transform(wrong.step(row.data()), right.step(row.data()), errors.begin(),
                           std::minus());
  }
  Indices found = first_indices(log.outputs());
  std::erase_if(found, [&](std::size_t k) { return errors[k] < least_kept; });
  return found;
}

/// Whether a network does clearly better if it may depend on the levels of the `integrators`, as
/// for a tank that leaks or widens. Otherwise it had better not, since runs reach levels that the
/// log never showed.
inline bool levels_matter(const Log& log, const Indices& integrators,
                          const std::vector<LaggedValue>& values, std::uint64_t seed,
                          const RunControl& control) {
  constexpr TrainingStage stage{tuning::integrator_horizon, 3, 30};
  constexpr double clear_gain = 1.5;
  // On the rows that it saw, a network can tell the disturbances from the level.
  Indices unseen = first_indices(log.rows());
  std::erase_if(unseen, [&](std::size_t r) { return r / stage.horizon % 3 != 2; });
  Log seen = log.without(unseen);
  const auto error_with = [&](const Indices& pure) {
    seen.pure_integrators = pure;
    DynamicNetwork network =
        with_units(train_linear(seen, values, stage.horizon, 10, control.part(0)), log.outputs());
    Random random(seed);
    draw_idle_units(network, seen, random);
    improve(network, seen, stage, control.part(0.5));
    SimulationError error(log, network);
    error.horizon = stage.horizon;
    return error.value(network.parameters);
  };
  const double with_levels = error_with({});
  return error_with(integrators) > clear_gain * with_levels;
}

}  // namespace bpnn::detail
