#pragma once

#include <bpnn/fit/checked_options.hpp>
#include <bpnn/fit/compress/size_limit.hpp>
#include <bpnn/fit/finishing.hpp>
#include <bpnn/fit/search/catalogue.hpp>
#include <bpnn/fit/search/target_groups.hpp>
#include <bpnn/fit/tuning.hpp>

namespace bpnn::detail {

/// The whole of `fit`: it races the candidates for each group of targets, blends the best, shrinks
/// the result if it is over the size limit, and adds the intervals and the summary.
class FitPipeline {
 public:
  FitPipeline(const DatasetView& data, const FitOptions& options, const Engines& engines)
      : data_((check_values(data), data)),
        options_(checked_options(data, options)),
        engines_(engines),
        folds_(data, options.seed),
        clock_(options.time_budget) {
    const std::string_view activation = engines.solver_activation.name();
    const std::array rising{Tanh::name, Sigmoid::name, Relu::name, LeakyRelu::name};
    if (!options_.monotonic.empty() && std::ranges::count(rising, activation) == 0) {
      reject(
          "monotonic: expected an activation that never falls (the default, Tanh, Sigmoid, Relu "
          "or LeakyRelu), got ",
          activation);
    }
    check_targets_span_folds(data, folds_);
  }

  Fit run() const {
    const ProgressRange progress{options_.progress};
    std::optional<SizeLimit> limit;
    if (options_.max_parameters > 0) {
      limit.emplace(data_, folds_, options_, engines_);
    }
    progress(0);
    const double selection_share = limit ? 0.45 : 0.95;
    Selection selection =
        select(selection_share * clock_.seconds_left(), progress.part(0, selection_share));
    if (limit && !limit->holds(selection.members)) {
      selection = shrink(*limit, selection, progress.part(selection_share, 0.95));
    }
    Fit fit =
        finish(data_, folds_, std::move(selection), measure_domain(data_, folds_.shuffled_rows()),
               options_, engines_.adam_network, clock_.seconds_left());
    note_gaps(fit);
    progress(1);
    return fit;
  }

 private:
  Selection select(double seconds, const ProgressRange& progress) const {
    const Stopwatch clock(seconds);
    const std::vector<Indices> groups =
        group_targets(data_, folds_, options_, engines_, clock.seconds_left() / 5);
    const auto count = static_cast<double>(groups.size());
    Selection selection;
    for (std::size_t g = 0; g < groups.size(); ++g) {
      const auto done = static_cast<double>(g);
      const Stopwatch own(clock.seconds_left() / (count - done));
      const ProgressRange part = progress.part(done / count, (done + 1) / count);
      DatasetView group = data_;
      group.fitted = groups[g];
      std::vector<Candidate> candidates = list_candidates({group, folds_, options_, engines_});
      const std::size_t first_free = candidates.size();
      add_unconstrained(group, candidates);

      const CrossValidation validation(group, folds_, options_);
      Race race(validation, std::move(candidates));
      race.run(g == 0 ? folds_.count() : selection.fold_members.size(), own, part.part(0, 0.9));
      Selector(validation, race, options_.networks / groups.size())
          .add_to(selection, own, part.part(0.9, 1));
      note_contradiction(group, race, first_free, selection);
    }
    return selection;
  }

  Selection shrink(const SizeLimit& limit, const Selection& teacher,
                   const ProgressRange& progress) const {
    const std::size_t count =
        std::min(teacher.fold_members.size(), folds_.count_to_hold(tuning::student_held_out_rows));
    const Stopwatch clock(0.9 * clock_.seconds_left());
    const CrossValidation validation(data_, folds_, options_);
    Race race(validation, limit.candidates(teacher));
    race.run(count, clock, progress.part(0, 0.9));
    Selection selection{.notices = teacher.notices};
    Selector(validation, race, 1).add_to(selection, clock, progress.part(0.9, 1));
    const auto rows = folds_.rows_in(0, race.folds_done());
    const double unlimited_error = overall_error(data_, rows, teacher.predictions);
    // A fold's teacher stopped early on that fold, which flatters its student. So the small model
    // is never credited with less error than the teacher's own estimate, which is free of that.
    if (overall_error(data_, rows, selection.predictions) < unlimited_error) {
      std::copy_n(teacher.predictions.begin(), selection.predictions.size(),
                  selection.predictions.begin());
    }
    selection.notices.push_back(
        text("Without the limit on parameters, the held-out error would be ",
             rounded(unlimited_error), '.'));
    return selection;
  }

  /// Free networks, which show whether the data contradict a monotonic constraint.
  void add_unconstrained(const DatasetView& group, std::vector<Candidate>& candidates) const {
    if (options_.monotonic.empty()) {
      return;
    }
    FitOptions free = options_;
    free.monotonic.clear();
    const Recipes recipes(group, folds_, free, engines_);
    candidates.push_back(folds_.shuffled_rows().size() < 2000
                             ? recipes.solver({}, recipes.shallow_layers())
                             : recipes.adam(recipes.main_recipe({})));
    candidates.back().name += ", unconstrained";
    candidates.back().usable = false;
    candidates.back().reference = true;
  }

  void note_contradiction(const DatasetView& group, Race& race, std::size_t free,
                          Selection& selection) const {
    for (std::size_t t = 0; !options_.monotonic.empty() && t < Residuals::targets(group); ++t) {
      const std::vector<double>& unconstrained = race.trials()[free].predictions;
      std::vector<double> constrained = race.trials()[race.contenders(t).front()].predictions;
      constrained.resize(unconstrained.size());
      const Residuals& measure = race.residuals(t);
      const double ratio = measure.mean_loss(constrained) / measure.mean_loss(unconstrained);
      // In nearly exact data, a large ratio can still be a trifle.
      if (ratio > tuning::contradiction_ratio && measure.mean_loss(constrained) > 1e-3 &&
          paired_t(measure.losses(constrained), measure.losses(unconstrained)) >
              tuning::contradiction_t) {
        selection.notices.push_back(text(
            "The data contradict the monotonic constraint: with it, the held-out error of \"",
            group.target_name(group.fitted[t]), "\" is ", std::setprecision(3), std::sqrt(ratio),
            " times as large. The model obeys it anyway; check the directions."));
      }
    }
  }

  /// `dataset` tells of gaps in a table. In a bare array, NaN may be an accident.
  void note_gaps(Fit& fit) const {
    const Domain& domain = fit.model.parts().domain;
    const auto first = std::ranges::find(domain, true, &ColumnDomain::had_gaps);
    if (data_.schema->inputs.empty() && first != domain.end()) {
      fit.summary.notices.push_back(text("NaN was learned as a missing value in ",
                                         std::ranges::count(domain, true, &ColumnDomain::had_gaps),
                                         " of the columns of X, the first being column ",
                                         first->first, '.'));
    }
  }

  const DatasetView& data_;
  FitOptions options_;
  Engines engines_;
  Folds folds_;
  Stopwatch clock_;
};

}  // namespace bpnn::detail
