#pragma once

#include <bpnn/fit/effort.hpp>
#include <bpnn/fit/learners/engines.hpp>
#include <bpnn/fit/learners/linear.hpp>
#include <bpnn/fit/learners/screening.hpp>
#include <bpnn/fit/learners/solver.hpp>
#include <bpnn/fit/options.hpp>
#include <bpnn/fit/search/data_profile.hpp>
#include <bpnn/fit/tuning.hpp>

namespace bpnn::detail {

/// Sizes each kind of candidate for the data, within the user's options.
class Recipes {
 public:
  Recipes(const DatasetView& data, const Folds& folds, const FitOptions& options,
          const Engines& engines, const RunControl& control = {})
      : data_(data),
        task_(Task::of(data)),
        options_(options),
        engines_(engines),
        effort_{options.effort},
        profile_(data, folds, control) {}

  const DatasetView& data() const { return data_; }
  const FitOptions& options() const { return options_; }
  const Task& task() const { return task_; }
  const DataProfile& profile() const { return profile_; }

  EncodingPlan plain_plan() const {
    return {.task = task_,
            .monotonic = options_.monotonic,
            .statistics = engines_.statistics,
            .embedding_room = embedding_room_};
  }

  /// For a model with a size limit.
  void limit_embeddings(std::size_t room) { embedding_room_ = room; }

  /// Without logarithms, and then with each kind that the data suit.
  std::vector<EncodingPlan> plans() const {
    std::vector<EncodingPlan> all{plain_plan()};
    if (options_.layers && options_.layers->empty()) {
      return all;
    }
    if (!profile_.log_inputs.empty()) {
      all.push_back(all.back());
      all.back().log_inputs = profile_.log_inputs;
    }
    if (!profile_.log_outputs.empty()) {
      all.push_back(all.back());
      all.back().task = task_.on_log_scale(profile_.log_outputs);
    }
    return all;
  }

  /// Two hidden layers behind a lookup table for each numeric column, trained by AdamW.
  StochasticRecipe adam_recipe(EncodingPlan plan) const {
    const std::size_t rows = profile_.rows;
    plan.clip = options_.layers && options_.layers->empty() ? Clip::none : Clip::all;
    // Whoever gives the layers has chosen the model's size, which lookups would swell.
    plan.segments = options_.layers ? 0
                                    : std::min(tuning::most_lookup_segments,
                                               rows / tuning::rows_a_lookup_segment);
    plan.lookup_width = profile_.numbers > 100 ? 1 : profile_.numbers > 40 ? 2 : 4;
    const std::size_t batch = rows < 5000 ? 64 : rows < 100'000 ? 128 : 256;
    StochasticRecipe recipe{
        std::move(plan), options_.layers.value_or(Indices{tuning::adam_units, tuning::adam_units}),
        engines_.stochastic_network, steps_for(batch, 100, tuning::least_adam_steps), batch};
    recipe.settings.weight_decay = options_.weight_decay;
    if (rows < tuning::dropout_rows_an_input * profile_.width && !options_.weight_decay) {
      recipe.settings.dropout = tuning::dropout;
    }
    return recipe;
  }

  /// The main candidate: the same with Muon, and with layers that grow with the rows. Muon's steps
  /// would fight a constraint on the weights' signs or sizes.
  StochasticRecipe main_recipe(EncodingPlan plan) const {
    StochasticRecipe recipe = adam_recipe(std::move(plan));
    if (options_.layers || options_.weight_decay || options_.method == Method::adam ||
        !recipe.plan.monotonic.empty()) {
      return recipe;
    }
    const std::size_t rows = profile_.rows;
    const double size = std::clamp(std::cbrt(static_cast<double>(rows) / 10'000), 2.0 / 3, 4.0 / 3);
    const auto vectors = std::lround(tuning::main_units * size * effort_.width() / max_lanes);
    recipe.hidden.assign(rows < tuning::three_layer_rows ? 2 : 3,
                         max_lanes * static_cast<std::size_t>(vectors));
    const bool is_small = rows < tuning::small_batch_rows;
    recipe.batch = is_small ? 64 : rows < tuning::large_batch_rows ? 128 : 256;
    recipe.steps =
        steps_for(recipe.batch, tuning::muon_epochs, (is_small ? 2 : 1) * tuning::least_muon_steps);
    recipe.settings.muon_rate = (is_small ? 1.5 : 1) * tuning::muon_rate;
    recipe.settings.decay *= effort_.decay();
    return recipe;
  }

  Candidate stochastic(const StochasticRecipe& recipe, const std::string& remark = "") const {
    Candidate candidate = stochastic_candidate(
        text(describe(recipe.hidden, engines_.stochastic_activation),
             recipe.settings.muon_rate > 0 ? ", Muon" : ", Adam",
             recipe.plan.segments > 0 ? ", lookup tables" : "", remark, describe(recipe.plan)),
        recipe, data_);
    candidate.family = family(Family::stochastic);
    return candidate;
  }

  /// One small hidden layer.
  Indices shallow_layers() const {
    const std::size_t units = tuning::shallow_weights / (profile_.width + 1 + data_.fitted.size());
    return {std::clamp<std::size_t>(std::min(units, profile_.rows / 2), tuning::least_solver_units,
                                    60)};
  }

  Indices deep_layers() const {
    std::size_t units = 4;
    while (weights_of({units + 1, units + 1}, profile_.width) <= tuning::deep_weights) {
      ++units;
    }
    return {units, units};
  }

  /// A smooth network, by the solver that suits its size.
  Candidate solver(const EncodingPlan& plan, const Indices& usual_hidden) const {
    const SolverRecipe recipe = solver_recipe(plan, usual_hidden, profile_.width);
    Candidate candidate = solver_candidate(describe(recipe), recipe, data_);
    candidate.family = family(Family::solver);
    return candidate;
  }

  /// Where only a few of many columns matter, a solver fits them best once the rest are gone.
  Candidate screened_solver(const EncodingPlan& plan) const {
    // The screening only ranks the columns, so it can be short and coarse.
    StochasticRecipe screening = adam_recipe(plan);
    screening.steps = effort_.scaled(1000);
    screening.plan.segments = std::min<std::size_t>(screening.plan.segments, 8);
    screening.settings = {.sparsity = 0.15};
    const SolverRecipe recipe =
        solver_recipe(plan, {tuning::screened_units}, tuning::most_screened_columns);
    Candidate candidate =
        solver_candidate(describe(recipe) + ", on the leading columns", recipe, data_);
    candidate.cost = stochastic(screening).cost;
    candidate.train = [recipe, screening](const Split& split) {
      SolverRecipe narrowed = recipe;
      narrowed.plan.columns = screen_columns(screening, split, tuning::most_screened_columns);
      return train_smooth_network(narrowed, split);
    };
    return candidate;
  }

  Candidate linear(EncodingPlan plan, bool sparse) const {
    const bool baseline = !sparse && plan.task.log_outputs().empty();
    const std::string name =
        text(describe({}, Linear{}), sparse ? ", elastic net" : ", ridge", describe(plan));
    if (baseline) {
      // It is the plain line that users know. But a few far values would bend a logistic regression
      // for all the rest, and in a series any input may drift far.
      const Clip for_classes = data_.trend == Trend::unrestricted ? Clip::long_tails : Clip::all;
      plan.clip = task_.is_classes() && !options_.layers ? for_classes : Clip::none;
    }
    Candidate candidate = linear_candidate(name, {plan, engines_.solver_loss, sparse}, data_);
    candidate.family = baseline ? Family::none : family(Family::linear);
    candidate.prior = baseline ? tuning::linear_prior : candidate.prior;
    return candidate;
  }

 private:
  Family family(Family own) const {
    return profile_.rows > tuning::rows_for_all_variants ? own : Family::none;
  }

  std::size_t weights_of(const Indices& hidden, std::size_t inputs) const {
    return topology_of(inputs, hidden, data_.fitted.size()).parameters();
  }

  /// So many `epochs`, but more where that is few steps, and fewer as the rows pass 10,000.
  std::size_t steps_for(std::size_t batch, double epochs, double least_steps) const {
    const auto rows = static_cast<double>(profile_.rows);
    const double epoch = std::max(1.0, rows / static_cast<double>(batch));
    return effort_.scaled(
        std::max(epochs * std::min(1.0, std::sqrt(10'000 / rows)) * epoch,
                 std::min(least_steps, tuning::most_extra_epochs * epochs * epoch)));
  }

  SolverRecipe solver_recipe(EncodingPlan plan, const Indices& usual_hidden,
                             std::size_t inputs) const {
    const Indices hidden = options_.layers.value_or(usual_hidden);
    const bool deep = hidden.size() > 1;
    const bool marquardt = options_.method == Method::levenberg_marquardt ||
                           (options_.method == Method::automatic && !task_.is_classes() &&
                            weights_of(hidden, inputs) <= tuning::most_marquardt_weights);
    plan.clip = hidden.empty() ? Clip::none : plan.clip;
    SolverRecipe recipe{plan,
                        hidden,
                        engines_.solver_loss,
                        engines_.solver_activation,
                        effort_.scaled(deep ? 150 : 100),
                        marquardt,
                        options_.weight_decay};
    recipe.averages_clusters = profile_.repeats_are_noise;
    if (!marquardt) {
      recipe.iterations *= 3;  // each does less
      const double prior_precision = task_.is_classes() ? 0.3 : 0.03;
      recipe.weight_decay =
          options_.weight_decay.value_or(prior_precision / static_cast<double>(profile_.rows));
      return recipe;
    }
    // Precise data need this many, which is affordable when there is only one shape to train.
    recipe.iterations = options_.layers ? 5 * recipe.iterations : recipe.iterations;
    // Each output adds a row to the Jacobian.
    recipe.max_rows = effort_.scaled(
        std::max(tuning::most_solver_rows / data_.fitted.size(), tuning::most_solver_rows / 10));
    if (!options_.weight_decay) {
      // Without a smoother prior two layers overfit, and so does one between a few standards.
      // Monotonic units cannot cancel, so they need larger output weights whatever the depth.
      const bool monotonic = !plan.monotonic.empty();
      const bool smooth = deep || profile_.has_standards;
      recipe.input_gain = smooth && !monotonic ? 0.3 : 1;
      recipe.target_gain = monotonic ? 0.3 : smooth ? 0.1 : 1;
    }
    return recipe;
  }

  std::string describe(const Indices& hidden, AnyActivation activation) const {
    std::string line = text(profile_.width, '-');
    for (const std::size_t width : hidden) {
      line += text(width, '-');
    }
    return text(line, data_.fitted.size(), ' ', hidden.empty() ? "linear" : activation.name());
  }

  std::string describe(const SolverRecipe& recipe) const {
    return text(describe(recipe.hidden, recipe.activation),
                recipe.marquardt ? ", Levenberg-Marquardt" : ", L-BFGS", describe(recipe.plan));
  }

  std::string describe(const EncodingPlan& plan) const {
    return text(plan.log_inputs.empty() ? "" : ", log inputs",
                plan.task.log_outputs().empty() ? "" : ", log target",
                plan.clip == Clip::none && profile_.long_tails ? ", unclipped" : "");
  }

  const DatasetView& data_;
  Task task_;
  const FitOptions& options_;
  const Engines& engines_;
  Effort effort_;
  DataProfile profile_;
  std::optional<std::size_t> embedding_room_;
};

}  // namespace bpnn::detail
