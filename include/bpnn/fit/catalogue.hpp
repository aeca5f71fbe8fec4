#pragma once

#include <bpnn/data/folds.hpp>
#include <bpnn/fit/candidates/adam.hpp>
#include <bpnn/fit/candidates/linear.hpp>
#include <bpnn/fit/candidates/screening.hpp>
#include <bpnn/fit/candidates/solver.hpp>
#include <bpnn/fit/fit_options.hpp>

namespace bpnn::detail {

/// The code that depends on the activation and the loss. All the rest of `fit` is compiled once.
struct Engines {
  LossFactory solver_loss;
  AnyActivation solver_activation;
  NetworkFactory adam_network;
  AnyActivation adam_activation;
  NetworkFactory smooth_network;  // Adam with the solvers' activation
};

/// Lists the candidates that the options allow and the shape of the data gives a chance.
class Catalogue {
 public:
  Catalogue(const DatasetView& data, const Folds& folds, const FitOptions& options,
            const Engines& engines)
      : data_(data),
        options_(options),
        engines_(engines),
        rows_(folds.shuffled_rows().size()),
        few_rows_(folds.distinct_rows() < Folds::few_rows) {
    plain_.monotonic = options.monotonic;
    logarithmic_ = plain_;
    for (const auto& [first, categories] : data.columns()) {
      if (categories == 0) {
        const ColumnSample sample(data.x + first, data.inputs, folds.shuffled_rows());
        numbers_ += sample.is_constant() ? 0 : 1;
        long_tails_ = long_tails_ || sample.has_long_tail();
        if (sample.is_spread_by_ratios()) {
          logarithmic_.log_inputs.push_back(first);
        }
      }
    }
    for (std::size_t k = 0; !data.has_classes() && k < data.fitted.size(); ++k) {
      const ColumnSample sample(data.y + data.fitted[k], data.targets, folds.shuffled_rows());
      constant_ = (k == 0 || constant_) && sample.is_constant();
      skewed_target_ = skewed_target_ || sample.is_spread_by_ratios();
      if (sample.spans(3)) {  // a narrower one's logarithm is nearly a straight line
        logarithmic_.log_outputs.push_back(data.fitted[k]);
      }
    }
  }

  /// The first is the linear baseline.
  std::vector<Candidate> candidates() const {
    const bool free_choice = !options_.layers && options_.method == Method::automatic;
    const bool wide = data_.inputs >= min_inputs_to_select && rows_ < 10 * data_.inputs;
    std::vector<Candidate> all{linear(plain_, false)};
    all[0].reference = true;
    all[0].usable = free_choice && !options_.weight_decay && (!few_rows_ || wide || constant_);
    if (constant_ && all[0].usable) {
      return all;
    }
    for (const EncodingPlan& plan : plans()) {
      if (all[0].usable && wide) {
        all.push_back(linear(plan, true));
      } else if (all[0].usable && !plan.log_outputs.empty()) {
        all.push_back(linear(plan, false));
      }
      if (options_.method != Method::adam && (!free_choice || suits_solvers())) {
        add_solvers(plan, all);
      }
      if (options_.method == Method::adam ||
          (options_.method == Method::automatic && (!few_rows_ || all.size() == 1) &&
           (plan.log_outputs.empty() ? plan.log_inputs.empty() : skewed_target_))) {
        add_adam(plan, all);
      }
    }
    return all;
  }

  /// The main candidate: 64-64 units behind a lookup table for each numeric column.
  AdamRecipe main_recipe(EncodingPlan plan) const {
    const auto rows = static_cast<double>(rows_);
    const std::size_t batch = rows_ < 5000 ? 64 : rows_ < 100'000 ? 128 : 256;
    const double epochs = 100 * std::min(1.0, std::sqrt(10'000 / rows));
    const double epoch = std::max(1.0, rows / static_cast<double>(batch));
    // Few rows need many epochs, though not without end.
    const double steps = std::max(epochs * epoch, std::min<double>(6000, 1000 * epoch));
    plan.clip = Clip::all;
    // Whoever gives the layers has chosen the model's size, which tables would swell.
    plan.intervals = options_.layers ? 0 : std::min<std::size_t>(64, rows_ / 8);
    plan.table_width = numbers_ > 100 ? 1 : numbers_ > 40 ? 2 : 4;
    const bool monotonic = !plan.monotonic.empty();
    const std::size_t width = 64;
    AdamRecipe recipe{std::move(plan), options_.layers.value_or(Indices{width, width}),
                      monotonic ? engines_.smooth_network : engines_.adam_network,
                      static_cast<std::size_t>(steps), batch};
    // Dropout helps where a network could memorise the rows by their many columns, and hurts
    // elsewhere.
    const bool few_rows_a_column = rows_ < 20 * data_.inputs && !options_.weight_decay;
    recipe.settings.dropout = few_rows_a_column ? 0.04 : 0;
    recipe.settings.weight_decay = options_.weight_decay;
    if (recipe.hidden.empty()) {
      recipe.plan.clip = Clip::none;
    }
    return recipe;
  }

  Candidate adam(const AdamRecipe& recipe, const char* detail = "") const {
    const AnyActivation activation = recipe.make == engines_.smooth_network
                                         ? engines_.solver_activation
                                         : engines_.adam_activation;
    return adam_candidate(
        text(describe(recipe.hidden, activation), ", Adam",
             recipe.plan.intervals > 0 ? ", lookup tables" : "", detail, describe(recipe.plan)),
        recipe, data_);
  }

  /// One network by the solver that suits its size.
  Candidate solver(const EncodingPlan& plan, const Indices& usual_hidden,
                   std::size_t iterations) const {
    const SolverRecipe recipe = solver_recipe(plan, usual_hidden, iterations, data_.inputs);
    return solver_candidate(describe(recipe), recipe, data_);
  }

  SolverRecipe solver_recipe(EncodingPlan plan, const Indices& usual_hidden, std::size_t iterations,
                             std::size_t inputs) const {
    const Indices hidden = options_.layers.value_or(usual_hidden);
    const std::size_t weights = topology_of(inputs, hidden, data_.fitted.size()).parameters();
    const bool marquardt = options_.method == Method::levenberg_marquardt ||
                           (options_.method == Method::automatic && !data_.has_classes() &&
                            weights <= max_marquardt_weights);
    plan.clip = hidden.empty() ? Clip::none : plan.clip;
    SolverRecipe recipe{plan,       hidden,    engines_.solver_loss, engines_.solver_activation,
                        iterations, marquardt, options_.weight_decay};
    if (marquardt) {
      recipe.max_rows = std::max(max_solver_rows / data_.fitted.size(), max_solver_rows / 10);
      if (!options_.weight_decay) {
        recipe.input_gain = hidden.size() > 1 ? 0.3 : 1;
        recipe.target_gain = hidden.size() > 1 ? 0.1 : 1;
      }
    } else {
      recipe.iterations *= 3;
      recipe.weight_decay = options_.weight_decay.value_or((data_.has_classes() ? 0.3 : 0.03) /
                                                           static_cast<double>(rows_));
    }
    return recipe;
  }

  /// About 180 weights: the time of Levenberg-Marquardt grows with their square.
  std::size_t solver_units() const {
    return std::clamp<std::size_t>(
        std::min<std::size_t>(180 / (data_.inputs + 1 + data_.fitted.size()), rows_ / 2), 8, 60);
  }

  Candidate linear(EncodingPlan plan, bool sparse) const {
    // The baseline is the plain linear model that users know.
    const bool baseline = !sparse && plan.log_outputs.empty();
    plan.clip = baseline ? Clip::none : plan.clip;
    return linear_candidate(
        text(describe({}, Linear{}), sparse ? ", elastic net" : ", ridge", describe(plan)),
        {plan, engines_.solver_loss, sparse}, data_);
  }

  /// Without logarithms, and then with each kind that the data suit.
  std::vector<EncodingPlan> plans() const {
    std::vector<EncodingPlan> all{plain_};
    if (options_.layers && options_.layers->empty()) {
      return all;
    }
    if (!logarithmic_.log_inputs.empty()) {
      all.push_back(logarithmic_);
      all.back().log_outputs.clear();
    }
    if (!logarithmic_.log_outputs.empty()) {
      all.push_back(logarithmic_);
    }
    return all;
  }

 private:
  static constexpr std::size_t max_marquardt_weights = 400;
  static constexpr std::size_t min_inputs_to_select = 10;

  /// A narrow layer is too little for many inputs, or for many classes.
  bool suits_solvers() const {
    return few_rows_ || (data_.inputs <= 64 && (!data_.has_classes() || data_.outputs() <= 10));
  }

  void add_solvers(const EncodingPlan& plan, std::vector<Candidate>& all) const {
    std::vector<Candidate> refinements;
    if (!options_.layers && !few_rows_) {
      std::size_t units = 4;
      while (topology_of(data_.inputs, {units + 1, units + 1}, data_.fitted.size()).parameters() <=
             280) {
        ++units;
      }
      refinements.push_back(solver(plan, {units, units}, 150));
    }
    if (long_tails_ && plan.log_inputs.empty()) {  // a long tail may be real, and not mistakes
      EncodingPlan unclipped = plan;
      unclipped.clip = Clip::none;
      (rows_ <= 1000 ? all : refinements).push_back(solver(unclipped, {solver_units()}, 100));
    }
    // On few rows, one layer's result says little about two. Nor can it form every monotonic shape.
    if ((data_.inputs <= 12 && rows_ <= 500 && !data_.has_classes()) ||
        (!plan.monotonic.empty() && rows_ <= 1000)) {
      all.insert(all.end(), refinements.begin(), refinements.end());
      refinements.clear();
    }
    all.push_back(solver(plan, {solver_units()}, 100));
    all.back().refinements = std::move(refinements);
  }

  /// Where only a few of many columns matter, a solver fits them best once the rest are gone.
  Candidate screened_solver(const EncodingPlan& plan, AdamRecipe screening) const {
    constexpr std::size_t most_columns = 6;
    screening.steps = 1000;
    screening.settings.selection = 0.15;
    screening.plan.intervals = std::min<std::size_t>(screening.plan.intervals, 8);
    SolverRecipe recipe = solver_recipe(plan, {16}, 100, most_columns);
    Candidate candidate =
        solver_candidate(describe(recipe) + ", on the leading columns", recipe, data_);
    candidate.cost = adam(screening).cost;
    candidate.train = [recipe, screening](const Split& split) {
      SolverRecipe narrowed = recipe;
      narrowed.plan.columns = screen_columns(screening, split, most_columns);
      return train_by_solver(narrowed, split);
    };
    return candidate;
  }

  void add_adam(const EncodingPlan& plan, std::vector<Candidate>& all) const {
    AdamRecipe recipe = main_recipe(plan);
    all.push_back(adam(recipe));
    all.back().favoured = plan.log_outputs.empty();
    if (numbers_ >= min_inputs_to_select && rows_ < 50 * numbers_ && !options_.weight_decay &&
        plan.log_outputs.empty()) {
      recipe.settings.selection = 0.3;
      recipe.settings.dropout = 0;
      all.push_back(adam(recipe, ", strong input selection"));
      if (!options_.layers && options_.method == Method::automatic) {
        all.push_back(screened_solver(plan, recipe));
      }
    }
  }

  std::string describe(const Indices& hidden, AnyActivation activation) const {
    std::string line = text(data_.inputs, '-');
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
                plan.log_outputs.empty() ? "" : ", log target",
                plan.clip == Clip::none && long_tails_ ? ", unclipped" : "");
  }

  const DatasetView& data_;
  const FitOptions& options_;
  const Engines& engines_;
  std::size_t rows_;
  bool few_rows_;
  EncodingPlan plain_;
  EncodingPlan logarithmic_;
  std::size_t numbers_ = 0;  // numeric columns that vary
  bool long_tails_ = false;
  bool skewed_target_ = false;
  bool constant_ = false;  // every target
};

}  // namespace bpnn::detail
