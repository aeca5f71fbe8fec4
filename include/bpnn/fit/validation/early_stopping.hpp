#pragma once

#include <array>
#include <bpnn/core/sampling.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/fit/validation/candidate.hpp>

namespace bpnn::detail {

/// Finds the checkpoint that does best on the held-out rows. Its predictions for those rows would
/// look better than they are, so each part of the rows is predicted by the checkpoint that was best
/// on the other parts. That takes two clusters or more.
class BestCheckpoint {
 public:
  /// A later checkpoint replaces an earlier one unless its loss is higher by the share `tolerance`.
  /// Averaging networks removes part of their overfitting, so each may train a little past its
  /// best.
  explicit BestCheckpoint(const Split& split, double tolerance = 0)
      : split_(split),
        tolerance_(tolerance),
        parts_(cluster_ranks(split.clusters, split.held_out)),
        predictions_(split.held_out.size() * split.data.fitted.size()) {
    best_without_.fill(best_);
    for (std::size_t& part : parts_) {
      part %= tuning::stopping_parts;
    }
    // A few heavy rows would stop training by their own noise, so none counts for more than a
    // share.
    weights_ = chances_of(split.data.weights_of(split.held_out),
                          std::min(tuning::least_stopping_rows, split.held_out.size() / 2 + 1));
  }

  /// Takes each held-out row's loss and outputs. Returns whether the checkpoint is the best so far.
  bool record(const std::vector<double>& losses, const std::vector<float>& outputs) {
    std::array<double, tuning::stopping_parts> of_part{};
    double total = 0;
    for (std::size_t i = 0; i < losses.size(); ++i) {
      of_part[parts_[i]] += weights_[i] * losses[i];
      total += weights_[i] * losses[i];
    }
    std::array<bool, tuning::stopping_parts> improved{};
    for (std::size_t p = 0; p < tuning::stopping_parts; ++p) {
      improved[p] = total - of_part[p] <= best_without_[p] + tolerance_ * best_without_[p];
      best_without_[p] = std::min(best_without_[p], total - of_part[p]);
    }
    const std::size_t width = split_.data.fitted.size();
    for (std::size_t i = 0; i < losses.size(); ++i) {
      if (improved[parts_[i]]) {
        std::copy_n(&outputs[i * width], width, &predictions_[i * width]);
      }
    }
    const bool is_best = total <= best_ + tolerance_ * best_;
    best_ = std::min(best_, total);
    return is_best;
  }

  const std::vector<double>& predictions() const { return predictions_; }

 private:
  const Split& split_;
  double tolerance_;
  Indices parts_;  // of each held-out row
  std::vector<double> weights_;
  std::vector<double> predictions_;
  double best_ = 1e300;
  std::array<double, tuning::stopping_parts> best_without_{};
};

}  // namespace bpnn::detail
