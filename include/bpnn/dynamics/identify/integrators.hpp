#pragma once

#include <bpnn/dynamics/identify/stability.hpp>
#include <bpnn/dynamics/identify/training.hpp>

// Outputs that sum what acts on them. Their runs reach levels that the log never showed, and units
// that saw the level would learn from it the path of the disturbances.
namespace bpnn::detail {

/// The outputs in which a linear model of the log is slow to forget an error. One log seldom tells
/// a small leak from none, so a doubtful one is left for the networks to learn.
inline std::vector<Integrator> slow_outputs(Log log, const std::vector<LaggedValue>& values,
                                            const RunControl& control) {
  constexpr std::size_t steps = 128;
  constexpr double least_kept = 0.5;
  constexpr double kept_without_leak = 0.9;
  std::vector<double> errors(log.inputs());
  for (std::size_t k = 0; k < log.outputs(); ++k) {
    errors.push_back(1);
    log.integrators.push_back({k, true});  // from zero, sparse measurements show no memory
  }
  const std::vector<double> kept =
      response_to(log.with({train_linear(log, values, tuning::integrator_horizon, 10, control)}),
                  errors, steps);
  std::vector<Integrator> slow;
  for (std::size_t k = 0; k < log.outputs(); ++k) {
    if (kept[k] >= least_kept) {
      slow.push_back({k, kept[k] < kept_without_leak});
    }
  }
  return slow;
}

/// For each output, the squared errors of the better of a linear model and a network that take
/// these outputs for `integrators`. Neither sees every third run, where one errs that learned
/// disturbances.
inline std::vector<double> errors_with(const Log& log, std::vector<Integrator> integrators,
                                       const std::vector<LaggedValue>& values, std::uint64_t seed,
                                       const RunControl& control) {
  constexpr TrainingStage stage{tuning::integrator_horizon, 3, 30};
  Indices unseen = first_indices(log.rows());
  std::erase_if(unseen, [&](std::size_t r) { return r / stage.horizon % 3 != 2; });
  Log seen = log.without(unseen);
  seen.integrators = std::move(integrators);
  const DynamicNetwork linear = train_linear(seen, values, stage.horizon, 10, control.part(0));
  DynamicNetwork network = with_units(linear, log.outputs());
  Random random(seed);
  draw_idle_units(network, seen, random);
  improve(network, seen, stage, control.part(0));
  const auto errors_of = [&](const DynamicNetwork& trained) {
    SimulationError error(log, trained);
    error.horizon = stage.horizon;
    error.value(trained.parameters);
    return error.squares();
  };
  std::vector<double> errors = errors_of(network);
  std::ranges::transform(errors, errors_of(linear), errors.begin(), std::ranges::min);
  return errors;
}

/// The slow outputs whose level does not clearly help to predict any output, as it does in a tank
/// that drains or widens.
inline std::vector<Integrator> find_integrators(const Log& log,
                                                const std::vector<LaggedValue>& values,
                                                std::uint64_t seed, const RunControl& control) {
  constexpr double clear_gain = 4;  // in squares. Chance alone often gives 2
  const std::vector<Integrator> slow = slow_outputs(log, values, control.part(0, 0.5));
  if (slow.empty()) {
    return {};
  }
  const std::vector<double> with_levels = errors_with(log, {}, values, seed, control);
  std::vector<Integrator> found;
  std::vector<Integrator> hidden;  // all together, since one level may stand in for another
  for (const Integrator& candidate : slow) {
    hidden.push_back({candidate.output, false});
    if (std::ranges::equal(
            errors_with(log, hidden, values, seed, control), with_levels,
            [&](double without, double with) { return without <= clear_gain * with; })) {
      found.push_back(candidate);
    } else {
      hidden.pop_back();
    }
  }
  return found;
}

}  // namespace bpnn::detail
