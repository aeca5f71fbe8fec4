#pragma once

#include <bpnn/data/column_sample.hpp>
#include <bpnn/inspect/model_rows.hpp>
#include <bpnn/inspect/partial_dependence.hpp>
#include <bpnn/model/ensemble.hpp>

namespace bpnn {

Effect partial_dependence(const Model& model, const Dataset& data, std::size_t column) {
  constexpr std::size_t points = 25;
  constexpr std::size_t work = 5'000'000;  // multiplications for each point
  const detail::ModelRows matched(model, data);
  const detail::DatasetView& view = matched.view();
  const auto columns = view.columns();
  if (column >= columns.size()) {
    detail::reject("column: expected 0 to ", columns.size() - 1, ", got ", column);
  }
  const auto [first, categories] = columns[column];
  Effect effect{view.column_name(column)};
  detail::Indices rows = detail::sample_rows(view, view.rows);
  if (categories > 0) {
    effect.categories = view.schema->inputs[column].categories;
  } else if (const detail::ColumnSample sample(view.x + first, view.inputs, rows);
             !sample.sorted.empty()) {
    effect.values = sample.knots(points);
    if (effect.values.size() > points / 2) {  // else it has few levels, and those are shown
      const double tail = sample.has_long_tail() ? 0.01 : 0;
      effect.values.resize(points);
      for (std::size_t p = 0; p < points; ++p) {
        effect.values[p] =
            std::lerp(sample.at(tail), sample.at(1 - tail), static_cast<double>(p) / (points - 1));
      }
    }
  }

  rows.resize(
      std::min(rows.size(), std::clamp<std::size_t>(work / model.parameter_count(), 30, 200)));
  const detail::Ensemble ensemble(model.parts().members, model.inputs(), model.outputs());
  std::vector<double> x = detail::gathered(view.x, view.inputs, rows);
  std::vector<double> y(rows.size() * model.outputs());
  const std::size_t count = categories + effect.values.size();
  effect.outputs.resize({count, model.outputs()});
  for (std::size_t p = 0; p < count; ++p) {
    for (std::size_t at = first; at < x.size(); at += view.inputs) {
      std::fill_n(&x[at], categories, 0);
      x[at + (categories > 0 ? p : 0)] = categories > 0 ? 1 : effect.values[p];
    }
    ensemble.predict(x.data(), rows.size(), y.data());
    for (std::size_t k = 0; k < model.outputs(); ++k) {
      detail::Moments mean;
      for (std::size_t i = 0; i < rows.size(); ++i) {
        mean.add(y[i * model.outputs() + k], view.weight(rows[i]));
      }
      effect.outputs.data()[p * model.outputs() + k] = mean.mean();
    }
  }
  return effect;
}

}  // namespace bpnn
