#pragma once

#include <bpnn/fit/checked_options.hpp>
#include <bpnn/fit/compress/shrinking.hpp>
#include <bpnn/fit/finishing.hpp>
#include <bpnn/fit/search/catalogue.hpp>
#include <bpnn/fit/search/target_groups.hpp>
#include <bpnn/fit/task/bounds.hpp>

namespace bpnn::detail {

/// The whole of `fit`: it races the candidates for each group of targets, blends the best, shrinks
/// the result if it has a size limit, and adds the intervals and the summary.
class FitPipeline {
 public:
  FitPipeline(const DatasetView& data, const FitOptions& options, const Engines& engines)
      : control_(options),
        data_((check_values(data), data)),
        options_(checked_options(data, options)),
        engines_(engines),
        folds_(data, options.seed, options.series) {
    const std::string_view activation = engines.solver_activation.name();
    const std::array rising{Tanh::name, Sigmoid::name, Relu::name, LeakyRelu::name};
    if (!options_.monotonic.empty() && std::ranges::count(rising, activation) == 0) {
      reject(
          "monotonic: expected an activation that never falls (the default, Tanh, Sigmoid, Relu "
          "or LeakyRelu), got ",
          activation);
    }
    check_targets_span_folds(data, folds_);
    if (options.bounds.empty()) {
      options_.bounds = natural_bounds(data, folds_.shuffled_rows());
      notices_ = bounds_notices(data, options_.bounds);
    }
    domain_ = measure_domain(data, folds_, control_.part(0));
  }

  Fit run() const { return finished(choose(data_, control_.part(0.95, 0.9))); }

  // The steps of `run`, for the fit of a `Dataset`, which adds its own.

  const Folds& folds() const { return folds_; }
  const FitOptions& options() const { return options_; }
  const RunControl& control() const { return control_; }

  /// The `data` may have other targets than the pipeline's, and must outlive the result.
  Selection choose(const DatasetView& data, const RunControl& control,
                   bool may_take_logarithms = true) const {
    control.proceed();
    std::optional<SizeLimit> limit;
    if (options_.max_parameters > 0) {
      limit.emplace(data, folds_, options_, engines_);
    }
    Selection selection =
        select(data, limit ? control.part(0.48, 0.45) : control.part(1), may_take_logarithms);
    if (limit) {
      return Shrinking(data, folds_, options_, *limit, selection, fallback())
          .run(control.part(0.52, 0.95));
    }
    return selection;
  }

  Fit finished(Selection selection) const {
    selection.notices.insert(selection.notices.begin(), notices_.begin(), notices_.end());
    note_gaps(selection.notices);
    return finish(std::move(selection), folds_, domain_, options_, engines_.stochastic_network,
                  control_);
  }

 private:
  using Fallback = Selector::Fallback;

  Selection select(const DatasetView& data, const RunControl& control,
                   bool may_take_logarithms) const {
    DatasetView ordered = data;
    ordered.fitted = ordered_outputs(data, folds_);
    const std::vector<Indices> groups =
        group_targets(ordered, folds_, options_, engines_, control.part(0, 0.2));
    std::vector<Selection> parts;
    for (const Indices& outputs : groups) {
      const RunControl own = control.part(1 / static_cast<double>(groups.size()),
                                          1 / static_cast<double>(groups.size() - parts.size()));
      DatasetView group = data;
      group.fitted = outputs;
      const Recipes recipes(group, folds_, options_, engines_, own.part(0, 0.1));
      std::vector<Candidate> candidates = list_candidates(recipes);
      std::erase_if(candidates, [&](const Candidate& candidate) {
        return !may_take_logarithms && !candidate.task.log_outputs().empty();
      });
      const std::size_t unconstrained = candidates.size();
      if (!options_.monotonic.empty()) {
        candidates.push_back(unconstrained_candidate(group, own));
      }
      const CrossValidation validation(group, folds_, options_);
      const std::size_t networks = options_.networks / groups.size();
      Race race(validation, std::move(candidates), networks);
      race.run(parts.empty() ? folds_to_run() : parts.back().held_out.folds(), own.part(0.9, 0.9));
      parts.push_back(Selector(validation, race).select(networks, fallback(), own.part(0.1)));
      if (!options_.monotonic.empty()) {
        note_contradiction(parts.back(), race.trials()[unconstrained]);
      }
    }
    return joined(parts, data, folds_);
  }

  /// With less effort, fewer folds are run, but never too few to measure an error.
  std::size_t folds_to_run() const {
    const double share = Effort{options_.effort}.folds();
    return std::max(
        static_cast<std::size_t>(std::lround(share * static_cast<double>(folds_.count()))),
        folds_.count_to_hold(tuning::least_held_out_rows));
  }

  /// Whoever asks for a kind of network gets it, unless there was no time to train it.
  Fallback fallback() const {
    return options_.layers || options_.method != Method::automatic || options_.weight_decay
               ? Fallback::if_cut_short
               : Fallback::if_better;
  }

  /// A free network, which shows whether the data contradict a monotonic constraint.
  Candidate unconstrained_candidate(const DatasetView& group, const RunControl& control) const {
    FitOptions free = options_;
    free.monotonic.clear();
    const Recipes recipes(group, folds_, free, engines_, control);
    Candidate candidate = folds_.shuffled_rows().size() < 2 * tuning::cheap_rows
                              ? recipes.solver(recipes.plain_plan(), recipes.shallow_layers())
                              : recipes.stochastic(recipes.main_recipe(recipes.plain_plan()));
    candidate.name += ", unconstrained";
    candidate.prior = 0;
    candidate.enough_folds = folds_.count_to_hold(tuning::cheap_rows);
    return candidate;
  }

  static void note_contradiction(Selection& selection, const Trial& unconstrained) {
    const OutOfFold free = unconstrained.held_out.first(selection.held_out.folds());
    if (unconstrained.has_failed() || free.folds() == 0) {
      return;
    }
    const DatasetView& data = free.data();
    const std::vector<double> with = selection.held_out.first(free.folds()).losses(Task::of(data));
    const std::vector<double> without = free.losses(Task::of(data));
    const double loss = free.moments(with).mean();
    const double ratio = loss / free.moments(without).mean();
    // In nearly exact data, a large ratio can still be a trifle.
    if (ratio > tuning::contradiction_ratio && loss > 1e-3 &&
        free.excess(with, without) > tuning::clear_difference) {
      selection.notices.push_back(
          text("The data contradict the monotonic constraint: with it, the held-out error of \"",
               data.target_name(data.has_classes() ? 0 : data.fitted.front()), "\" is ",
               std::setprecision(3), std::sqrt(ratio),
               " times as large. The model obeys it anyway; check the directions."));
    }
  }

  /// `dataset` tells of gaps in a table. In a bare array, NaN may be an accident.
  void note_gaps(std::vector<std::string>& notices) const {
    const auto first = std::ranges::find(domain_, true, &ColumnDomain::had_gaps);
    if (data_.schema->inputs.empty() && first != domain_.end()) {
      notices.push_back(text("NaN was learned as a missing value in ",
                             std::ranges::count(domain_, true, &ColumnDomain::had_gaps),
                             " of the columns of X, the first being column ", first->first, '.'));
    }
  }

  RunControl control_;
  const DatasetView& data_;
  FitOptions options_;  // with the bounds of every target
  Engines engines_;
  Folds folds_;
  Domain domain_;
  std::vector<std::string> notices_;
};

}  // namespace bpnn::detail
