#pragma once

#include <bpnn/dynamics/identify/stability.hpp>
#include <bpnn/dynamics/identify/training.hpp>

// Outputs that sum what acts on them. Units must not see the level of one: they would learn from it
// the path that the disturbances took, and new runs reach levels that the log never showed.
namespace bpnn::detail {

/// The outputs in which a linear model of the log is slow to forget an error. One log seldom tells
/// a small leak from none, so a doubtful one is left for the networks to learn.
inline std::vector<Integrator> slow_outputs(Log log, const std::vector<LaggedValue>& values,
                                            const RunControl& control) {
  constexpr std::size_t steps = 128;
  constexpr double least_kept = 0.5;
  constexpr double kept_without_leak = 0.9;
  // The training starts from integrators. From weights of zero, it finds no memory in an output
  // that is seldom measured.
  for (std::size_t k = 0; k < log.outputs(); ++k) {
    log.integrators.push_back({k, true});
  }
  const DynamicNetwork linear = train_linear(log, values, tuning::integrator_horizon, 10, control);
  std::vector<double> wrong_start(log.inputs());
  wrong_start.resize(log.width(), 1);
  const std::vector<double> kept = response_to(log.with({linear}), wrong_start, steps);
  std::vector<Integrator> slow;
  for (std::size_t k = 0; k < log.outputs(); ++k) {
    if (kept[k] >= least_kept) {
      slow.push_back({k, kept[k] < kept_without_leak});
    }
  }
  return slow;
}

/// Trains a linear model and a network with these `integrators`, and gives the lesser of their
/// squared errors for each output. Every third run is kept from the training, so that a network
/// gains nothing by learning the disturbances.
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
  // A leak is a use of the level too. All are hidden together, since one may stand in for another.
  std::vector<Integrator> hidden;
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
