#pragma once

#include <bpnn/core/threads.hpp>
#include <bpnn/dynamics/identify/blocks.hpp>
#include <bpnn/dynamics/identify/training.hpp>
#include <bpnn/dynamics/options.hpp>
#include <numbers>

// A slow disturbance, such as a sensor's drift, takes another course in a new run. The held-out
// blocks hide most of that, since the networks learn its course from the rows on both sides. Half
// of the log has rows on only one side. A log that is too short for its system hides errors alike.
namespace bpnn::detail {

/// For each output, the mean error on the `hidden` rows of the network that runs best there. Rows
/// beyond the range of the `seen` ones count as right, since a network errs there without a drift.
inline std::vector<double> level_shifts(const Blocks& blocks,
                                        const std::vector<DynamicNetwork>& networks,
                                        std::span<const std::size_t> seen,
                                        std::span<const std::size_t> hidden) {
  const Log& log = blocks.log();
  const std::vector<Bounds> ranges = log.input_ranges(seen);
  const auto is_within = [&](std::size_t r) {
    return std::equal(ranges.begin(), ranges.end(), log.row(r),
                      [](const Bounds& range, double input) { return !range.excludes(input); });
  };
  std::vector<Moments> least(log.outputs());
  for (const DynamicNetwork& network : networks) {
    const std::vector<double> run = blocks.predict({network}, hidden, whole_record);
    for (std::size_t k = 0; k < log.outputs(); ++k) {
      Moments errors;
      for (std::size_t i = 0; i < hidden.size(); ++i) {
        errors.add(is_within(hidden[i]) * (run[i * log.outputs() + k] - log.output(hidden[i], k)));
      }
      if (least[k].total() == 0 || errors.root_mean_square() < least[k].root_mean_square()) {
        least[k] = errors;
      }
    }
  }
  std::vector<double> shifts(least.size());
  std::ranges::transform(least, shifts.begin(), &Moments::mean);
  return shifts;
}

/// For each output, the root mean square of the two shifts of level between a half of the log and
/// networks that were trained on the other half. They are 0 if time runs out.
inline std::vector<double> shifts_between_halves(const Blocks& blocks,
                                                 const std::vector<LaggedValue>& values,
                                                 const DynamicsOptions& options,
                                                 const RunControl& control) {
  std::vector<double> both(blocks.log().outputs());
  if (control.was_cut_short()) {
    return both;
  }
  Indices rows = blocks.folds().shuffled_rows();
  std::ranges::sort(rows);
  const std::array halves{std::span(rows).first(rows.size() / 2),
                          std::span(rows).subspan(rows.size() / 2)};
  std::array<std::vector<double>, 2> shifts;
  run_jobs(2, thread_count(options.threads), [&](std::size_t h) {
    const std::vector<DynamicNetwork> networks = train_networks(
        blocks.log().without(halves[h]), values, whole_record, options.seed, control.part(0.5));
    shifts[h] = level_shifts(blocks, networks, halves[1 - h], halves[h]);
  });
  if (!control.was_cut_short()) {  // or they would show the faults of unfinished networks
    std::ranges::transform(shifts[0], shifts[1], both.begin(), [](double first, double second) {
      return std::hypot(first, second) / std::numbers::sqrt2;
    });
  }
  return both;
}

/// The share of an output's squared error that is in its means over each eighth of the log, beyond
/// what chance may put there.
inline double slow_share(const OutOfFold& free_run, std::size_t output, double rmse) {
  std::array<Moments, 8> parts;
  for (std::size_t i = 0; i < free_run.size(); ++i) {
    const double error = free_run.predicted(i, output) - free_run.actual(i, output);
    parts.at(free_run.rows()[i] * parts.size() / free_run.data().rows).add(error);
  }
  Moments means;
  for (const Moments& part : parts) {
    means.add(part.mean(), part.total());
  }
  // Independent errors put 8 / rows there on average, and seldom twice that.
  const double chance = 2.0 * parts.size() / means.total();
  return rmse > 0 ? std::max(0.0, std::pow(means.root_mean_square() / rmse, 2) - chance) : 0;
}

/// For each output, the RMSE that a drift would give a new run, or 0 if that is not clearly above
/// the `free_run`'s. It follows from the shift between the halves, within bounds that the slow
/// share sets.
inline std::vector<double> drift_errors(const Blocks& blocks, const OutOfFold& free_run,
                                        const std::vector<LaggedValue>& values,
                                        const DynamicsOptions& options, const RunControl& control) {
  const std::vector<TargetErrors> held_out = free_run.evaluation().targets;
  std::vector<double> drifts(held_out.size());
  std::vector<double> shifts;
  for (std::size_t k = 0; k < drifts.size(); ++k) {
    const double rmse = held_out[k].rmse;
    const double slow = slow_share(free_run, k, rmse) * rmse;
    const double clear = tuning::clear_drift * rmse;
    if (tuning::most_drift * slow > clear) {
      if (shifts.empty()) {
        shifts = shifts_between_halves(blocks, values, options, control);
      }
      const double drift = std::clamp(tuning::drift_over_shift * shifts[k],
                                      tuning::least_drift * slow, tuning::most_drift * slow);
      drifts[k] = drift > clear ? drift : 0;
    }
  }
  return drifts;
}

}  // namespace bpnn::detail
