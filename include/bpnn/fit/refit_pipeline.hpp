#pragma once

#include <bpnn/fit/adapt/drift.hpp>
#include <bpnn/fit/adapt/fine_tuning.hpp>
#include <bpnn/fit/adapt/group_offsets.hpp>
#include <bpnn/fit/checked_options.hpp>
#include <bpnn/fit/finishing.hpp>
#include <bpnn/fit/search/recipes.hpp>
#include <bpnn/fit/uncertainty/later_rows.hpp>

namespace bpnn::detail {

/// Cross-validates ways of changing a model, from none through gains and offsets to training its
/// weights further, and takes the smallest change that the new rows call for.
class RefitPipeline {
 public:
  RefitPipeline(const Model& model, const DatasetView& data, const FitOptions& options,
                const Engines& engines)
      : control_(options),
        old_(model.parts()),
        data_(data),
        options_(checked_options(data, options)),
        engines_(engines),
        folds_(data, options_.seed, options_.series, tuning::refit_folds),
        validation_(data, folds_, options_) {
    if (options_.layers || options_.method != Method::automatic || options_.weight_decay ||
        !options_.monotonic.empty()) {
      reject(
          "refit keeps the model's layers and monotonic inputs, and chooses its own method and "
          "weight decay; leave those options out, or use fit");
    }
    if (options_.max_parameters > 0 && options_.max_parameters < model.parameter_count()) {
      reject("max_parameters: refit keeps the model's size, which is ", model.parameter_count(),
             "; use fit for a smaller one");
    }
    if (data.outputs() > model.outputs()) {
      reject("refit: the model has no class \"", data.schema->classes.back(),
             "\"; use fit to add one");
    }
    check_targets_span_folds(data, folds_);
    check_positive_targets();
    check_gaps();
    if (old_.offsets.table.width > 0 && !data.has_classes()) {
      levelled_ = targets_without(old_.offsets, data);
    }
    options_.monotonic = old_.monotonic;
    options_.bounds = options_.bounds.empty() ? bounds_that_hold() : options_.bounds;
    // A model that was made small for a device must stay so. Others may gain noise networks.
    if (options_.max_parameters == 0 && model.networks() == 1 && model.has_intervals()) {
      options_.max_parameters = model.parameter_count();
    }
  }

  Fit run() const {
    control_.proceed();
    const std::vector<Drift> all = drifts();
    std::deque<Trial> trials;
    for (const Drift& drift : all) {
      trials.push_back(validation_.trial_of(attempt(drift, 0)));
    }
    const std::size_t folds = folds_.count_to_hold(tuning::refit_held_out_rows);
    const Drift& drift = all[best_of(trials, folds, control_.part(0.3, 0.3))];
    for (const double strength : {1.0, 0.01}) {
      trials.push_back(validation_.trial_of(attempt(drift, strength)));
    }
    const std::size_t best = best_of(trials, folds, control_.part(0.5, 0.6));
    Selection selection = selection_of(trials, best);
    if (!folds_.clusters().time()) {
      return finished(std::move(selection));
    }
    const auto growth =
        ForwardSplit(data_, folds_, options_).growth(selection, control_.part(0, 0.5));
    Fit fit = finished(std::move(selection));
    allow_for_later_rows(growth, fit);
    return fit;
  }

 private:
  Fit finished(Selection selection) const {
    selection.offsets = old_.offsets;
    selection.offsets.narrowing.resize(
        old_.offsets.table.width > 0 && !data_.has_classes() ? data_.targets : 0, 1);
    Fit fit = finish(std::move(selection), folds_, joint_domain(), options_,
                     engines_.stochastic_network, control_);
    if (old_.offsets.table.width > 0) {
      allow_for_kept_offsets(data_, fit);
    }
    return fit;
  }

  void check_positive_targets() const {
    const Task task = Task::of(data_, old_.members);
    for (const std::size_t k : task.log_outputs()) {
      for (const std::size_t row : folds_.shuffled_rows()) {
        if (data_.target(row, k) <= 0) {
          reject("refit: the model predicts the logarithm of \"", data_.target_name(k),
                 "\", so its values must be above zero, got ", data_.target(row, k),
                 "; correct that row, or use fit");
        }
      }
    }
  }

  /// The networks have an input for a gap only where their first rows had one.
  void check_gaps() const {
    const auto columns = data_.columns();
    for (std::size_t c = 0; c < columns.size(); ++c) {
      const ColumnDomain* const known = old_domain_at(columns[c].first);
      for (const std::size_t row : folds_.shuffled_rows()) {
        if (known == nullptr
                ? std::isnan(data_.row(row)[columns[c].first])
                : !known->had_gaps && !known->is_position && known->is_missing(data_.row(row))) {
          reject("refit: \"", data_.column_name(c), "\" is missing ",
                 data_.lines.empty() ? text("in row ", row) : text("on line ", data_.lines[row]),
                 ", and the model has no input for gaps in it; fill or leave out such rows, or use "
                 "fit");
        }
      }
    }
  }

  const ColumnDomain* old_domain_at(std::size_t input) const {
    const auto found = std::ranges::lower_bound(old_.domain, input, {}, &ColumnDomain::first);
    return found == old_.domain.end() ? nullptr : &*found;
  }

  /// The model's bounds, less those that a new row passes.
  std::vector<Bounds> bounds_that_hold() const {
    std::vector<Bounds> bounds = old_.bounds;
    bounds.resize(data_.has_classes() ? 0 : data_.targets);
    for (std::size_t k = 0; k < bounds.size(); ++k) {
      const ColumnSample target(data_.y + k, data_.targets, folds_.shuffled_rows());
      bounds[k].low = target.at(0) < bounds[k].low ? Bounds{}.low : bounds[k].low;
      bounds[k].high = target.at(1) > bounds[k].high ? Bounds{}.high : bounds[k].high;
    }
    return bounds;
  }

  std::vector<Drift> drifts() const {
    const std::size_t terms = data_.has_classes() ? 0 : 2;
    std::vector<Drift> all{{"the old networks, unchanged"}};
    if (terms > 0) {
      all.push_back({"the old networks with a new offset", {}, 1});
      all.push_back({"the old networks with a new gain and offset", {}, 2});
    }
    const auto columns = data_.columns();
    Indices numbers;
    for (std::size_t c = 0; c < columns.size() && columns.size() <= tuning::most_drifting_columns;
         ++c) {
      if (columns[c].column.is_number()) {
        numbers.push_back(columns[c].first);
        const std::string name =
            "the old networks with a new gain and offset for " + data_.column_name(c);
        all.push_back({name, {columns[c].first}});
        if (terms > 0) {
          all.push_back({name + " and the output", {columns[c].first}, terms});
        }
      }
    }
    if (numbers.size() > 1) {
      all.push_back({"the old networks with new gains and offsets throughout", numbers, terms});
    }
    std::erase_if(all, [&](const Drift& drift) {
      return drift.parameters(data_) + 1 >= folds_.shuffled_rows().size() * data_.targets;
    });
    return all;
  }

  /// `strength` is that of the penalty in `fine_tuned`, or 0 to leave the weights alone. Among so
  /// many attempts one would win by luck, so the prior falls with each parameter. Training further
  /// counts as two.
  Candidate attempt(const Drift& drift, double strength) const {
    const auto train = [this, drift, strength](const Split& split) {
      DatasetView within = data_;
      within.y = levelled_.empty() ? data_.y : levelled_.data();
      std::vector<Member> members = DriftFit(old_, drift, data_, split.training)
                                        .run(split.control.part(strength > 0 ? 0.1 : 1));
      for (std::size_t m = 0; strength > 0 && m < members.size() && split.control.proceed(); ++m) {
        const RunControl own = split.control.part(0.9 / static_cast<double>(members.size()),
                                                  1 / static_cast<double>(members.size() - m));
        members[m] = fine_tuned(members[m], within, split.training, old_, strength, own);
      }
      std::vector<double> predictions = predict_rows(members, data_, split.held_out);
      for (std::size_t i = 0; i < split.held_out.size(); ++i) {
        old_.offsets.apply(old_.offsets.of(data_.row(split.held_out[i])),
                           &predictions[i * old_.outputs]);
      }
      return Trained{std::move(members), std::move(predictions)};
    };
    const auto parameters = static_cast<double>(drift.parameters(data_) + (strength > 0 ? 2 : 0));
    return {.name = drift.name + (strength > 0 ? ", and trained further" : ""),
            .train = train,
            .cost = 1 + parameters,
            .prior = 1 / (1 + parameters)};
  }

  /// Brings the trials up to this many folds first.
  std::size_t best_of(std::deque<Trial>& trials, std::size_t folds,
                      const RunControl& control) const {
    std::vector<Trial*> running(trials.size());
    std::ranges::transform(trials, running.begin(), [](Trial& trial) { return &trial; });
    validation_.extend(running, folds, control);
    Indices sound;
    for (std::size_t t = 0; t < trials.size(); ++t) {
      if (!trials[t].has_failed()) {
        sound.push_back(t);
        trials[t].held_out.limit(options_.bounds);
        folds = std::min(folds, trials[t].held_out.folds());
      }
    }
    if (sound.empty()) {
      reject(
          "refit: the model's predictions for these rows are not finite; check their units, or use "
          "fit");
    }
    std::vector<Stacking::Entrant> entrants;
    for (const std::size_t t : sound) {
      entrants.push_back({trials[t].held_out.first(folds), trials[t].candidate.prior});
    }
    return sound[ranking(Stacking(entrants, Task::of(data_)).shares(1)).back()];
  }

  Selection selection_of(std::deque<Trial>& trials, std::size_t best) const {
    Trial& winner = trials[best];
    const std::vector<Trained> whole = validation_.retrain(winner, 1, control_.part(0.15, 0.7));
    const Recipes recipes(data_, folds_, options_, engines_);
    Trial linear = validation_.trial_of(recipes.linear(recipes.plain_plan(), false));
    validation_.extend({&linear}, winner.folds.size(), control_.part(0, 0.3));

    Selection selection{(whole.empty() ? winner.folds : whole).front().members,
                        {},
                        winner.held_out,
                        linear.held_out};
    selection.ingredients = {{winner.candidate, data_.fitted, 1, 0, {}}};
    for (const Trained& fold : winner.folds) {
      selection.fold_members.push_back(fold.members);
    }
    for (const Trial& trial : trials) {
      const bool won = &trial == &winner;
      if (!trial.has_failed()) {
        selection.candidates.push_back({trial.candidate.name, trial.held_out.error(),
                                        won ? 1.0 : 0.0, won ? selection.members.size() : 0,
                                        trial.folds.size()});
      }
    }
    if (Trial& unchanged = trials.front(); !unchanged.has_failed()) {
      unchanged.held_out.limit(old_.bounds);
      selection.notices.push_back(text("On these rows the old model's ",
                                       data_.has_classes() ? "error rate" : "RMSE", " is ",
                                       rounded(unchanged.held_out.error()), '.'));
    }
    return selection;
  }

  /// The old ranges, widened to the new rows.
  Domain joint_domain() const {
    if (old_.domain.empty()) {
      return measure_domain(data_, folds_, control_.part(0));
    }
    Domain domain;
    for (const auto& span : data_.columns()) {
      const ColumnDomain& old = *old_domain_at(span.first);
      ColumnDomain& column = domain.emplace_back(span.is_quantity() ? old : blank_domain(span));
      column.had_gaps = old.had_gaps;
      if (const ColumnSample sample(data_.x + span.first, data_.inputs, folds_.shuffled_rows());
          span.is_quantity() && !sample.sorted.empty()) {
        column.is_whole = column.is_whole && sample.is_whole;
        column.low = std::min(column.low, sample.sorted.front());
        column.high = std::max(column.high, sample.sorted.back() + margin_for_later(span, sample));
      }
    }
    return domain;
  }

  RunControl control_;
  const ModelParts& old_;
  const DatasetView& data_;
  FitOptions options_;
  Engines engines_;
  Folds folds_;
  CrossValidation validation_;
  std::vector<double> levelled_;  // numeric targets without the offsets of their groups
};

}  // namespace bpnn::detail
