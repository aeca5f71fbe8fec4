#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// The constants of `fit_dynamics` that were chosen by experiment, each with its reason. Judge a
// change on the records of docs/benchmarks.md, and on more than one seed.
namespace bpnn::detail {

/// As a horizon, it means that a run is never started afresh within a record.
inline constexpr std::size_t whole_record = SIZE_MAX;

/// How much of the past a candidate reads.
struct LagCounts {
  std::size_t outputs;
  std::size_t inputs;
  /// Of the inputs' values, those before the dead time, since slow poles make it seem longer.
  std::size_t early;
};

/// Some iterations of training. One on the `whole_record` ends in a candidate.
struct TrainingStage {
  std::size_t horizon;
  double penalty;  // on the units' weights, in mean squared residuals
  std::size_t iterations;
};

namespace tuning {

/// From the first order to the fourth. The last has inputs enough to see behind a backlash.
inline constexpr std::array<LagCounts, 4> usual_lags{{{1, 2, 0}, {2, 3, 1}, {3, 4, 1}, {4, 14, 2}}};
/// An output that hides the state, as a size hides a sign, is better told from the inputs alone.
inline constexpr LagCounts input_only_lags{0, 24, 2};
/// That is tried if the others leave more than this share of the variance.
inline constexpr double unexplained_share = 0.1;

/// In steps. A longer one must be given.
inline constexpr std::size_t longest_dead_time = 64;
/// The search for dead times reads so many rows.
inline constexpr std::size_t dead_time_rows = 2000;
/// It compares runs of so many steps. In a long one, an output that drifts outweighs the response.
inline constexpr std::size_t dead_time_horizon = 16;

/// Of tanh, for one output. A second and a third each add half as many. More gained nothing.
inline constexpr std::size_t dynamic_units = 8;
/// Levenberg-Marquardt's time grows with their square, so only the first lags may have more.
inline constexpr std::size_t most_dynamic_weights = 300;
/// A strong penalty comes first, since it finds the simplest function, which short records need.
inline constexpr auto stages_with_inputs = std::to_array<TrainingStage>({{64, 1000, 15},
                                                                         {whole_record, 1000, 15},
                                                                         {whole_record, 100, 20},
                                                                         {16, 3, 15},
                                                                         {64, 3, 10},
                                                                         {whole_record, 3, 20},
                                                                         {whole_record, 0.1, 40}});
/// With no inputs, a linear start only dies away, so the units must learn from single steps.
inline constexpr auto stages_without_inputs =
    std::to_array<TrainingStage>({{1, 1, 20},
                                  {4, 1, 15},
                                  {16, 1, 15},
                                  {64, 1, 15},
                                  {whole_record, 100, 15},
                                  {whole_record, 3, 20},
                                  {whole_record, 0.1, 20}});
/// An integrator sums its disturbances, so its error grows without end. On the whole record, the
/// networks would learn the one path that those took, and the held-out blocks lie on it too.
inline constexpr std::size_t integrator_horizon = 64;
/// On the linear weights. With more lags than the system has, it keeps the spare poles from
/// ringing.
inline constexpr double linear_penalty = 10;
/// A stage ends once ten iterations gain a smaller share.
inline constexpr double stage_tolerance = 0.01;

/// Each network then trains on seven eighths of the outputs.
inline constexpr std::size_t dynamic_folds = 8;
/// From here on each fold has three blocks, which show it more of the system's range.
inline constexpr std::size_t rows_for_more_blocks = 2400;
/// Lags whose error on the first folds is this many times the least are dropped.
inline constexpr double hopeless_error = 2;
/// The model holds the networks of up to this many candidates.
inline constexpr std::size_t kept_candidates = 4;
/// Times the least error. A short record cannot tell those within it apart.
inline constexpr double kept_error = 1.25;
/// Times the least error. Within it, a linear model is safer on larger inputs.
inline constexpr double linear_error = 1.02;

/// Under a drift, a new run errs by this many times the shift of level between the halves of the
/// log. A random walk gives 1.6, and a disturbance that returns gives less.
inline constexpr double drift_over_shift = 1.4;
/// A drift's error over the held-out one is at least this many times the slow share. More would
/// overstate the error of a slow system with no drift, where that share is about a third.
inline constexpr double least_drift = 3.5;
/// And at most this many. Half of a log can be too little to learn from, with no drift at all.
inline constexpr double most_drift = 10;
/// Times the held-out error. A smaller drift is within that error's own uncertainty.
inline constexpr double clear_drift = 1.3;
/// A drift's estimate has about two degrees of freedom, where Student's intervals are twice as
/// wide.
inline constexpr double drift_doubt = 2;

/// Errors are measured at each of so many steps after a measurement. Later ones are a free run's.
inline constexpr std::size_t interval_steps = 128;

}  // namespace tuning
}  // namespace bpnn::detail
