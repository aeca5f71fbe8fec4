#pragma once

#include <bpnn/fit/learners/objective.hpp>
#include <bpnn/fit/tuning.hpp>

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
        clock_(split.seconds),
        features_(split.data, split.training, recipe.plan),
        topology_{features_.direct(), features_.outputs()},
        signs_(parameter_signs(topology_,
                               feature_directions(features_.encoder(), recipe.plan.monotonic, true),
                               split.data.has_classes())) {}

  Trained run() {
    Path all = path_on(split_.training, {});
    if (all.training.source.empty()) {
      return {.member = {}, .diverged = true};
    }
    const double penalty = choose_penalty(all);
    solve(all, penalty, 4 * tuning::linear_iterations);
    Mlp mlp = mlp_from(topology_, objective_of(all).weights_for(all.variables), Linear{}, Linear{});
    mlp.softmax = split_.data.has_classes();
    return {features_.member(std::move(mlp))};
  }

 private:
  /// One inner fold, and its solution for the latest penalty.
  struct Path {
    SolverRows training;
    SolverRows held_out;
    std::vector<double> variables;
  };

  Path path_on(std::span<const std::size_t> training, std::span<const std::size_t> held_out) const {
    const std::size_t limit = std::clamp(tuning::linear_rows_a_weight * features_.direct(),
                                         tuning::most_solver_rows / 4, tuning::most_solver_rows);
    Path path{{split_.data, training, limit, features_},
              {split_.data, held_out, limit, features_},
              std::vector<double>(topology_.parameters())};
    for (std::size_t p = 0; !recipe_.sparse && p < signs_.size(); ++p) {
      path.variables[p] = signs_[p] == 0 ? 0 : 0.1;  // a constrained weight has no slope at zero
    }
    return path;
  }

  /// The elastic net keeps its signs by projection, and so needs no change of variables.
  ConstrainedObjective objective_of(const Path& path) const {
    return {topology_, recipe_.make, path.training.all(),
            recipe_.sparse ? std::vector<int>{} : signs_};
  }

  /// Lowers the penalty step by step until the inner held-out loss has risen twice, or is level.
  double choose_penalty(Path& all) {
    std::vector<Path> paths;
    for (std::size_t part = 0, seen = 0;
         part < tuning::penalty_folds && seen < tuning::penalty_rows; ++part) {
      std::array<Indices, 2> rows;
      for (const std::size_t row : split_.training) {
        rows[split_.clusters[row] % tuning::penalty_folds == part ? 1 : 0].push_back(row);
      }
      Path path = path_on(rows[0], rows[1]);
      seen += path.held_out.source.size();
      if (!path.training.source.empty() && !path.held_out.source.empty()) {
        paths.push_back(std::move(path));
      }
    }
    const double factor = recipe_.sparse ? 0.6 : 0.1;
    const double weakest = recipe_.sparse ? 1e-4 : 1e-12;
    double best_penalty = 1 / static_cast<double>(split_.training.size());
    double best_loss = std::numeric_limits<double>::infinity();
    std::size_t failures = 0;
    for (double penalty = recipe_.sparse ? 0.5 : 10;
         !paths.empty() && penalty > weakest && failures < 2 && clock_.share_spent() < 1;
         penalty *= factor) {
      double loss = 0;
      for (Path& path : paths) {
        solve(path, penalty, tuning::linear_iterations);
        ConstrainedObjective objective = objective_of(path);
        objective.rows = path.held_out.all();
        loss += objective.value(path.variables) * static_cast<double>(objective.rows.count);
      }
      // A strong L1 penalty leaves no weight, so a level loss says nothing at first.
      const bool failed = loss > best_loss * (recipe_.sparse && penalty > 0.05 ? 1.01 : 0.999);
      failures = failed ? failures + 1 : 0;
      if (loss < best_loss) {
        best_loss = loss;
        best_penalty = penalty;
        all.variables = paths.front().variables;
      }
    }
    return best_penalty;
  }

  void solve(Path& path, double penalty, std::size_t limit) const {
    ConstrainedObjective objective = objective_of(path);
    if (recipe_.sparse) {
      descend_with_thresholds(objective, path.variables, penalty, limit);
    } else {
      objective.decay = penalty;
      minimise(Lbfgs{.memory = 10}, objective, path.variables, limit, clock_, 1e-4);
    }
  }

  /// Accelerated proximal gradient descent with backtracking (FISTA; Beck and Teboulle, 2009) on
  /// loss + penalty * (|w|₁ + |w|² / 20). The biases are not penalised.
  void descend_with_thresholds(ConstrainedObjective& objective, std::vector<double>& variables,
                               double penalty, std::size_t limit) const {
    const std::size_t weights = topology_.layout().back().biases;
    std::vector<double> ahead = variables;
    std::vector<double> next(variables.size());
    std::vector<double> gradient(variables.size());
    double rate = 1;
    for (std::size_t i = 0; i < limit && clock_.share_spent() < 1; ++i) {
      const double loss = objective.value(ahead, gradient);
      double moved = 0;
      for (; rate > 1e-9; rate /= 2) {
        add_scaled<double>(ahead, -rate, gradient, next);
        for (std::size_t p = 0; p < weights; ++p) {
          next[p] = std::copysign(std::max(std::abs(next[p]) - rate * penalty, 0.0), next[p]) /
                    (1 + rate * penalty / 10);
        }
        project_on_signs(signs_, next.data());
        double slope = 0;
        moved = 0;
        for (std::size_t p = 0; p < next.size(); ++p) {
          slope += gradient[p] * (next[p] - ahead[p]);
          moved += (next[p] - ahead[p]) * (next[p] - ahead[p]);
        }
        if (objective.value(next) <= loss + slope + moved / (2 * rate) + 1e-12) {
          break;
        }
      }
      const double momentum = static_cast<double>(i) / static_cast<double>(i + 3);
      for (std::size_t p = 0; p < next.size(); ++p) {
        ahead[p] = next[p] + momentum * (next[p] - variables[p]);
      }
      variables = next;
      if (std::sqrt(moved) < rate * penalty / 20) {
        break;
      }
    }
  }

  const LinearRecipe& recipe_;
  const Split& split_;
  Stopwatch clock_;
  Features features_;
  Topology topology_;
  std::vector<int> signs_;
};

inline Candidate linear_candidate(std::string name, const LinearRecipe& recipe,
                                  const DatasetView& data) {
  const std::size_t values = (data.inputs + 20) * data.fitted.size();
  return {.name = std::move(name),
          .train = [recipe](const Split& split) { return LinearTraining(recipe, split).run(); },
          .cost = 4000 *
                  static_cast<double>(values * std::min(data.rows, tuning::most_solver_rows / 2)),
          .final_networks = 1,
          .log_outputs = recipe.plan.log_outputs};
}

}  // namespace bpnn::detail
