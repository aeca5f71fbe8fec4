#pragma once

#include <bpnn/core/sampling.hpp>
#include <bpnn/data/folds.hpp>
#include <bpnn/fit/task/task.hpp>
#include <bpnn/inspect/measure.hpp>
#include <bpnn/model/bounds.hpp>

namespace bpnn::detail {

/// Held-out evidence: the rows of the first folds, each with its weight, its cluster, and what was
/// predicted for its `fitted` outputs by networks that saw none of that cluster. Every error,
/// comparison and sample comes from here, and so counts only what is independent.
class OutOfFold {
 public:
  /// With no fold yet. The `folds` must outlive it.
  OutOfFold(DatasetView data, const Folds& folds) : data_(std::move(data)), folds_(&folds) {}

  /// With predictions of zero for this many folds.
  OutOfFold(DatasetView data, const Folds& folds, std::size_t count)
      : OutOfFold(std::move(data), folds) {
    resize(count);
  }

  void add_fold(const std::vector<double>& predictions) {
    ++count_;
    predictions_.insert(predictions_.end(), predictions.begin(), predictions.end());
  }

  /// The same evidence for only this many folds, so that it can be compared with another's.
  OutOfFold first(std::size_t count) const {
    OutOfFold part = *this;
    part.resize(std::min(count, count_));
    return part;
  }

  /// Keeps each prediction within its output's bounds, of which there may be none.
  void limit(const std::vector<Bounds>& bounds) {
    for (std::size_t at = 0; at < predictions_.size() && !bounds.empty(); ++at) {
      predictions_[at] = bounds[data_.fitted[at % width()]].limit(predictions_[at]);
    }
  }

  const DatasetView& data() const { return data_; }
  std::size_t folds() const { return count_; }
  std::span<const std::size_t> rows() const { return folds_->rows_in(0, count_); }
  std::size_t size() const { return rows().size(); }
  std::size_t width() const { return data_.fitted.size(); }
  /// The position among the rows at which a fold begins.
  std::size_t start_of(std::size_t fold) const { return folds_->rows_in(0, fold).size(); }

  // In these, `i` is a position among the rows, and `k` among the fitted outputs.
  double weight(std::size_t i) const { return data_.weight(rows()[i]); }
  std::size_t cluster(std::size_t i) const { return folds_->clusters().of_rows()[rows()[i]]; }
  double actual(std::size_t i, std::size_t k) const {
    return data_.target(rows()[i], data_.fitted[k]);
  }
  const double& predicted(std::size_t i, std::size_t k) const {
    return predictions_[i * width() + k];
  }
  double& predicted(std::size_t i, std::size_t k) { return predictions_[i * width() + k]; }
  const std::vector<double>& predictions() const { return predictions_; }
  std::vector<double>& predictions() { return predictions_; }

  Evaluation evaluation() const { return evaluation_of(data_, rows(), predictions_); }
  /// The RMSE over all targets, or the share of wrong labels.
  double error() const { return overall_error(data_, rows(), predictions_); }

  /// For each output, the size against which the `task` measures its residuals.
  std::vector<double> units(const Task& task) const {
    std::vector<double> all;
    for (const std::size_t output : data_.fitted) {
      const double scale = task.link(data_, rows(), output).scale;
      all.push_back(scale > 0 && !task.is_log(output) ? scale : 1);
    }
    return all;
  }

  /// (rows, outputs), in the `units`. Zero where the target is missing.
  std::vector<double> residuals(const Task& task) const {
    const std::vector<double> unit = units(task);
    std::vector<double> all(predictions_.size());
    for (std::size_t i = 0, at = 0; i < size(); ++i) {
      for (std::size_t k = 0; k < width(); ++k, ++at) {
        const double residual =
            task.residual(data_.fitted[k], predictions_[at], actual(i, k)) / unit[k];
        // One wild extrapolation must not overflow the sums.
        all[at] = std::isnan(residual) ? 0 : std::clamp(residual, -1e30, 1e30);
      }
    }
    return all;
  }

  /// Each row's sum of squared residuals.
  std::vector<double> losses(const Task& task) const {
    const std::vector<double> all = residuals(task);
    std::vector<double> squares(size());
    for (std::size_t at = 0; at < all.size(); ++at) {
      squares[at / width()] += all[at] * all[at];
    }
    return squares;
  }

  /// The weighted moments of one value for each row.
  Moments moments(const std::vector<double>& values) const {
    Moments result;
    for (std::size_t i = 0; i < size(); ++i) {
      result.add(values[i], weight(i));
    }
    return result;
  }

  /// How many equally heavy clusters the rows amount to.
  double effective_clusters() const {
    return effective_count(cluster_sums(std::vector(size(), 1.0)));
  }

  /// How many independent rows of equal weight would say as much. Rows of a cluster count for less
  /// as far as their residuals agree (the design effect; Kish, 1965).
  double effective_rows(const Task& task) const {
    const double rows_by_weight = effective_count(data_.weights_of(rows()));
    if (folds_->clusters().count() == folds_->shuffled_rows().size()) {
      return rows_by_weight;
    }
    const std::vector<double> all = residuals(task);
    Moments apart;
    Moments together;
    std::vector<double> own(size());
    for (std::size_t k = 0; k < width(); ++k) {
      for (std::size_t i = 0; i < size(); ++i) {
        apart.add(weight(i) * (own[i] = all[i * width() + k]));
      }
      for (const double sum : cluster_sums(own)) {
        together.add(sum);
      }
    }
    const double design_effect =
        std::pow(together.root_mean_square() / apart.root_mean_square(), 2) * together.total() /
        apart.total();
    return std::max(rows_by_weight / std::fmax(design_effect, 1),
                    std::min(effective_clusters(), rows_by_weight));
  }

  struct Difference {
    double mean;
    double standard_error;  // between the clusters
  };

  /// By how much the `losses` exceed the `others` on these rows.
  Difference difference(std::vector<double> losses, const std::vector<double>& others) const {
    for (std::size_t i = 0; i < size(); ++i) {
      losses[i] -= others[i];
    }
    const Moments all = moments(losses);
    for (double& loss : losses) {
      loss = std::isnan(loss) ? 0 : loss - all.mean();
    }
    Moments sums;
    for (const double sum : cluster_sums(losses)) {
      sums.add(sum / all.total());
    }
    const double clusters = effective_clusters();
    return {all.mean(), clusters > 1 ? sums.root_mean_square() *
                                           std::sqrt(sums.total() * clusters / (clusters - 1))
                                     : std::numeric_limits<double>::infinity()};
  }

  /// How clearly they do, as a standard normal value. It is a paired t test.
  double excess(const std::vector<double>& losses, const std::vector<double>& others) const {
    const auto [mean, standard_error] = difference(losses, others);
    return std::abs(mean / standard_error) > 0
               ? normal_from_student(mean / standard_error, effective_clusters() - 1)
               : 0;
  }

  /// About `count` of the rows, from all the folds alike, and the heavy ones for sure.
  Sample sample(std::size_t count) const {
    const std::vector<double> weights = data_.weights_of(rows());
    return take_sample(weights, weights, count);
  }

 private:
  void resize(std::size_t count) {
    count_ = count;
    predictions_.resize(size() * width());
  }

  /// For each cluster, the sum of one value for each row, times the rows' weights.
  std::vector<double> cluster_sums(const std::vector<double>& values) const {
    const Indices ranks = cluster_ranks(folds_->clusters().of_rows(), rows());
    std::vector<double> sums(std::ranges::max(ranks) + 1);
    for (std::size_t i = 0; i < size(); ++i) {
      sums[ranks[i]] += weight(i) * values[i];
    }
    return sums;
  }

  DatasetView data_;
  const Folds* folds_;
  std::size_t count_ = 0;
  std::vector<double> predictions_;  // (rows, fitted outputs)
};

}  // namespace bpnn::detail
