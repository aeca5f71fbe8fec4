#pragma once

#include <bpnn/fit/learners/elastic_net.hpp>
#include <bpnn/fit/learners/ridge.hpp>

namespace bpnn::detail {

/// Linear or logistic regression, with a ridge or an elastic net penalty (Zou and Hastie, 2005)
/// whose strength is chosen by cross-validation inside the training rows.
struct LinearRecipe {
  EncodingPlan plan;
  LossFactory make;
  bool sparse = false;
};

class LinearTraining {
 public:
  LinearTraining(const LinearRecipe& recipe, const Split& split)
      : recipe_(recipe),
        split_(split),
        features_(split, recipe.plan),
        topology_{features_.direct(), features_.outputs()},
        signs_(features_.signs_for(topology_)),
        origin_(topology_.layout().back().biases),
        is_exact_(!recipe.sparse && !recipe.plan.task.is_classes() && signs_.empty() &&
                  std::min(features_.direct(), split.training.size()) <= tuning::most_exact_size) {
    const std::vector<double> biases = recipe.plan.task.first_guess(split.data, split.training);
    origin_.insert(origin_.end(), biases.begin(), biases.end());
  }

  Trained run() {
    Path all = path_on(split_.training, {});
    if (all.training.source.empty()) {
      return {.failure = Failure::no_complete_row};
    }
    const bool is_known = split_.steps > 0 && !is_exact_ && !recipe_.sparse;
    const std::size_t step =
        is_known ? split_.steps : choose_step(all, split_.control.part(0.7, 0.7));
    solve(all, penalty_at(step), 4 * tuning::linear_iterations, split_.control);
    return {.members = {features_.member(mlp_from(
                topology_, objective_of(all).weights_for(all.variables), Linear{}, Linear{}))},
            .steps = step};
  }

 private:
  /// One inner fold, and its solution for the latest penalty.
  struct Path {
    SolverRows training;
    SolverRows held_out;
    std::vector<double> variables;
    std::optional<RidgeSystem> system{};
  };

  Path path_on(std::span<const std::size_t> training, std::span<const std::size_t> held_out) const {
    // An exact solution passes over the rows once, so the final one can afford all that fit in
    // memory.
    const std::size_t limit =
        is_exact_ && split_.held_out.empty() && held_out.empty()
            ? std::max(tuning::most_solver_rows, tuning::most_cached_values / features_.direct())
            : std::clamp(100 * features_.direct(), tuning::most_solver_rows / 4,
                         tuning::most_solver_rows);
    Path path{{split_.data, training, limit, features_},
              {split_.data, held_out, limit, features_},
              std::vector<double>(topology_.parameters())};
    for (std::size_t p = 0; !recipe_.sparse && p < signs_.size(); ++p) {
      path.variables[p] = signs_[p] == 0 ? 0 : 0.1;  // a constrained weight has no slope at zero
    }
    if (is_exact_ && !path.training.source.empty()) {
      path.system.emplace(path.training, split_.control.unhurried());
    }
    return path;
  }

  /// The elastic net keeps its signs by projection, and so needs no change of variables.
  ConstrainedObjective objective_of(const Path& path) const {
    ConstrainedObjective objective(topology_, recipe_.make(topology_), path.training.all(),
                                   recipe_.sparse ? std::vector<int>{} : signs_);
    objective.set_origin(origin_);
    return objective;
  }

  /// How many of the rows can tell penalties apart. Those of the commonest class hardly do.
  std::size_t telling_rows(const SolverRows& rows) const {
    const auto biases = std::span(origin_).last(topology_.outputs());
    const auto commonest =
        static_cast<std::size_t>(std::ranges::max_element(biases) - biases.begin());
    if (split_.data.has_labels()) {
      return static_cast<std::size_t>(std::ranges::count_if(
          rows.source, [&](std::size_t row) { return split_.data.class_of(row) != commonest; }));
    }
    return static_cast<std::size_t>(effective_count(rows.weights));
  }

  double penalty_at(std::size_t step) const {
    return recipe_.sparse ? 0.5 * std::pow(0.6, step - 1) : 100 * std::pow(0.1, step);
  }

  /// Lowers the penalty step by step. Unless the solutions are exact, and so cheap, it stops when
  /// the inner held-out loss has risen twice, or is level.
  std::size_t choose_step(Path& all, const RunControl& control) {
    std::vector<Path> paths;
    for (std::size_t part = 0, seen = 0;
         part < tuning::inner_folds && seen < tuning::comparison_rows && control.proceed();
         ++part) {
      const auto [training, held_out] = split_.divided(tuning::inner_folds, part);
      Path path = path_on(training, held_out);
      if (!path.training.source.empty() && !path.held_out.source.empty()) {
        // The rows of a block or a group err together, and so tell as one, while more folds are
        // cheap.
        const bool is_cheap = path.training.x.size() <= tuning::cheap_linear_values;
        const std::size_t clusters = std::ranges::max(cluster_ranks(split_.clusters, held_out)) + 1;
        seen += std::min(telling_rows(path.held_out), is_cheap ? clusters : SIZE_MAX);
        paths.push_back(std::move(path));
      }
    }
    const std::size_t last = recipe_.sparse ? 17 : 13;
    constexpr std::size_t moderate_step = 5;
    std::size_t best_step = moderate_step;
    double best_loss = std::numeric_limits<double>::infinity();
    std::size_t failures = 0;
    for (std::size_t step = 1;
         !paths.empty() && step <= last && (is_exact_ || failures < 2) && control.proceed();
         ++step) {
      const double penalty = penalty_at(step);
      double loss = 0;
      for (Path& path : paths) {
        solve(path, penalty, tuning::linear_iterations, control.part(0.1));
        ConstrainedObjective objective = objective_of(path);
        objective.rows = path.held_out.all();
        loss += objective.value(path.variables) * static_cast<double>(objective.rows.count);
      }
      // A strong penalty leaves next to no weight, so a level loss says nothing at first.
      const bool failed =
          loss > best_loss * (penalty > (recipe_.sparse ? 0.05 : 0.005) ? 1.01 : 0.999);
      failures = failed ? failures + 1 : 0;
      if (loss < best_loss) {
        best_loss = loss;
        best_step = step;
        all.variables = paths.front().variables;
      }
    }
    // A search that was cut short has seen only the strongest penalties.
    return control.affords(0) ? best_step : std::max(best_step, moderate_step);
  }

  void solve(Path& path, double penalty, std::size_t iterations, const RunControl& control) const {
    if (path.system) {
      path.variables = path.system->solve(penalty);
      return;
    }
    ConstrainedObjective objective = objective_of(path);
    if (recipe_.sparse) {
      descend_with_thresholds(objective, signs_, topology_.layout().back().biases, path.variables,
                              penalty, iterations, control);
    } else {
      objective.decay = penalty;
      minimise(Lbfgs{.memory = 10}, objective, path.variables, iterations, control, 1e-4);
    }
  }

  const LinearRecipe& recipe_;
  const Split& split_;
  Features features_;
  Topology topology_;
  std::vector<int> signs_;
  std::vector<double> origin_;  // which the penalty pulls towards: no weights, and the first guess
  bool is_exact_;
};

inline Candidate linear_candidate(std::string name, const LinearRecipe& recipe,
                                  const DatasetView& data) {
  const std::size_t values = (plain_width(data) + 20) * data.fitted.size();
  return {.name = std::move(name),
          .train = [recipe](const Split& split) { return LinearTraining(recipe, split).run(); },
          .cost = 4000 *
                  static_cast<double>(values * std::min(data.rows, tuning::most_solver_rows / 2)),
          .final_networks = data.trend == Trend::every_other ? 2U : 1U,
          .task = recipe.plan.task,
          // On many rows, one number that is chosen with them cannot flatter the model.
          .searches_once = data.rows > tuning::cheap_rows};
}

}  // namespace bpnn::detail
