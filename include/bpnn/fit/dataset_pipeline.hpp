#pragma once

#include <bpnn/data/spelling.hpp>
#include <bpnn/fit/adapt/group_offsets.hpp>
#include <bpnn/fit/learners/category_statistics.hpp>
#include <bpnn/fit/pipeline.hpp>
#include <bpnn/fit/uncertainty/later_rows.hpp>

namespace bpnn::detail {

/// The options, with the columns that they name spelled as in the schema.
inline FitOptions respelled(FitOptions options, const Schema& schema) {
  const std::vector<std::string> names = column_names(schema.inputs);
  for (auto* const list : {&options.increasing, &options.decreasing}) {
    for (std::string& name : *list) {
      const std::size_t column = Spellings(names).find(name);
      name = column < Spellings::several ? names[column] : name;
    }
  }
  return options;
}

inline Engines with_statistics(Engines engines) {
  engines.statistics = shared_statistics();
  return engines;
}

/// `fit` for a `Dataset`, whose columns may have many categories, or be its time or its group.
class DatasetPipeline {
 public:
  DatasetPipeline(const Dataset& dataset, const FitOptions& options, const Engines& engines)
      : data_(checked_view(dataset, options)),
        engines_(with_statistics(engines)),
        pipeline_(data_, respelled(options, dataset.schema), engines_) {}

  Fit run() {
    Fit fit = pipeline_.folds().clusters().time()                   ? fit_series()
              : groups_with_offsets(data_, pipeline_.options()) > 0 ? fit_groups()
                                                                    : pipeline_.run();
    fit.summary.notices.insert(fit.summary.notices.begin(), notices_.begin(), notices_.end());
    return fit;
  }

 private:
  /// `FitOptions::series` can overrule what `dataset` made of an identifier.
  DatasetView checked_view(const Dataset& dataset, const FitOptions& options) {
    DatasetView data = view_of(dataset);
    validate(dataset.schema, data.inputs, data.outputs());
    if (const auto column = data.column_for(Column::Role::group);
        column && options.series.value_or(false)) {
      schema_ = dataset.schema;
      schema_.inputs[*column].role = Column::Role::input;
      data.schema = &schema_;
      data.groups = {};
      notices_.push_back(text("Since `series` is set, ", in_quotes(data.column_name(*column)),
                              " is not the group after all, and holds categories."));
    }
    if (options.series == false && data.groups.empty() &&
        dataset.groups_unless_series.size() == data.rows) {
      data.groups = dataset.groups_unless_series;
      notices_.emplace_back(
          "Since the rows are no series, those with the same identifier stay in one fold, and the "
          "error is that on new ones.");
    }
    return data;
  }

  Fit fit_series() {
    const RunControl& control = pipeline_.control();
    const ForwardSplit forward(data_, pipeline_.folds(), pipeline_.options());
    data_.trend = forward.choose_trend(engines_, control.part(0.05, 0.1));
    Selection selection = pipeline_.choose(data_, control.part(0.75, 0.7));
    const auto growth = forward.growth(selection, control.part(0.15, 0.7));
    Fit fit = pipeline_.finished(std::move(selection));
    allow_for_later_rows(growth, fit);
    return fit;
  }

  Fit fit_groups() const {
    const RunControl& control = pipeline_.control();
    const Indices& rows = pipeline_.folds().shuffled_rows();
    const std::size_t groups = groups_with_offsets(data_, pipeline_.options());
    Selection selection =
        pipeline_.choose(data_, control.part(0.7, data_.has_classes() ? 0.85 : 0.5));
    const Task task = Task::of(data_, selection.members);
    const OffsetFit first(data_, task, groups);
    OutOfFold known = first.as_known_groups(selection.held_out);
    selection.offsets = first.offsets_for(selection.members, selection.held_out, rows);
    const auto loss = [&](const OutOfFold& held_out) {
      return held_out.moments(held_out.losses(task)).mean();
    };
    if (!task.is_classes() && loss(known) < tuning::dominant_offsets * loss(selection.held_out)) {
      const std::vector<double> levelled = targets_without(selection.offsets, data_);
      DatasetView within = data_;
      within.y = levelled.data();
      Selection second = pipeline_.choose(within, control.part(0.25, 0.8),
                                          task.log_outputs().size() == data_.targets);
      const Task second_task = Task::of(data_, second.members);
      const OffsetFit again(data_, second_task, groups);
      OutOfFold held_out(data_, pipeline_.folds(), second.held_out.folds());
      held_out.predictions() = second.held_out.predictions();
      if (const OutOfFold better = again.as_known_groups(held_out);
          std::ranges::includes(task.log_outputs(), second_task.log_outputs()) &&
          held_out.folds() >= selection.held_out.folds() && loss(better) < loss(known)) {
        known = better;
        second.offsets = again.offsets_for(second.members, held_out, rows);
        // The levelled targets know every group, so only the first fit can tell how new ones fare.
        second.held_out = selection.held_out;
        second.baseline = selection.baseline;
        selection = std::move(second);
      }
    }
    Fit fit = pipeline_.finished(std::move(selection));
    allow_for_known_groups(std::move(known), fit);
    return fit;
  }

  std::vector<std::string> notices_;
  Schema schema_;  // if the data's own will not do
  DatasetView data_;
  Engines engines_;
  FitPipeline pipeline_;
};

}  // namespace bpnn::detail
