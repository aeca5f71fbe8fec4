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

/// Those of the `integrators` whose level helps to predict no output, as it would for a tank that
/// leaks or widens. Networks had better not see it, since runs reach levels that the log never
/// showed.
inline Indices pure_integrators(const Log& log, const Indices& integrators,
                                const std::vector<LaggedValue>& values, std::uint64_t seed,
                                const RunControl& control) {
  constexpr TrainingStage stage{tuning::integrator_horizon, 3, 30};
  constexpr double clear_gain = 1.5;
  // A network can learn the disturbances from the level. It then errs on every third run, which it
  // does not see.
  Indices unseen = first_indices(log.rows());
  std::erase_if(unseen, [&](std::size_t r) { return r / stage.horizon % 3 != 2; });
  Log seen = log.without(unseen);
  const auto errors_of = [&](const DynamicNetwork& network) {
    SimulationError error(log, network);
    error.horizon = stage.horizon;
    error.value(network.parameters);
    return error.squares();
  };
  const auto errors_with = [&](const Indices& hidden) {  // of the better, with units or without
    seen.pure_integrators = hidden;
    const DynamicNetwork linear = train_linear(seen, values, stage.horizon, 10, control.part(0));
    DynamicNetwork network = with_units(linear, log.outputs());
    Random random(seed);
    draw_idle_units(network, seen, random);
    improve(network, seen, stage, control.part(0));
    std::vector<double> errors = errors_of(network);
    std::ranges::transform(errors, errors_of(linear), errors.begin(), std::ranges::min);
    return errors;
  };
  const std::vector<double> with_levels =
      integrators.empty() ? std::vector<double>{} : errors_with({});
  Indices pure;
  for (const std::size_t k : integrators) {
    pure.push_back(k);  // beside those before, since one level may stand in for another
    if (!std::ranges::equal(errors_with(pure), with_levels, [&](double without, double with) {
          return without <= clear_gain * with;
        })) {
      pure.pop_back();
    }
  }
  return pure;
}

}  // namespace bpnn::detail
