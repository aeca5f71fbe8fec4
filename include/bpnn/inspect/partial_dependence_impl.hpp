#pragma once

#include <bpnn/data/column_sample.hpp>
#include <bpnn/inspect/column_sweep.hpp>
#include <bpnn/inspect/model_rows.hpp>
#include <bpnn/inspect/partial_dependence.hpp>

namespace bpnn {

namespace detail {

inline constexpr std::size_t effect_points = 25;

inline std::vector<double> swept_values(const ColumnSample& sample) {
  std::vector<double> values = sample.knots(effect_points);
  if (values.size() > effect_points / 2) {  // else it has few levels, and those are shown
    const double tail = sample.has_long_tail() ? 0.01 : 0;
    values.resize(effect_points);
    for (std::size_t p = 0; p < effect_points; ++p) {
      values[p] = std::lerp(sample.at(tail), sample.at(1 - tail),
                            static_cast<double>(p) / (effect_points - 1));
    }
  }
  return values;
}

/// Each row keeps its own unit, and its own phase in cycles that are too short for the points to
/// show.
inline ColumnSweep::Point point_for(const DatasetView::ColumnSpan& span, double value,
                                    double step) {
  const Column& column = span.column;
  ColumnSweep::Point point{{span.first, value}};
  for (std::size_t w = 1; w <= column.words.size(); ++w) {
    point.emplace_back(span.first + w, 0);
  }
  std::vector<double> inputs(column.calendar.inputs());
  column.calendar.encode(column.calendar.time_at(value), inputs.data());
  for (std::size_t i = 1; i < inputs.size() && !column.is_number(); ++i) {
    if (column.calendar.cycles[(i - 1) / 3] >= 4 * step * Calendar::day ||
        !column.calendar.has_dates) {
      point.emplace_back(span.first + i, inputs[i]);
    }
  }
  return point;
}

/// A word stands for a text of that word alone.
inline ColumnSweep::Point point_for(const DatasetView::ColumnSpan& span, const std::string& label) {
  std::vector<double> inputs(span.count());
  ColumnInputs(span.column, {"", {label}, {0}}).write(0, inputs.data());
  ColumnSweep::Point point;
  for (const double value : inputs) {
    point.emplace_back(span.first + point.size(), value);
  }
  return point;
}

}  // namespace detail

Effect partial_dependence(const Model& model, const Dataset& data, std::size_t column) {
  const detail::ModelRows matched(model, data);
  const detail::DatasetView& view = matched.view();
  const auto columns = view.columns();
  if (column >= columns.size()) {
    detail::reject("column: expected 0 to ", columns.size() - 1, ", got ", column);
  }
  const Column& described = columns[column].column;
  Effect effect{view.column_name(column)};
  const detail::Indices rows = detail::sample_rows(view, view.rows);
  std::vector<detail::ColumnSweep::Point> points;
  if (columns[column].is_quantity()) {
    effect.values = detail::swept_values({view.x + columns[column].first, view.inputs, rows});
    const double step = effect.values.size() > 1 ? effect.values[1] - effect.values[0] : 0;
    for (double& value : effect.values) {
      points.push_back(detail::point_for(columns[column], value, step));
      value = described.is_number() ? value : described.calendar.time_at(value);
    }
  } else {
    const bool by_words = described.kind == Column::Kind::text && !described.words.empty();
    effect.categories = by_words ? described.words : described.categories;
    if (described.has_positions()) {
      effect.categories.resize(std::min(effect.categories.size(), detail::effect_points));
    }
    for (const std::string& label : effect.categories) {
      points.push_back(detail::point_for(columns[column], label));
    }
  }
  effect.outputs = detail::ColumnSweep(model, view, std::move(points)).means(rows);
  return effect;
}

}  // namespace bpnn
