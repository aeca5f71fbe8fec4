#pragma once

#include <bpnn/data/column_sample.hpp>
#include <bpnn/inspect/column_sweep.hpp>
#include <bpnn/inspect/model_rows.hpp>
#include <bpnn/inspect/partial_dependence.hpp>

namespace bpnn {

Effect partial_dependence(const Model& model, const Dataset& data, std::size_t column) {
  constexpr std::size_t points = 25;
  const detail::ModelRows matched(model, data);
  const detail::DatasetView& view = matched.view();
  const auto columns = view.columns();
  if (column >= columns.size()) {
    detail::reject("column: expected 0 to ", columns.size() - 1, ", got ", column);
  }
  const auto [first, categories] = columns[column];
  Effect effect{view.column_name(column)};
  const detail::Indices rows = detail::sample_rows(view, view.rows);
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

  effect.outputs = detail::ColumnSweep(model, view, columns[column], effect.values).means(rows);
  return effect;
}

}  // namespace bpnn
