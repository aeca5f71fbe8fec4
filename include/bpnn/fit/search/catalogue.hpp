#pragma once

#include <bpnn/fit/search/recipes.hpp>
#include <bpnn/fit/tuning.hpp>

// Which candidates `fit` tries: those that the options allow and the data give a chance.
namespace bpnn::detail {

inline void add_solver_candidates(const Recipes& recipes, const EncodingPlan& plan,
                                  std::vector<Candidate>& all) {
  const DataProfile& profile = recipes.profile();
  const DatasetView& data = recipes.data();
  const bool cheap = profile.rows <= tuning::cheap_rows;
  std::vector<Candidate> refinements;
  if (!recipes.options().layers && !profile.few_rows) {
    // On few rows, one layer's result says little about two. Nor can it form every monotonic shape.
    const bool tiny = !recipes.task().is_classes() && profile.width <= 12 &&
                      profile.rows <= tuning::cheap_rows / 2;
    (tiny || (cheap && !plan.monotonic.empty()) ? all : refinements)
        .push_back(recipes.solver(plan, recipes.deep_layers()));
  }
  // With few inputs the shallow layer is wide, and follows noise that is uneven, where a narrow one
  // cannot. But a narrow one is erratic between categories, where a new category is put.
  if (!recipes.options().layers && data.columns().size() == profile.width &&
      recipes.shallow_layers().front() >= 3 * tuning::least_solver_units) {
    all.push_back(recipes.solver(plan, {tuning::least_solver_units}));
  }
  if (profile.long_tails && plan.log_inputs.empty()) {  // a long tail may be real, and not mistakes
    EncodingPlan unclipped = plan;
    unclipped.clip = Clip::none;
    (cheap ? all : refinements).push_back(recipes.solver(unclipped, recipes.shallow_layers()));
  }
  all.push_back(recipes.solver(plan, recipes.shallow_layers()));
  all.back().refinements = std::move(refinements);
}

inline void add_stochastic_candidates(const Recipes& recipes, const EncodingPlan& plan,
                                      std::vector<Candidate>& all) {
  const DataProfile& profile = recipes.profile();
  const FitOptions& options = recipes.options();
  StochasticRecipe recipe = recipes.main_recipe(plan);
  all.push_back(recipes.stochastic(recipe));
  all.back().prior = plan.task.log_outputs().empty() ? tuning::main_prior : tuning::usual_prior;
  if (profile.numbers >= tuning::least_inputs_to_select &&
      profile.rows < tuning::selecting_rows_a_column * profile.numbers && !options.weight_decay &&
      plan.task.log_outputs().empty()) {
    recipe.settings.sparsity = tuning::strong_sparsity;
    recipe.settings.dropout = 0;
    all.push_back(recipes.stochastic(recipe, ", strong input selection"));
    if (!options.layers && options.method == Method::automatic) {
      all.push_back(recipes.screened_solver(plan));
    }
  }
}

/// The first is the linear baseline.
inline std::vector<Candidate> list_candidates(const Recipes& recipes) {
  const DataProfile& profile = recipes.profile();
  const DatasetView& data = recipes.data();
  const FitOptions& options = recipes.options();
  const bool free_choice = !options.layers && options.method == Method::automatic;
  const bool wide =
      profile.width >= tuning::least_inputs_to_select && profile.rows < 10 * profile.width;
  // Given enough rows, a solver adds nothing to what lookups make of cycles and many categories,
  // unless it is precision.
  const bool is_intricate =
      profile.has_dates_or_positions && profile.rows > tuning::cheap_rows && !profile.few_rows;
  Look look{tuning::look_rows, tuning::intricate_look_limit};
  if (!is_intricate) {
    const std::size_t rows =
        std::max(tuning::look_rows, tuning::look_rows_an_input * profile.width);
    look = {2 * profile.rows >= 3 * rows && !profile.few_rows ? rows : 0, tuning::look_limit};
  }
  // A solver's narrow layer is too little for many inputs, or for many classes.
  const bool suits_solvers =
      profile.few_rows || (profile.width <= 64 && (!recipes.task().is_classes() ||
                                                   (data.outputs() <= 10 && !is_intricate)));
  // On a handful of rows a line often wins by chance, where a solver's prior does as well anyway.
  const bool linear = free_choice && !options.weight_decay &&
                      (!profile.few_rows || wide || profile.constant_targets);

  const std::vector<EncodingPlan> plans = recipes.plans();
  std::vector<Candidate> all{recipes.linear(plans.front(), false)};
  const bool linear_layers = options.layers && options.layers->empty() &&
                             options.method == Method::automatic && !options.weight_decay;
  if (linear_layers || (linear && profile.constant_targets)) {
    return all;
  }
  all[0].prior = linear ? all[0].prior : 0;
  for (const EncodingPlan& plan : plans) {
    if (linear && (wide || !plan.task.log_outputs().empty())) {
      all.push_back(recipes.linear(plan, wide));
    }
    if (options.method != Method::adam && (!free_choice || suits_solvers)) {
      const std::size_t first = all.size();
      add_solver_candidates(recipes, plan, all);
      for (Candidate& solver : std::span(all).subspan(first)) {
        solver.look = free_choice ? look : Look{};
      }
    }
    // Lookup tables can learn the logarithm of an input for themselves.
    const bool suits_stochastic =
        plan.task.log_outputs().empty() ? plan.log_inputs.empty() : profile.skewed_target;
    if (options.method == Method::adam ||
        (options.method == Method::automatic && !profile.few_rows && suits_stochastic)) {
      add_stochastic_candidates(recipes, plan, all);
    }
  }
  return all;
}

}  // namespace bpnn::detail
