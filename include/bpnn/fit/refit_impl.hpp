#pragma once

#include <bpnn/fit/dataset_pipeline.hpp>
#include <bpnn/fit/refit.hpp>
#include <bpnn/fit/refit_pipeline.hpp>
#include <bpnn/inspect/model_rows.hpp>

namespace bpnn {

namespace detail {

inline Fit refit(const Model& model, const DatasetView& data, const FitOptions& options) {
  const Engines engines =
      data.has_classes() ? engines_for<void, CrossEntropy>() : engines_for<void, SquaredError<>>();
  return RefitPipeline(model, data, options, with_statistics(engines)).run();
}

/// The networks have no 0/1 input for a new category, unless rare ones were pooled. Among many
/// categories new ones are bound to come, and count as rare.
inline std::vector<std::string> check_categories(const Model& model, const Dataset& data) {
  const DatasetColumns columns(data);
  std::vector<std::string> notices;
  for (const Column& column : model.schema().inputs) {
    if (column.categories.empty() || !column.pooled.empty() || data.schema.inputs.empty() ||
        column.kind == Column::Kind::text || column.role == Column::Role::group) {
      continue;
    }
    const ColumnInputs inputs(column, columns.find(column.name));
    std::size_t unseen = 0;
    for (std::size_t r = 0; r < data.rows(); ++r) {
      unseen += inputs.reading(r).state == Reading::State::unseen ? 1 : 0;
      if (unseen > 0 && column.is_one_hot()) {
        reject("refit: the model has no category ", in_quotes(inputs.cell(r)), " in ",
               in_quotes(column.name), "; leave out its rows, or use fit to add it");
      }
    }
    if (unseen > 0) {
      notices.push_back(text("The model does not know the category of ", in_quotes(column.name),
                             " in ", counted(unseen, "row"),
                             ", and takes it as a rare one. To learn new categories, use fit."));
    }
  }
  return notices;
}

}  // namespace detail

Fit refit(const Model& model, const Dataset& data, const FitOptions& options) {
  const detail::ModelRows rows(model, data);
  const std::vector<std::string> notices = detail::check_categories(model, data);
  Fit fit = detail::with_notices_of(data, detail::refit(model, rows.view(), options));
  fit.summary.notices.insert(fit.summary.notices.end(), notices.begin(), notices.end());
  return fit;
}

Fit refit(const Model& model, const Samples<double>& x, const Samples<double>& y,
          const FitOptions& options) {
  return detail::refit(model, detail::ModelRows(model, x, y).view(), options);
}

}  // namespace bpnn
