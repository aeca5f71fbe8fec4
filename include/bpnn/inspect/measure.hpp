#pragma once

#include <bpnn/core/quantiles.hpp>
#include <bpnn/core/statistics.hpp>
#include <bpnn/data/view.hpp>
#include <bpnn/inspect/class_ranking.hpp>
#include <bpnn/inspect/metrics.hpp>

// Computes the metrics from predictions.
namespace bpnn::detail {

inline std::size_t likeliest(const double* probabilities, std::size_t count) {
  return static_cast<std::size_t>(std::max_element(probabilities, probabilities + count) -
                                  probabilities);
}

// In these, `predictions` hold the `fitted` outputs for each of the `rows`.

inline TargetErrors target_errors(const DatasetView& data, std::span<const std::size_t> rows,
                                  const std::vector<double>& predictions, std::size_t k) {
  Moments actual;
  Moments errors;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double y = data.target(rows[i], data.fitted[k]);
    actual.add(y, data.weight(rows[i]));
    errors.add(std::abs(predictions[i * data.fitted.size() + k] - y), data.weight(rows[i]));
  }
  if (errors.total() == 0) {
    constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
    return {data.target_name(data.fitted[k]), unknown, unknown, unknown};
  }
  const double rmse = errors.root_mean_square();
  const double r_squared = rmse == 0                 ? 1
                           : actual.deviation() == 0 ? 0
                                                     : 1 - std::pow(rmse / actual.deviation(), 2);
  return {data.target_name(data.fitted[k]), rmse, errors.mean(), r_squared};
}

inline ClassErrors class_errors(const DatasetView& data, std::span<const std::size_t> rows,
                                const std::vector<double>& predictions) {
  constexpr double least_probability = 1e-15;
  const std::size_t count = data.outputs();
  const std::size_t known = data.fitted.size();
  ClassErrors errors{data.schema->classes};
  errors.confusion.resize({count, count});
  double* const confusion = errors.confusion.data();
  std::array<double, 10> overconfidence{};
  Moments right;
  Moments loss;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double* const probabilities = &predictions[i * known];
    const std::size_t actual = data.class_of(rows[i]);
    const std::size_t chosen = likeliest(probabilities, known);
    const double weight = data.weight(rows[i]);
    const double hit = chosen == actual ? 1 : 0;
    confusion[actual * count + chosen] += weight;
    right.add(hit, weight);
    loss.add(-std::log(std::max(actual < known ? probabilities[actual] : 0, least_probability)),
             weight);
    const double confidence = std::fmin(std::fmax(probabilities[chosen], 0), 1);
    overconfidence[static_cast<std::size_t>(9.999 * confidence)] += weight * (confidence - hit);
  }
  Moments recall;
  double commonest = 0;
  for (std::size_t k = 0; k < count; ++k) {
    const double total = std::accumulate(confusion + k * count, confusion + (k + 1) * count, 0.0);
    recall.add(confusion[k * count + k] / total);  // NaN for an absent class, which is passed over
    commonest = std::max(commonest, total);
  }
  errors.accuracy = right.mean();
  errors.balanced_accuracy = recall.mean();
  errors.log_loss = loss.mean();
  errors.commonest_class_error = 1 - commonest / right.total();
  for (const double gap : overconfidence) {
    errors.calibration_error += std::abs(gap) / right.total();
  }
  return errors;
}

inline std::optional<double> median_relative_error(const DatasetView& data,
                                                   std::span<const std::size_t> rows,
                                                   const std::vector<double>& predictions,
                                                   std::size_t k) {
  std::vector<double> errors;
  std::vector<double> weights;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double y = data.target(rows[i], data.fitted[k]);
    if (y <= 0 && data.weight(rows[i]) > 0) {
      return std::nullopt;
    }
    errors.push_back(std::abs(predictions[i * data.fitted.size() + k] - y) / y);
    weights.push_back(data.weight(rows[i]));
  }
  const double median = weighted_quantile(errors, weights, 0.5);
  return std::isnan(median) ? std::nullopt : std::optional(median);
}

/// Sets the AUC and the average precision.
inline void measure_ranking(const DatasetView& data, std::span<const std::size_t> rows,
                            const std::vector<double>& predictions, ClassErrors& errors) {
  const std::size_t known = data.fitted.size();
  const auto scored = [&](std::size_t i, std::size_t k) {
    return ClassRanking::Row{k < known ? predictions[i * known + k] : 0, data.weight(rows[i])};
  };
  std::vector<std::vector<ClassRanking::Row>> own_rows(data.outputs());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    own_rows[data.class_of(rows[i])].push_back(scored(i, data.class_of(rows[i])));
  }
  std::vector<std::pair<std::size_t, ClassRanking>> present;
  for (std::size_t k = 0; k < own_rows.size(); ++k) {
    if (ClassRanking ranked(own_rows[k]); ranked.own_weight() > 0) {
      present.emplace_back(k, std::move(ranked));
    }
  }
  if (present.size() < 2) {
    return;
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (auto& [k, ranked] : present) {
      if (k != data.class_of(rows[i])) {
        ranked.add_other(scored(i, k));
      }
    }
  }
  Moments auc;
  for (const auto& [k, ranked] : present) {
    auc.add(ranked.auc());
  }
  errors.auc = auc.mean();
  if (present.size() == 2) {
    const auto& [k, ranked] =
        present[present[0].second.own_weight() < present[1].second.own_weight() ? 0 : 1];
    errors.rarer_class = k;
    errors.average_precision = ranked.average_precision();
  }
}

/// Leaves out the figures that need sorting, for callers that measure many times.
inline Evaluation quick_evaluation_of(const DatasetView& data, std::span<const std::size_t> rows,
                                      const std::vector<double>& predictions) {
  Evaluation evaluation{rows.size()};
  if (data.has_classes()) {
    evaluation.classes = class_errors(data, rows, predictions);
  }
  for (std::size_t k = 0; !data.has_classes() && k < data.fitted.size(); ++k) {
    evaluation.targets.push_back(target_errors(data, rows, predictions, k));
  }
  return evaluation;
}

inline Evaluation evaluation_of(const DatasetView& data, std::span<const std::size_t> rows,
                                const std::vector<double>& predictions) {
  Evaluation evaluation = quick_evaluation_of(data, rows, predictions);
  if (evaluation.classes) {
    measure_ranking(data, rows, predictions, *evaluation.classes);
  }
  for (std::size_t k = 0; k < evaluation.targets.size(); ++k) {
    evaluation.targets[k].median_relative_error = median_relative_error(data, rows, predictions, k);
  }
  return evaluation;
}

/// The RMSE over all targets, or the share of wrong labels.
inline double overall_error(const DatasetView& data, std::span<const std::size_t> rows,
                            const std::vector<double>& predictions) {
  const Evaluation evaluation = quick_evaluation_of(data, rows, predictions);
  Moments errors;
  for (const TargetErrors& target : evaluation.targets) {
    errors.add(target.rmse);
  }
  return evaluation.classes ? 1 - evaluation.classes->accuracy : errors.root_mean_square();
}

}  // namespace bpnn::detail
