#pragma once

#include <bpnn/dynamics/identify/blocks.hpp>
#include <bpnn/fit/uncertainty/scores.hpp>

namespace bpnn::detail {

/// The gain of a state's corrections, and how the state then predicts one step ahead.
struct Observer {
  double gain;
  OutOfFold one_step;
};

/// The noisier the measurements, the lower is the best gain. It is never zero, so that a state
/// follows a disturbance that the log did not hold.
inline Observer best_observer(const Blocks& blocks, const FoldNetworks& networks) {
  Observer best{1, blocks.held_out(networks, whole_record, 1)};
  for (const double gain : {0.7, 0.4, 0.2, 0.1, 0.03}) {
    if (OutOfFold one_step = blocks.held_out(networks, whole_record, gain);
        one_step.error() < best.one_step.error()) {
      best = {gain, std::move(one_step)};
    }
  }
  return best;
}

/// Measures the held-out errors at each number of steps after the last measurement, and calibrates
/// intervals by them.
class RunCalibration {
 public:
  RunCalibration(const Blocks& blocks, const FoldNetworks& networks, double gain)
      : log_(blocks.log()), errors_(log_.outputs()) {
    // Runs that are closer would err alike.
    const std::size_t spacing = std::max<std::size_t>(1, log_.rows() / 500);
    for (std::size_t fold = 0; fold < networks.size(); ++fold) {
      std::vector<bool> is_held_out(log_.rows());
      for (const std::size_t r : blocks.rows_of(fold)) {
        is_held_out[r] = true;
      }
      blocks.run(networks[fold], whole_record, gain,
                 [&](std::size_t r, auto /*predictions*/, const Trajectories& state) {
                   if (r % spacing == 0) {
                     run_ahead(state, r + 1, is_held_out, fold);
                   }
                 });
    }
    const OutOfFold free_run = blocks.held_out(networks, whole_record);
    effective_rows_ = free_run.effective_rows({});
    for (std::size_t fold = 0, i = 0; fold < networks.size(); ++fold) {
      for (; i < free_run.start_of(fold + 1); ++i) {
        for (std::size_t k = 0; k < log_.outputs(); ++k) {
          add(k, {tuning::interval_steps, fold, free_run.predicted(i, k) - free_run.actual(i, k)});
        }
      }
    }
  }

  /// Of the free run.
  double effective_rows() const { return effective_rows_; }

  /// In raw units.
  std::vector<RunErrors> errors() const {
    std::vector<RunErrors> all;
    for (std::size_t k = 0; k < log_.outputs(); ++k) {
      std::vector<double> sizes = sizes_of(k, no_fold);
      all.push_back({sizes, stored_scores(scores_of(k, sizes, no_fold), degrees())});
      multiply_all(all.back().sizes, log_.parts.scaling.scale[log_.inputs() + k]);
    }
    return all;
  }

  /// Of each fold's errors by the 95% intervals that the other folds give.
  double coverage(std::size_t folds) const {
    Moments inside;
    for (std::size_t at = 0; at < folds * log_.outputs(); ++at) {
      const std::size_t fold = at % folds;
      const std::size_t k = at / folds;
      const std::vector<double> sizes = sizes_of(k, fold);
      const double score = calibrated_score(scores_of(k, sizes, fold), degrees(), 0.95);
      for (const Error& error : errors_[k]) {
        inside.add(std::abs(error.value) > score * sizes[error.step] ? 0 : 1,
                   error.fold == fold ? 1 : 0);
      }
    }
    return inside.mean();
  }

 private:
  static constexpr std::size_t no_fold = SIZE_MAX;

  struct Error {
    std::size_t step;  // 0 for the first after a measurement
    std::size_t fold;
    double value;
  };

  double degrees() const { return std::max(effective_rows_, 2.0) - 1; }

  void add(std::size_t k, const Error& error) {
    if (!std::isnan(error.value)) {
      errors_[k].push_back(error);
    }
  }

  void run_ahead(const Trajectories& state, std::size_t first, const std::vector<bool>& is_held_out,
                 std::size_t fold) {
    std::size_t end =
        std::min(first + tuning::interval_steps, *std::ranges::lower_bound(log_.starts, first));
    while (end > first && !is_held_out[end - 1]) {
      --end;
    }
    if (end == first) {
      return;
    }
    Trajectories run = state;
    for (std::size_t r = first; r < end; ++r) {
      const std::span<const double> predictions = run.step(log_.row(r));
      for (std::size_t k = 0; k < log_.outputs() && is_held_out[r]; ++k) {
        add(k, {r - first, fold, predictions[k] - log_.output(r, k)});
      }
    }
  }

  /// The RMSE at each step, which is made never to fall. A step with no errors has the next one's.
  std::vector<double> sizes_of(std::size_t k, std::size_t left_out) const {
    std::vector<Moments> moments(tuning::interval_steps + 1);
    for (const Error& error : errors_[k]) {
      moments[error.step].add(error.value, error.fold == left_out ? 0 : 1);
    }
    std::vector<double> sizes(moments.size() + 1);
    for (std::size_t step = moments.size(); step-- > 0;) {
      sizes[step] = moments[step].total() > 0 ? moments[step].root_mean_square() : sizes[step + 1];
    }
    sizes.pop_back();
    std::partial_sum(sizes.begin(), sizes.end(), sizes.begin(), std::ranges::max);
    return sizes;
  }

  WeightedQuantiles scores_of(std::size_t k, const std::vector<double>& sizes,
                              std::size_t left_out) const {
    constexpr std::size_t enough = 10'000;
    const std::size_t spacing = errors_[k].size() / enough * 2 + 1;
    std::vector<double> scores;
    for (std::size_t i = 0; i < errors_[k].size(); i += spacing) {
      if (const Error& error = errors_[k][i]; error.fold != left_out) {
        scores.push_back(std::abs(error.value) / sizes[error.step]);
      }
    }
    return {scores, std::vector(scores.size(), 1.0)};
  }

  const Log& log_;
  std::vector<std::vector<Error>> errors_;  // for each output
  double effective_rows_ = 0;
};

}  // namespace bpnn::detail
