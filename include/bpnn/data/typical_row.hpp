#pragma once

#include <bpnn/core/quantiles.hpp>
#include <bpnn/data/view.hpp>
#include <map>

namespace bpnn::detail {

/// Of the `rows`, the first with the inputs of this column that hold the most weight.
inline std::size_t commonest_row(const DatasetView& data, const DatasetView::ColumnSpan& span,
                                 const Indices& rows) {
  const auto less = [&](std::size_t a, std::size_t b) {
    return values_precede({data.row(a) + span.first, span.count()}, data.row(b) + span.first);
  };
  std::map<std::size_t, double, decltype(less)> weights(less);
  for (const std::size_t row : rows) {
    weights[row] += data.weight(row);
  }
  return std::ranges::max_element(weights, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

/// Those of the `rows` at which an input has its weighted median, or all if it is always missing.
inline Indices rows_at_median(const DatasetView& data, std::size_t input, Indices rows) {
  std::vector<double> values;
  for (const std::size_t row : rows) {
    values.push_back(data.row(row)[input]);
  }
  const double median = weighted_quantile(values, data.weights_of(rows), 0.5);
  // It may lie between two values, and only a real one has the column's other inputs.
  const double nearest = std::ranges::min(
      values, {}, [&](double value) { return std::fmin(std::abs(value - median), HUGE_VAL); });
  std::erase_if(rows, [&](std::size_t row) {
    return !same_values({&nearest, 1}, data.row(row) + input);
  });
  return rows;
}

/// A sample with the median of each number or date, and the commonest of each category. It has no
/// text and no group, so that all which those add is theirs. The `rows` must be in random order.
inline std::vector<double> typical_row(const DatasetView& data, Indices rows) {
  constexpr std::size_t enough_rows = 2000;
  rows.resize(std::min(rows.size(), enough_rows));
  std::vector<double> typical(data.inputs, missing_value);
  for (const auto& span : data.columns()) {
    if (span.column.kind != Column::Kind::text && span.column.role != Column::Role::group) {
      const std::size_t row = commonest_row(
          data, span, span.is_quantity() ? rows_at_median(data, span.first, rows) : rows);
      std::copy_n(data.row(row) + span.first, span.count(), &typical[span.first]);
    }
  }
  return typical;
}

}  // namespace bpnn::detail
