#pragma once

#include <bpnn/fit/search/recipes.hpp>
#include <bpnn/fit/validation/cross_validation.hpp>

namespace bpnn::detail {

/// The outputs in an order that follows from their values alone. Networks take them in this order,
/// so the user's has no effect on the model.
inline Indices ordered_outputs(const DatasetView& data, const Folds& folds) {
  std::vector<double> keys(data.outputs());
  for (std::size_t k = 0; data.targets > 1 && k < keys.size(); ++k) {
    const TargetEncoding link = Task().link(data, folds.shuffled_rows(), k);
    Random random(0);
    for (const std::size_t row : folds.shuffled_rows()) {
      const double term = random.uniform() * link.encode(data.target(row, k));
      keys[k] += std::isnan(term) ? 0 : term;
    }
  }
  return ranking(keys);
}

/// Splits the `fitted` outputs into groups that are each fitted by themselves. A network that
/// shares a noisy target is held back on a precise one, so a few targets each get their own. Many
/// are grouped by their relative error in one trial network, which bounds the time at that of a few
/// fits.
inline std::vector<Indices> group_targets(const DatasetView& data, const Folds& folds,
                                          const FitOptions& options, const Engines& engines,
                                          const RunControl& control) {
  const std::size_t most = std::min(tuning::most_target_groups, options.networks);
  if (data.targets == 1 || most == 1) {
    return {data.fitted};
  }
  std::vector<Indices> groups(std::min(most, data.targets));
  if (data.targets <= most) {
    for (std::size_t k = 0; k < data.targets; ++k) {
      groups[k].push_back(data.fitted[k]);
    }
    return groups;
  }
  const Recipes recipes(data, folds, options, engines, control);
  const CrossValidation validation(data, folds, options);
  Trial trial = validation.trial_of(recipes.stochastic(recipes.main_recipe(recipes.plain_plan())));
  validation.extend({&trial}, std::min<std::size_t>(folds.count(), 2), control);
  if (trial.has_failed()) {
    return {data.fitted};
  }
  std::vector<double> levels;  // ln RMSE, over the target's deviation
  const Evaluation evaluation = trial.held_out.evaluation();
  for (const TargetErrors& errors : evaluation.targets) {
    levels.push_back(std::log(std::fmin(std::fmax(1 - errors.r_squared, 1e-4), 1)) / 2);
  }
  const double lowest = std::ranges::min(levels);
  const double step = std::max(
      std::numbers::ln2, 1.001 * (std::ranges::max(levels) - lowest) / static_cast<double>(most));
  for (std::size_t k = 0; k < levels.size(); ++k) {
    groups[static_cast<std::size_t>((levels[k] - lowest) / step)].push_back(data.fitted[k]);
  }
  std::erase(groups, Indices{});
  return groups;
}

}  // namespace bpnn::detail
