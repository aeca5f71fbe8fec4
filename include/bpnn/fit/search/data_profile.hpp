#pragma once

#include <bpnn/data/column_sample.hpp>
#include <bpnn/data/folds.hpp>
#include <bpnn/fit/learners/encoding_plan.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/fit/validation/run_control.hpp>

namespace bpnn::detail {

/// The facts about the data that decide which candidates have a chance.
struct DataProfile {
  std::size_t rows;
  bool few_rows;
  bool has_standards;
  bool repeats_are_noise;   // since no input varies freely within a standard
  std::size_t width;        // the features, without those of lookups
  std::size_t numbers = 0;  // numeric columns that vary
  bool long_tails = false;  // in any of those
  Indices log_inputs;       // those whose logarithm is worth trying
  Indices log_outputs;      // likewise
  bool skewed_target = false;
  bool constant_targets = false;
  bool has_dates_or_positions = false;

  DataProfile(const DatasetView& data, const Folds& folds, const RunControl& control)
      : rows(folds.shuffled_rows().size()),
        few_rows(folds.clusters().has_few_distinct_rows()),
        has_standards(folds.clusters().standards().has_value()),
        repeats_are_noise(has_standards && !folds.clusters().standards()->has_free_inputs),
        width(plain_width(data)) {
    for (const auto& [first, column] : data.columns()) {
      has_dates_or_positions = has_dates_or_positions || (column.kind != Column::Kind::plain &&
                                                          column.role != Column::Role::group);
      numbers += column.kind == Column::Kind::date ? 1 + column.calendar.cycles.size() : 0;
      if (column.is_number() && control.proceed()) {
        const ColumnSample sample(data.x + first, data.inputs, folds.shuffled_rows());
        numbers += sample.is_constant() ? 0 : 1;
        long_tails = long_tails || sample.has_long_tail();
        if (sample.is_spread_by_ratios() && column.role != Column::Role::time) {
          log_inputs.push_back(first);
        }
      }
    }
    for (std::size_t k = 0; !data.has_classes() && k < data.fitted.size(); ++k) {
      const ColumnSample sample(data.y + data.fitted[k], data.targets, folds.shuffled_rows());
      constant_targets = (k == 0 || constant_targets) && sample.is_constant();
      skewed_target = skewed_target || sample.is_spread_by_ratios();
      if (sample.spans(tuning::least_log_ratio)) {
        log_outputs.push_back(data.fitted[k]);
      }
    }
  }
};

}  // namespace bpnn::detail
