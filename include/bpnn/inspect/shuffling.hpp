#pragma once

#include <bpnn/core/random.hpp>
#include <bpnn/core/threads.hpp>
#include <bpnn/inspect/importance.hpp>
#include <bpnn/inspect/measure.hpp>
#include <bpnn/model/bounds.hpp>
#include <bpnn/model/ensemble.hpp>
#include <bpnn/model/group_offsets.hpp>

namespace bpnn::detail {

/// Shuffles one column at a time, among rows that each go to networks which did not train on them.
class Shuffling {
 public:
  /// The `bounds` and `offsets` are those of a model.
  explicit Shuffling(const DatasetView& data, std::vector<Bounds> bounds = {},
                     GroupOffsets offsets = {})
      : data_(data),
        outputs_(std::ranges::max(data.fitted) + 1),
        bounds_(std::move(bounds)),
        offsets_(std::move(offsets)) {
    bounds_.resize(outputs_);
  }

  /// The `members` must outlive this. Each of the `rows` counts by its entry in `weights`.
  void add(std::span<const Member> members, std::span<const std::size_t> rows,
           std::span<const double> weights) {
    ensembles_.emplace_back(members, data_.inputs, outputs_);
    rows_.insert(rows_.end(), rows.begin(), rows.end());
    weights_.insert(weights_.end(), weights.begin(), weights.end());
    ends_.push_back(rows_.size());
  }

  struct Result {
    Importance importance;
    /// For each column and `fitted` output, the root mean square change in the prediction, or in
    /// its logarithm for the `log_outputs`.
    std::vector<std::vector<double>> changes;
  };

  /// `proceed` hears the share that is done. If it ever returns false, there is no result.
  std::optional<Result> run(
      std::size_t repeats, std::size_t threads, const Indices& log_outputs = {},
      const std::function<bool(double)>& proceed = [](double) { return true; }) const {
    const std::size_t width = data_.fitted.size();
    const std::vector<double> x = gathered(data_.x, data_.inputs, rows_);
    const std::vector<double> y = gathered(data_.y, data_.targets, rows_);
    const DatasetView sample{data_.schema,  x.data(), y.data(), rows_.size(), data_.inputs,
                             data_.targets, weights_, {},       {},           data_.fitted};
    const std::vector<double> before = predict(x);
    const double error_before = error(sample, before);
    const auto columns = data_.columns();
    std::vector<Importance::Entry> entries(columns.size());
    Result result{{data_.has_classes() ? "log loss"
                   : width == 1        ? "RMSE"
                                       : "relative RMSE"},
                  std::vector<std::vector<double>>(columns.size())};
    run_jobs(columns.size(), threads, [&](std::size_t c) {
      if (!proceed(static_cast<double>(c) / static_cast<double>(columns.size()))) {
        return;
      }
      Random random(0, c);
      Indices donors(rows_.size());
      std::vector<double> shuffled = x;
      Moments increase;
      std::vector<Moments> changes(width);
      for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
        random.permutation(donors);
        for (std::size_t i = 0; i < donors.size(); ++i) {
          std::copy_n(&x[donors[i] * data_.inputs + columns[c].first], columns[c].count(),
                      &shuffled[i * data_.inputs + columns[c].first]);
        }
        const std::vector<double> after = predict(shuffled);
        increase.add(error(sample, after) - error_before);
        for (std::size_t i = 0; i < after.size(); ++i) {
          const bool relative = std::ranges::count(log_outputs, data_.fitted[i % width]) > 0;
          changes[i % width].add(relative ? std::log(after[i] / before[i]) : after[i] - before[i],
                                 weights_[i / width]);
        }
      }
      const auto count = static_cast<double>(repeats);
      entries[c] = {data_.column_name(c), c, increase.mean(),
                    increase.deviation() * std::sqrt(count / (count - 1))};
      for (const Moments& change : changes) {
        result.changes[c].push_back(change.root_mean_square());
      }
    });
    if (std::ranges::any_of(result.changes, [](const auto& change) { return change.empty(); })) {
      return std::nullopt;
    }
    std::vector<double> keys(entries.size());
    std::ranges::transform(entries, keys.begin(),
                           [](const auto& entry) { return -entry.increase; });
    for (const std::size_t c : ranking(keys)) {
      result.importance.columns.push_back(entries[c]);
    }
    return result;
  }

 private:
  std::vector<double> predict(const std::vector<double>& x) const {
    std::vector<double> all(rows_.size() * outputs_);
    for (std::size_t e = 0, first = 0; e < ensembles_.size(); first = ends_[e++]) {
      ensembles_[e].predict(x.data() + first * data_.inputs, ends_[e] - first,
                            all.data() + first * outputs_);
    }
    std::vector<double> fitted;
    for (std::size_t at = 0; at < all.size(); at += outputs_) {
      offsets_.apply(offsets_.of(&x[at / outputs_ * data_.inputs]), &all[at]);
      for (const std::size_t output : data_.fitted) {
        fitted.push_back(bounds_[output].limit(all[at + output]));
      }
    }
    return fitted;
  }

  static double error(const DatasetView& sample, const std::vector<double>& predictions) {
    const Evaluation evaluation =
        quick_evaluation_of(sample, first_indices(sample.rows), predictions);
    if (evaluation.classes) {
      return evaluation.classes->log_loss;
    }
    Moments relative;
    for (const TargetErrors& target : evaluation.targets) {
      relative.add(std::sqrt(1 - target.r_squared));
    }
    return evaluation.targets.size() == 1 ? evaluation.targets[0].rmse : relative.mean();
  }

  const DatasetView& data_;
  std::size_t outputs_;
  std::vector<Bounds> bounds_;
  GroupOffsets offsets_;
  std::vector<Ensemble> ensembles_;
  Indices rows_;
  std::vector<double> weights_;
  Indices ends_;  // of each ensemble's rows
};

}  // namespace bpnn::detail
