#pragma once

#include <bpnn/core/random.hpp>
#include <bpnn/dynamics/identify/simulation_error.hpp>
#include <bpnn/dynamics/identify/tuning.hpp>
#include <bpnn/fit/learners/minimise.hpp>
#include <bpnn/optimizers/levenberg_marquardt.hpp>

// A run's error has many poor minima, and the fewer the shorter the run is. So training begins one
// step ahead, and lengthens the runs (Ribeiro and others, 2020).
namespace bpnn::detail {

/// Returns the mean squared error of the stage's runs.
inline double improve(DynamicNetwork& network, const Log& log, const TrainingStage& stage,
                      const RunControl& control) {
  SimulationError error(log, network);
  error.horizon = stage.horizon;
  error.value(network.parameters);
  const double unit = std::min(error.mean_square(), 1.0) / static_cast<double>(error.residuals());
  error.penalty = stage.penalty * unit;
  error.linear_penalty = stage.horizon > 1 ? tuning::linear_penalty * unit : 0;
  // Neighbouring lags are nearly collinear, and damping would hide their differences from a linear
  // model.
  const LevenbergMarquardt solver{.damping = network.units == 0 ? 1e-8 : 0.01};
  minimise(solver, error, network.parameters, stage.iterations, control, tuning::stage_tolerance);
  error.value(network.parameters);
  return error.mean_square();
}

inline DynamicNetwork train_linear(const Log& log, std::vector<LaggedValue> values,
                                   std::size_t horizon, std::size_t iterations,
                                   const RunControl& control) {
  DynamicNetwork network{std::move(values)};
  network.parameters.resize(dynamic_parameters(network.values.size(), 0, log.outputs()));
  for (const auto [k, may_leak] : log.integrators) {  // each begins by keeping its level
    for (std::size_t v = 0; v < network.values.size(); ++v) {
      if (network.values[v] == LaggedValue{log.inputs() + k, 1}) {
        network.parameters[v * log.outputs() + k] = 1;
      }
    }
  }
  // One step ahead the error is linear in the weights, but not if most runs cross a gap.
  improve(network, log, {1, 0, log.spacing() > 1 ? 20U : 2U}, control.part(0.1));
  for (const std::size_t steps : {std::size_t{16}, std::size_t{128}, horizon}) {
    if (horizon > 1 && steps <= horizon && control.proceed()) {
      improve(network, log, {steps, 0, iterations}, control.part(0.3));
    }
  }
  return network;
}

inline std::size_t units_for(std::size_t outputs) {
  return tuning::dynamic_units / 2 * (std::min<std::size_t>(outputs, 3) + 1);
}

/// The same function, with idle units.
inline DynamicNetwork with_units(DynamicNetwork network, std::size_t outputs) {
  network.units = units_for(outputs);
  const std::size_t count = dynamic_parameters(network.values.size(), network.units, outputs);
  network.parameters.insert(network.parameters.begin(), count - network.parameters.size(), 0);
  return network;
}

/// Draws new input weights for each unit whose output weights are next to zero. A strong penalty
/// leaves such a unit with no slope by which a weaker one could revive it.
inline void draw_idle_units(DynamicNetwork& network, const Log& log, Random& random) {
  const std::size_t outputs = log.outputs();
  const std::size_t values = network.values.size();
  const double size = std::sqrt(3 / static_cast<double>(values));
  std::vector<double> drawn(network.parameters.size());
  for (std::size_t j = 0; j < network.units; ++j) {
    const std::span outgoing(&network.parameters[(values + 1) * network.units + j * outputs],
                             outputs);
    if (norm_of<double>(outgoing) < 1e-4) {
      std::ranges::fill(outgoing, 0.0);
      for (std::size_t i = 0; i <= values; ++i) {  // the last is the bias
        network.parameters[i * network.units + j] = 0;
        drawn[i * network.units + j] = (i < values ? size : 1) * random.uniform(-1, 1);
      }
    }
  }
  ignore_levels(log, network.values, network.units, drawn);
  std::ranges::transform(drawn, network.parameters, network.parameters.begin(), std::plus());
}

inline std::span<const TrainingStage> stages_for(const Log& log) {
  return log.inputs() > 0 ? tuning::stages_with_inputs : tuning::stages_without_inputs;
}

/// A linear network, and then one with units from each stage on the whole record. No run is longer
/// than the `horizon`.
inline std::vector<DynamicNetwork> train_networks(const Log& log,
                                                  const std::vector<LaggedValue>& values,
                                                  std::size_t horizon, std::uint64_t seed,
                                                  const RunControl& control) {
  constexpr std::size_t linear_iterations = 20;
  std::vector all{train_linear(log, values, horizon, linear_iterations, control.part(0.05, 0.3))};
  const DynamicNetwork linear =
      with_units(log.inputs() > 0 ? all.front() : train_linear(log, values, 1, 0, control.part(0)),
                 log.outputs());
  DynamicNetwork network = linear;
  Random random(seed);
  const auto stages = stages_for(log);
  for (std::size_t left = stages.size(); const TrainingStage& stage : stages) {
    const RunControl own = control.part(0.95 / static_cast<double>(stages.size()),
                                        std::min(1.0, 2 / static_cast<double>(left--)));
    if (own.proceed()) {
      SimulationError error(log, network);
      error.horizon = std::min(stage.horizon, horizon);
      // A network that was good on short runs may run away on long ones, where no slope leads back.
      if (error.value(network.parameters) > 4 * error.value(linear.parameters)) {
        network = linear;
      }
      draw_idle_units(network, log, random);
      improve(network, log, {error.horizon, stage.penalty, stage.iterations}, own);
    }
    if (stage.horizon == whole_record) {
      all.push_back(network);
    }
  }
  return all;
}

/// With no inputs to pull it back, a run may drift away from any measured one, as in chaos. This is
/// the longest horizon, in powers of four, over which a network still explains most of the
/// variance.
inline std::size_t predictable_steps(const Log& log, const std::vector<LaggedValue>& values,
                                     std::uint64_t seed, const RunControl& control) {
  constexpr std::size_t longest = 256;
  constexpr double most_unexplained = 0.25;
  DynamicNetwork network =
      with_units(train_linear(log, values, 1, 0, control.part(0)), log.outputs());
  Random random(seed);
  draw_idle_units(network, log, random);
  std::size_t reached = 1;
  for (TrainingStage stage = tuning::stages_without_inputs.front();
       stage.horizon <= std::min(longest, log.affordable_lag(1)) && control.proceed() &&
       improve(network, log, stage, control.part(0.2)) < most_unexplained;
       stage.horizon *= 4) {
    reached = stage.horizon;
  }
  return reached;
}

}  // namespace bpnn::detail
