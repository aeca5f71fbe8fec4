#pragma once

#include <bpnn/fit/search/recipes.hpp>
#include <bpnn/fit/task/residuals.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/fit/validation/cross_validation.hpp>

namespace bpnn::detail {

/// Splits the outputs into groups that are each fitted by themselves. A network that shares a noisy
/// target is held back on a precise one, so a few targets each get their own. Many are grouped by
/// their relative error in one trial network, which bounds the time at that of a few fits.
inline std::vector<Indices> group_targets(const DatasetView& data, const Folds& folds,
                                          const FitOptions& options, const Engines& engines,
                                          double seconds) {
  const std::size_t most = std::min(tuning::most_target_groups, options.networks);
  if (data.has_classes() || most == 1) {
    return {data.fitted};
  }
  std::vector<Indices> groups(std::min(most, data.outputs()));
  if (data.outputs() <= most) {
    for (std::size_t k = 0; k < data.outputs(); ++k) {
      groups[k].push_back(k);
    }
    return groups;
  }
  const Recipes recipes(data, folds, options, engines);
  Trial trial{recipes.adam(recipes.main_recipe({}))};
  const std::size_t count = std::min<std::size_t>(folds.count(), 2);
  CrossValidation(data, folds, options).extend({&trial}, count, seconds, {{}});
  if (trial.diverged) {
    return {data.fitted};
  }
  std::vector<double> levels;  // ln RMSE
  for (std::size_t k = 0; k < data.outputs(); ++k) {
    const double loss =
        Residuals(data, folds.rows_in(0, folds.count()), k).mean_loss(trial.predictions);
    levels.push_back(std::log(std::clamp(loss, 1e-4, 1.0)) / 2);
  }
  const double lowest = std::ranges::min(levels);
  const double step = std::max(
      std::numbers::ln2, 1.001 * (std::ranges::max(levels) - lowest) / static_cast<double>(most));
  for (std::size_t k = 0; k < data.outputs(); ++k) {
    groups[static_cast<std::size_t>((levels[k] - lowest) / step)].push_back(k);
  }
  std::erase(groups, Indices{});
  return groups;
}

}  // namespace bpnn::detail
