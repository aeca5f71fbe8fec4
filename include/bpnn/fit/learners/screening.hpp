#pragma once

#include <bpnn/fit/learners/stochastic.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/inspect/shuffling.hpp>

namespace bpnn::detail {

/// The first inputs of the few columns that matter, rising. It trains the `recipe` on the training
/// rows, and measures how far its predictions move when each column is taken from other rows.
inline Indices screen_columns(const StochasticRecipe& recipe, const Split& split,
                              std::size_t most) {
  const DatasetView& data = split.data;
  const Trained trained = StochasticTraining(recipe, {data,
                                                      split.training,
                                                      {},
                                                      split.clusters,
                                                      split.fold,
                                                      split.seed,
                                                      0,
                                                      split.control.part(0.5, 0.5)})
                              .run();
  const std::vector<double> weights = data.weights_of(split.training);
  const Sample sample = take_sample(weights, weights, tuning::comparison_rows);
  Shuffling shuffling(data);
  shuffling.add(trained.members, gathered(split.training.data(), 1, sample.positions),
                sample.weights);
  const auto shuffled =
      shuffling.run(1, 1, {}, [&](double) { return split.control.unhurried().proceed(); });

  const auto columns = data.columns();
  std::vector<double> keys(columns.size());  // negative, so that the largest effect comes first
  for (std::size_t c = 0; shuffled && c < columns.size(); ++c) {
    for (std::size_t k = 0; k < data.fitted.size(); ++k) {
      const double scale = trained.members[0].encoder.targets[k].scale;
      keys[c] = -std::hypot(keys[c], scale > 0 ? shuffled->changes[c][k] / scale : 0);
    }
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
