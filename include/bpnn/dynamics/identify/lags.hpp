#pragma once

#include <bpnn/core/threads.hpp>
#include <bpnn/dynamics/identify/training.hpp>
#include <bpnn/dynamics/options.hpp>

// Which earlier values the candidates read.
namespace bpnn::detail {

/// For each output, the dead time of each input.
using DeadTimes = std::vector<Indices>;

inline std::vector<LaggedValue> lagged_values(const Log& log, const DeadTimes& dead_times,
                                              const LagCounts& counts) {
  std::vector<LaggedValue> values;
  for (std::size_t k = 0; k < log.outputs(); ++k) {
    for (std::size_t i = 0; i < log.inputs(); ++i) {
      const std::size_t first = dead_times[k][i] - std::min(dead_times[k][i], counts.early);
      for (std::size_t lag = first; lag < first + counts.inputs; ++lag) {
        values.push_back({i, lag});
      }
    }
    for (std::size_t lag = 1; lag <= counts.outputs; ++lag) {
      values.push_back({log.inputs() + k, lag});
    }
  }
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

/// The inputs and one output, on the stretch of about so many rows in which that output moves most.
inline Log excerpt(const Log& log, std::size_t output, std::size_t rows) {
  std::vector<double> keys;
  for (std::size_t first = 0; first == 0 || first + rows <= log.rows(); first += rows / 4) {
    Moments moments;
    for (std::size_t r = first; r < std::min(first + rows, log.rows()); ++r) {
      moments.add(log.output(r, output));
    }
    keys.push_back(-moments.deviation() * moments.total());
  }
  const std::size_t first = ranking(keys).front() * (rows / 4);
  const std::size_t end = std::min(first + rows, log.rows());
  Log part{{.inputs = log.inputs(), .outputs = 1, .trust = {log.parts.trust[output]}}, {}};
  for (std::size_t r = first; r < end; ++r) {
    part.values.insert(part.values.end(), log.row(r), log.row(r) + log.inputs());
    part.values.push_back(log.output(r, output));
    if (r + 1 == end || std::ranges::binary_search(log.starts, r + 1)) {
      part.starts.push_back(r + 1 - first);
    }
  }
  return part;
}

/// The sum of the squared errors of a run through every row, as if each record began at rest.
inline double error_from_rest(const Log& log, const DynamicNetwork& network) {
  const Log filled = log.filled(1);
  Trajectories run(log.with({network}));
  double squares = 0;
  for (std::size_t n = 0; n < log.records(); ++n) {
    run.start({filled.row(log.starts[n]), log.width()});
    for (std::size_t r = log.starts[n] + 1; r < log.starts[n + 1]; ++r) {
      squares += std::fmax(0, std::pow(run.step(log.row(r))[0] - log.output(r, 0), 2));
    }
  }
  return squares;
}

/// Whether a network with a `longer` dead time is better in a whole run, and by this `factor` in
/// short ones, on the rows that both can predict. Those may lack all that a step test shows, so
/// unless it wins by far, it must be better on all rows too.
inline bool runs_better(const Log& log, const DynamicNetwork& longer, const DynamicNetwork& shorter,
                        double factor) {
  SimulationError own(log, longer);
  SimulationError other(log, shorter);
  other.start = own.start;
  if (other.value(shorter.parameters) < own.value(longer.parameters)) {
    return false;
  }
  own.horizon = other.horizon = tuning::dead_time_horizon;
  const double gain = other.value(shorter.parameters) / own.value(longer.parameters);
  const bool wins_by_far = gain > 2 && other.mean_square() > 0.02;
  return gain > factor &&
         (wins_by_far || error_from_rest(log, longer) < error_from_rest(log, shorter));
}

/// For a log of one output. It tries each dead time of one `input` in a linear model of the second
/// order, beside the others' `times`, and takes a longer one only if its run is clearly better. If
/// time runs out before it has tried the input's present one, that stays.
inline std::size_t best_dead_time(const Log& log, Indices times, std::size_t input,
                                  const RunControl& control) {
  constexpr std::size_t least_rows = 60;  // so that enough are left after a dead time
  const std::size_t longest =
      log.rows() < least_rows ? 0
                              : std::min(tuning::longest_dead_time, log.affordable_lag(1.0 / 3));
  const auto rows = static_cast<double>(log.rows());
  const std::size_t present = times[input];
  const auto train = [&](std::size_t time) {
    times[input] = time;
    return train_linear(log, lagged_values(log, {times}, {2, 2, 0}), tuning::dead_time_horizon, 3,
                        control.part(0));
  };
  const DynamicNetwork prompt = train(0);
  // On few rows, or where a linear model explains little, one of so many tries would gain much by
  // chance.
  const bool explains_most = 2 * SimulationError(log, prompt).value(prompt.parameters) < 0.25;
  const double over_none = explains_most ? 1.1 : 1.25 + 150 / rows;
  const double over_shorter = 1 + std::max(0.02, 12 / rows);
  DynamicNetwork leader = prompt;
  std::size_t best = 0;
  for (std::size_t time = 1; time <= longest; ++time) {
    DynamicNetwork rival = train(time);
    if (!control.proceed()) {
      return time <= present ? present : best;
    }
    if (runs_better(log, rival, leader, over_shorter) &&
        runs_better(log, rival, prompt, over_none)) {
      leader = std::move(rival);
      best = time;
    }
  }
  return best;
}

inline Indices find_dead_times(const Log& log, const RunControl& control) {
  Indices times(log.inputs());
  // A second round sees each input without the noise that the others' wrong dead times made.
  for (std::size_t turn = 0; turn < 2 * log.inputs() - 1 && control.proceed(); ++turn) {
    times[turn % log.inputs()] = best_dead_time(log, times, turn % log.inputs(), control);
  }
  return times;
}

inline DeadTimes dead_times_of(const Log& log, const DynamicsOptions& options,
                               const RunControl& control) {
  DeadTimes all(log.outputs(), options.dead_times);
  run_jobs(log.outputs(), thread_count(options.threads), [&](std::size_t k) {
    if (!options.dead_times.empty()) {
      all[k].resize(log.inputs(), options.dead_times.front());
    } else if (log.inputs() > 0) {
      all[k] = find_dead_times(excerpt(log, k, tuning::dead_time_rows), control);
    }
  });
  return all;
}

}  // namespace bpnn::detail
