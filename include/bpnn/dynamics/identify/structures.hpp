#pragma once

#include <bpnn/dynamics/identify/lags.hpp>

// Which lags `fit_dynamics` tries: those that the options allow and the log can afford.
namespace bpnn::detail {

/// The values that some candidates share.
struct Structure {
  LagCounts counts;
  std::vector<LaggedValue> values;

  std::size_t longest_lag() const { return DynamicNetwork{values}.lags(); }
};

inline std::size_t weights_for(const Log& log, std::size_t values) {
  return dynamic_parameters(values, units_for(log.outputs()), log.outputs());
}

inline void check_weights(const Log& log, std::size_t values) {
  if (weights_for(log, values) > LevenbergMarquardt::max_weights) {
    reject("U and Y: these inputs, outputs and lags need ", weights_for(log, values),
           " weights, and the limit is ", LevenbergMarquardt::max_weights,
           "; model parts of the system by themselves");
  }
}

inline void check_options(const Log& log, const DynamicsOptions& options) {
  require_non_negative("time_budget", options.time_budget);
  const Indices& times = options.dead_times;
  if (times.size() > 1 && times.size() != log.inputs()) {
    reject("dead_times: expected one for all inputs, or one for each of the ", log.inputs(),
           ", got ", times.size());
  }
  constexpr std::size_t half = max_lag / 2;
  require_count("input_lags", options.input_lags.value_or(1), half);
  if (std::max(options.output_lags.value_or(0), times.empty() ? 0 : std::ranges::max(times)) >
      half) {
    reject("output_lags and dead_times: expected at most ", half);
  }
  if (options.output_lags == 0 && log.inputs() == 0) {
    reject("output_lags: expected at least 1, since there are no inputs");
  }
  check_weights(log, log.inputs() * options.input_lags.value_or(2) +
                         log.outputs() * options.output_lags.value_or(1));
}

/// The first, and those that are small enough and leave most of the rows to train on.
inline std::vector<Structure> list_structures(const Log& log, const DeadTimes& dead_times,
                                              const DynamicsOptions& options) {
  std::vector<LagCounts> all(tuning::usual_lags.begin(), tuning::usual_lags.end());
  if (log.inputs() > 0 && !options.output_lags && !options.input_lags) {
    all.push_back(tuning::input_only_lags);
  }
  const std::size_t spare_lags = std::max<std::size_t>(2, log.affordable_lag(0.1));
  std::vector<Structure> structures;
  for (LagCounts counts : all) {
    counts = {options.output_lags.value_or(counts.outputs),
              options.input_lags.value_or(counts.inputs),
              !options.dead_times.empty() || options.input_lags ? 0 : counts.early};
    Structure structure{counts, lagged_values(log, dead_times, counts)};
    if (structures.empty() ||
        (structure.values != structures.back().values &&
         weights_for(log, structure.values.size()) <= tuning::most_dynamic_weights &&
         structure.longest_lag() <= structures.front().longest_lag() + spare_lags)) {
      structures.push_back(std::move(structure));
    }
  }
  check_weights(log, structures.front().values.size());
  return structures;
}

/// Enough for every structure that feeds back. One that does not soon forgets a wrong start.
inline std::size_t start_rows(const std::vector<Structure>& structures) {
  std::size_t rows = structures.front().longest_lag();
  for (const Structure& structure : structures) {
    rows = std::max(rows, structure.counts.outputs > 0 ? structure.longest_lag() : 0);
  }
  return rows;
}

}  // namespace bpnn::detail
