#pragma once

#include <bpnn/fit/learners/stochastic.hpp>
#include <bpnn/fit/tuning.hpp>

namespace bpnn::detail {

/// The first inputs of the few columns that matter, rising. It trains the `recipe` on the training
/// rows, and measures how far its predictions move when each column is taken from other rows.
inline Indices screen_columns(const AdamRecipe& recipe, const Split& split, std::size_t most) {
  const DatasetView& data = split.data;
  const Trained trained =
      AdamTraining(
          recipe,
          {data, split.training, {}, split.clusters, split.fold, split.seed, 0, split.seconds / 2})
          .run();
  const auto rows = split.training.first(std::min(split.training.size(), tuning::screening_rows));
  const Ensemble ensemble({&trained.member, 1}, data.inputs, data.outputs());
  const std::vector<double> x = gathered(data.x, data.inputs, rows);
  std::vector<double> before(rows.size() * data.outputs());
  std::vector<double> after(before.size());
  ensemble.predict(x.data(), rows.size(), before.data());

  const auto columns = data.columns();
  std::vector<double> keys;  // negative, so that the largest effect comes first
  for (const auto& column : columns) {
    std::vector<double> moved = x;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::copy_n(data.row(rows[(i + 1) % rows.size()]) + column.first, column.count(),
                  &moved[i * data.inputs + column.first]);
    }
    ensemble.predict(moved.data(), rows.size(), after.data());
    Moments change;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (const TargetEncoding& target : trained.member.encoder.targets) {
        const std::size_t at = i * data.outputs() + target.output;
        change.add(target.encode(after[at]) - target.encode(before[at]));
      }
    }
    keys.push_back(-change.root_mean_square());
  }
  const Indices order = ranking(keys);
  Indices chosen;
  for (std::size_t i = 0;
       i < std::min(most, order.size()) &&
       (i == 0 || keys[order[i]] < tuning::least_screened_effect * keys[order[0]]);
       ++i) {
    chosen.push_back(columns[order[i]].first);
  }
  std::sort(chosen.begin(), chosen.end());
  return chosen;
}

}  // namespace bpnn::detail
