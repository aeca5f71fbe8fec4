#pragma once

#include <bpnn/fit/learners/objective.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/optimizers/levenberg_marquardt.hpp>

namespace bpnn::detail {

/// A small, smooth network that a full-batch solver trains to convergence.
struct SolverRecipe {
  EncodingPlan plan;
  Indices hidden;
  LossFactory make;
  AnyActivation activation;
  std::size_t iterations;
  bool marquardt = false;                // otherwise L-BFGS
  std::optional<double> weight_decay{};  // if absent, Bayesian regularisation chooses it
  std::size_t max_rows = tuning::most_solver_rows;
  /// Factors on the standardised data while it trains. One penalty covers all the weights, so small
  /// factors favour small input weights and large output weights, which make a smoother function.
  double input_gain = 1;
  double target_gain = 1;
  /// The clusters are standards. A target is the same for all of one's noisy readings, and a
  /// network that saw them apart would learn a staircase.
  bool averages_clusters = false;
};

inline std::vector<double> initial_weights(const Topology& topology, std::uint64_t seed) {
  std::vector<double> weights(topology.parameters());
  const bool curve = topology.inputs() <= 3 && topology.depth() == 2;
  const Initializer initializer = curve ? Initializer(NguyenWidrow{}) : Glorot{};
  initialize({&initializer, 1}, topology.layout().layers(), seed, weights.data());
  // Nguyen-Widrow expects inputs on [-1, 1], and standardised ones reach nearly twice as far.
  for (std::size_t p = 0; curve && p < topology.layout().layers().front().biases; ++p) {
    weights[p] /= 1.8;
  }
  return weights;
}

inline Trained train_smooth_network(const SolverRecipe& recipe, const Split& split) {
  const DatasetView& data = split.data;
  const Features features(split, recipe.plan);
  SolverRows rows(data, split.training, recipe.max_rows, features);
  if (rows.source.empty()) {
    return {.failure = Failure::no_complete_row};
  }
  if (recipe.averages_clusters) {
    rows.average_features(split.clusters);
  }
  multiply_all(rows.x, recipe.input_gain);
  multiply_all(rows.y, recipe.target_gain);
  const Topology topology = topology_of(features.direct(), recipe.hidden, features.outputs());
  const std::vector<int> signs = features.signs_for(topology);
  ConstrainedObjective objective(topology, recipe.make(topology), rows.all(), signs);
  objective.decay = recipe.weight_decay.value_or(0);

  std::vector<double> variables = initial_weights(topology, split.seed);
  impose_signs(topology, signs, variables.data());
  variables = objective.variables_for(std::move(variables));
  const double loss =
      recipe.marquardt
          ? minimise(LevenbergMarquardt{.bayesian = !recipe.weight_decay}, objective, variables,
                     recipe.iterations, split.control, tuning::stall_tolerance)
          : minimise(Lbfgs{}, objective, variables, recipe.iterations, split.control,
                     tuning::stall_tolerance);
  Mlp mlp = mlp_from(topology, objective.weights_for(variables), recipe.activation, Linear{});
  multiply_all(mlp.layers.front().weights.storage(), recipe.input_gain);
  multiply_all(mlp.layers.back().weights.storage(), 1 / recipe.target_gain);
  multiply_all(mlp.layers.back().biases.storage(), 1 / recipe.target_gain);
  return {.members = {features.member(std::move(mlp))},
          .failure = std::isfinite(loss) ? Failure::none : Failure::diverged};
}

inline Candidate solver_candidate(std::string name, const SolverRecipe& recipe,
                                  const DatasetView& data) {
  const auto weights = static_cast<double>(
      topology_of(plain_width(data), recipe.hidden, data.fitted.size()).parameters());
  const auto rows = static_cast<double>(std::min(data.rows, recipe.max_rows));
  const double curvature =
      weights * weights * (rows * static_cast<double>(data.fitted.size()) / 2 + weights);
  return {.name = std::move(name),
          .train = [recipe](const Split& split) { return train_smooth_network(recipe, split); },
          .cost = static_cast<double>(recipe.iterations) *
                  (8 * (weights + 200) * rows + (recipe.marquardt ? curvature : 0)),
          .final_networks = data.rows < tuning::retraining_rows ? tuning::final_solver_networks : 0,
          .task = recipe.plan.task,
          .enough_folds = data.rows > tuning::most_solver_rows / 2 ? 4 : Clusters::few_rows};
}

}  // namespace bpnn::detail
