#pragma once

#include <bpnn/dynamics/identify/simulation_error.hpp>
#include <bpnn/dynamics/identify/tuning.hpp>
#include <bpnn/fit/validation/out_of_fold.hpp>

namespace bpnn::detail {

/// The networks that did not see the outputs of each fold.
using FoldNetworks = std::vector<std::vector<DynamicNetwork>>;

/// Cuts a log into blocks of time, and gives these to folds. Every fold's networks run through the
/// whole log, and are judged on its blocks.
class Blocks {
 public:
  static constexpr std::size_t least_rows = 3 * tuning::dynamic_folds;

  /// The first `start` rows of each record are in no block.
  Blocks(const Log& log, std::size_t start, std::uint64_t seed)
      : log_(log),
        filled_(log.filled(start)),
        start_(start),
        weights_(log.rows()),
        blocks_(log.rows()) {
    Indices measured;
    for (std::size_t n = 0; n < log.records(); ++n) {
      for (std::size_t r = log.starts[n]; r < log.starts[n + 1]; ++r) {
        outputs_.insert(outputs_.end(), log.row(r) + log.inputs(), log.row(r) + log.width());
        if (r >= log.starts[n] + start && log.is_measured(r)) {
          measured.push_back(r);
        }
      }
    }
    if (measured.size() < least_rows) {
      reject("Y: expected at least ", least_rows, " rows with a measurement after the first ",
             start, " of each record, got ", measured.size());
    }

    const std::size_t count =
        tuning::dynamic_folds * (measured.size() < tuning::rows_for_more_blocks ? 1 : 3);
    for (std::size_t i = 0; i < measured.size(); ++i) {
      weights_[measured[i]] = 1;
      blocks_[measured[i]] = i * count / measured.size();
    }
    folds_.emplace(view(), seed, false, tuning::dynamic_folds);
    for (std::size_t k = 0; k < log.outputs(); ++k) {
      check_spread(k);
    }
  }
  Blocks(const Blocks&) = delete;
  Blocks& operator=(const Blocks&) = delete;

  const Log& log() const { return log_; }
  const Folds& folds() const { return *folds_; }
  std::span<const std::size_t> rows_of(std::size_t fold) const {
    return folds().rows_in(fold, fold + 1);
  }

  /// Runs the networks through the log, and calls `visit(row, predictions, trajectories)` for each
  /// row, after its measurements have corrected the run with this `gain`.
  template <class Visit>
  void run(const std::vector<DynamicNetwork>& networks, std::size_t horizon, double gain,
           Visit visit) const {
    Trajectories trajectories(log_.with(networks));
    // What runs start from. In a gap, the last measurement moves as the predictions do.
    Log known = filled_;
    std::vector<double> offsets(log_.outputs());
    for (std::size_t n = 0; n < log_.records(); ++n) {
      const std::size_t first = log_.starts[n];
      for (std::size_t r = first + start_; r < log_.starts[n + 1]; ++r) {
        if ((r - first - start_) % horizon == 0) {
          trajectories.start({known.row(first), (r - first) * log_.width()});
          std::ranges::fill(offsets, 0.0);
        }
        const std::span<const double> predictions = trajectories.step(log_.row(r));
        for (std::size_t k = 0; k < log_.outputs(); ++k) {
          if (std::isnan(log_.output(r, k))) {
            known.row(r)[log_.inputs() + k] = predictions[k] + offsets[k];
          } else {
            offsets[k] = log_.output(r, k) - predictions[k];
          }
        }
        trajectories.correct(log_.row(r) + log_.inputs(), gain);
        visit(r, predictions, std::as_const(trajectories));
      }
    }
  }

  /// What the networks predict for these `rows`.
  std::vector<double> predict(const std::vector<DynamicNetwork>& networks,
                              std::span<const std::size_t> rows, std::size_t horizon,
                              double gain = 0) const {
    std::vector<double> all(outputs_.size());
    run(networks, horizon, gain,
        [&](std::size_t r, auto predictions, const auto& /*trajectories*/) {
          std::ranges::copy(predictions, &all[r * log_.outputs()]);
        });
    return gathered(all.data(), log_.outputs(), rows);
  }

  OutOfFold no_evidence() const { return {view(), folds()}; }

  OutOfFold held_out(const FoldNetworks& networks, std::size_t horizon, double gain = 0) const {
    OutOfFold evidence = no_evidence();
    for (std::size_t fold = 0; fold < networks.size(); ++fold) {
      evidence.add_fold(predict(networks[fold], rows_of(fold), horizon, gain));
    }
    return evidence;
  }

 private:
  /// An output needs measurements to train on, whichever fold is held out.
  void check_spread(std::size_t output) const {
    std::size_t measured_folds = 0;
    for (std::size_t fold = 0; fold < folds().count(); ++fold) {
      measured_folds +=
          std::ranges::all_of(rows_of(fold),
                              [&](std::size_t r) { return std::isnan(log_.output(r, output)); })
              ? 0
              : 1;
    }
    if (measured_folds < 2) {
      reject("Y: output ", output,
             " is measured in too little of the log to be both learned and checked; leave it out");
    }
  }

  DatasetView view() const {
    return {&schema_, outputs_.data(), outputs_.data(), log_.rows(),
            0,        log_.outputs(),  weights_,        blocks_};
  }

  const Log& log_;
  Log filled_;
  std::size_t start_;
  Schema schema_;
  std::vector<double> outputs_;
  std::vector<double> weights_;  // 1 for the rows that are in a block
  Indices blocks_;
  std::optional<Folds> folds_;
};

}  // namespace bpnn::detail
