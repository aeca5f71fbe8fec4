#pragma once

#include <bpnn/fit/refit.hpp>
#include <bpnn/fit/refit_pipeline.hpp>
#include <bpnn/inspect/model_rows.hpp>

namespace bpnn {

namespace detail {

inline Fit refit(const Model& model, const DatasetView& data, const FitOptions& options) {
  const Engines engines =
      data.has_classes() ? engines_for<void, CrossEntropy>() : engines_for<void, SquaredError<>>();
  return RefitPipeline(model, data, options, engines).run();
}

/// The networks have no input for a new category, unless rare ones were pooled.
inline void check_categories(const Model& model, const Dataset& data) {
  const DatasetColumns columns(data);
  for (const Column& column : model.schema().inputs) {
    if (column.categories.empty() || !column.pooled.empty() || data.schema.inputs.empty()) {
      continue;
    }
    const SourceColumn source = with_labels(columns.find(column.name));
    const ColumnInputs inputs(column, source);
    for (std::size_t r = 0; r < data.rows(); ++r) {
      if (inputs.is_new(r)) {
        reject("refit: the model has no category ",
               in_quotes(source.labels[static_cast<std::size_t>(source.values[r])]), " in ",
               in_quotes(column.name), "; leave out its rows, or use fit to add it");
      }
    }
  }
}

}  // namespace detail

Fit refit(const Model& model, const Dataset& data, const FitOptions& options) {
  const detail::ModelRows rows(model, data);
  detail::check_categories(model, data);
  return detail::with_notices_of(data, detail::refit(model, rows.view(), options));
}

Fit refit(const Model& model, const Samples<double>& x, const Samples<double>& y,
          const FitOptions& options) {
  return detail::refit(model, detail::ModelRows(model, x, y).view(), options);
}

}  // namespace bpnn
