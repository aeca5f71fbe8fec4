#pragma once

#include <bpnn/core/shrinkage.hpp>
#include <bpnn/fit/uncertainty/calibration.hpp>

namespace bpnn::detail {

/// Learns a shrunken offset for each group from what the networks get wrong in it.
class OffsetFit {
 public:
  /// The first `groups` of the data's group column get offsets, on the scale of the `task`.
  OffsetFit(const DatasetView& data, const Task& task, std::size_t groups)
      : data_(data), task_(task), outputs_(data.outputs()) {
    blank_.table = {data.columns()[data.column_for(Column::Role::group).value_or(0)].first, 1,
                    outputs_, std::vector<double>(groups * outputs_)};
    blank_.normalises = task.is_classes();
    for (std::size_t k = 0; k < outputs_; ++k) {
      blank_.multiplies.push_back(task.is_classes() || task.is_log(k));
    }
    blank_.narrowing.assign(task.is_classes() ? 0 : outputs_, 1);
  }

  /// The held-out predictions, each with the offset that other rows of its group suggest.
  OutOfFold as_known_groups(const OutOfFold& held_out) const {
    const auto rows = held_out.rows();
    const std::vector<double> priors = prior_weights(held_out);
    OutOfFold known = held_out;
    for (std::size_t part = 0; part < tuning::statistics_parts; ++part) {
      const auto is_used = [&](std::size_t i) { return i % tuning::statistics_parts != part; };
      const GroupOffsets offsets = solve(rows, held_out.predictions(), priors, is_used);
      for (std::size_t i = part; i < rows.size(); i += tuning::statistics_parts) {
        offsets.apply(offsets.of(data_.row(rows[i])), &known.predicted(i, 0));
      }
    }
    return known;
  }

  /// The offsets of the finished networks, which have learned part of each group's level already.
  GroupOffsets offsets_for(const std::vector<Member>& members, const OutOfFold& held_out,
                           const Indices& shuffled_rows) const {
    constexpr std::size_t enough_rows = 50'000;
    const std::size_t most = std::max<std::size_t>(30, enough_rows / blank_.table.rows());
    Indices counts(blank_.table.rows());
    Indices rows;
    std::ranges::copy_if(shuffled_rows, std::back_inserter(rows), [&](std::size_t row) {
      const auto group = group_of(row);
      return group && ++counts[*group] <= most;
    });
    return solve(rows, predict_rows(members, data_, rows), prior_weights(held_out),
                 [](std::size_t) { return true; });
  }

 private:
  std::optional<std::size_t> group_of(std::size_t row) const {
    return blank_.table.row_of(data_.row(row)[blank_.table.input]);
  }

  /// For each output, the groups' sums of the offset that each row by itself calls for. For classes
  /// that is a step of Newton's method from the `offsets` so far.
  std::vector<CategorySums> sums(std::span<const std::size_t> rows,
                                 const std::vector<double>& predictions,
                                 const GroupOffsets& offsets,
                                 const std::function<bool(std::size_t)>& is_used) const {
    const std::vector<double> weights = data_.weights_of(rows);
    const double mean_weight =
        std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(rows.size());
    std::vector all(outputs_, CategorySums(blank_.table.rows()));
    std::vector<double> y(outputs_);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto group = is_used(i) ? group_of(rows[i]) : std::nullopt;
      if (!group) {
        continue;
      }
      const double* const own = &offsets.table.values[*group * outputs_];
      std::copy_n(&predictions[i * outputs_], outputs_, y.begin());
      offsets.apply(own, y.data());
      for (std::size_t k = 0; k < outputs_; ++k) {
        const double information = task_.is_classes() ? y[k] * (1 - y[k]) + 1e-3 : 1;
        // Raising one class lowers the others, which then take their own steps.
        const double share = task_.is_classes() ? 1 - 1 / static_cast<double>(outputs_) : 1;
        const double step =
            -share * task_.residual(k, y[k], data_.target(rows[i], k)) / information;
        if (std::isfinite(step)) {
          all[k].add(*group, own[k] + step, information * weights[i] / mean_weight);
        }
      }
    }
    return all;
  }

  std::vector<double> prior_weights(const OutOfFold& held_out) const {
    std::vector<double> priors;
    for (const CategorySums& one :
         sums(held_out.rows(), held_out.predictions(), blank_, [](std::size_t) { return true; })) {
      priors.push_back(one.prior_weight());
    }
    return priors;
  }

  GroupOffsets solve(std::span<const std::size_t> rows, const std::vector<double>& predictions,
                     const std::vector<double>& priors,
                     const std::function<bool(std::size_t)>& is_used) const {
    constexpr double largest_logit = 4;  // a longer step of Newton's method may not come back
    GroupOffsets offsets = blank_;
    for (int round = 0; round < (task_.is_classes() ? 3 : 1); ++round) {
      const std::vector<CategorySums> all = sums(rows, predictions, offsets, is_used);
      for (std::size_t at = 0; at < offsets.table.values.size(); ++at) {
        const double mean = all[at % outputs_].mean(at / outputs_, priors[at % outputs_]);
        double& value = offsets.table.values[at];
        value = task_.is_classes()
                    ? std::clamp(mean, value - largest_logit / 3, value + largest_logit / 3)
                    : mean;
      }
    }
    return offsets;
  }

  const DatasetView& data_;
  Task task_;
  std::size_t outputs_;
  GroupOffsets blank_;
};

/// Sets the error of a finished fit for known groups, and narrows their intervals to suit it.
inline void allow_for_known_groups(OutOfFold known, Fit& fit) {
  ModelParts parts = fit.model.parts();
  known.limit(parts.bounds);
  fit.summary.known_group_error = known.error();
  if (!fit.model.has_intervals()) {
    return;
  }
  const DatasetView& data = known.data();
  const Sample sample = known.sample(tuning::cheap_rows * 2);
  const Indices rows = gathered(known.rows().data(), 1, sample.positions);
  const std::vector<double> x = gathered(data.x, data.inputs, rows);
  ModelParts unbounded = parts;
  unbounded.bounds.clear();
  const Interval ends = Model(std::move(unbounded))
                            .interval(Samples<double>(x.data(), {2, rows.size(), data.inputs}));
  const Task task = Task::of(data, parts.members);
  for (std::size_t k = 0; k < parts.outputs; ++k) {
    std::vector<double> scores;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::size_t at = sample.positions[i];
      const double reach = task.residual(k, ends.upper(i, k), ends.lower(i, k)) / 2;
      scores.push_back(
          parts.offsets.of(data.row(rows[i])) == nullptr
              ? missing_value
              : std::abs(task.residual(k, known.predicted(at, k), known.actual(at, k))) / reach);
    }
    const double factor = calibrated_score(WeightedQuantiles(scores, sample.weights),
                                           effective_count(sample.weights), 0.95);
    parts.offsets.narrowing[k] = std::isfinite(factor) ? factor : 1;
  }
  fit.model = Model(std::move(parts));
}

/// The numeric targets as they would be without these offsets.
inline std::vector<double> targets_without(const GroupOffsets& offsets, const DatasetView& data) {
  std::vector<double> targets(data.y, data.y + data.rows * data.targets);
  std::vector<double> opposite(data.targets);
  for (std::size_t r = 0; r < data.rows; ++r) {
    if (const double* const own = offsets.of(data.row(r))) {
      std::transform(own, own + data.targets, opposite.begin(), std::negate());
      offsets.apply(opposite.data(), &targets[r * data.targets]);
    }
  }
  return targets;
}

/// For a model that `refit` has adapted with its old offsets. Intervals that were calibrated on
/// known groups must come out the same after their narrowing.
inline void allow_for_kept_offsets(const DatasetView& data, Fit& fit) {
  ModelParts parts = fit.model.parts();
  const Indices& rows = fit.summary.held_out_rows;
  const bool are_known =
      2 * std::ranges::count_if(
              rows, [&](std::size_t row) { return parts.offsets.of(data.row(row)) != nullptr; }) >
      std::ssize(rows);
  for (std::size_t k = 0; k < parts.offsets.narrowing.size() && are_known; ++k) {
    const double narrowing = parts.offsets.narrowing[k];
    multiply_all(parts.uncertainty.outputs[k].scores, narrowing > 0 ? 1 / narrowing : 1);
  }
  fit.summary.notices.emplace_back(
      are_known
          ? "Most rows are of known groups, which keep their offsets, so the error is for those."
          : "Known groups keep their offsets. To learn those of new groups, use fit.");
  fit.model = Model(std::move(parts));
}

}  // namespace bpnn::detail
