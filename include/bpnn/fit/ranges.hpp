#pragma once

#include <bpnn/fit/column_sample.hpp>
#include <bpnn/model/domain.hpp>

namespace bpnn::detail {

/// How far beyond the last of the `tail` a new value lies with a chance `rarity` times smaller than
/// that of passing it at all. For an exponential tail whose mean excess b was estimated from k
/// values, the chance falls as (1 + margin / (k b))^-k.
inline double tail_margin(const std::vector<double>& tail, double rarity) {
  const std::size_t count = tail.size() - 1;
  double excess = 0;  // k b
  for (std::size_t i = 1; i <= count; ++i) {
    excess += std::abs(tail[i] - tail[0]);
  }
  const double margin = excess * (std::pow(rarity, 1 / static_cast<double>(count)) - 1);
  return rarity > 1 && count > 0 ? margin : 0;
}

/// Each column's range, with a margin that keeps false alarms rare however many columns there are.
inline Domain measure_domain(const DatasetView& data, std::span<const std::size_t> rows) {
  constexpr double false_alarms = 0.02;  // the aim, which leaves room for tails that are longer
  constexpr std::size_t tail_values = 16;
  const auto columns = data.columns();
  const auto numbers = static_cast<double>(
      std::ranges::count(columns, std::size_t{0}, &DatasetView::ColumnSpan::categories));
  Domain domain;
  for (const auto& [first, categories] : columns) {
    ColumnDomain& column = domain.emplace_back(ColumnDomain{first, categories});
    column.had_gaps = std::ranges::any_of(
        rows, [&](std::size_t row) { return column.is_missing(data.row(row)); });
    if (categories > 0) {
      continue;
    }
    const ColumnSample sample(data.x + first, data.inputs, rows);
    const std::vector<double>& values = sample.sorted;
    if (values.empty()) {
      continue;
    }
    // Without a margin, a new value passes each end with the chance 1 / (n + 1).
    const double seen =
        static_cast<double>(values.size() < ColumnSample::max_values ? values.size() : rows.size());
    const double rarity = 2 * numbers / (seen + 1) / false_alarms;
    const auto tail = static_cast<std::ptrdiff_t>(std::min(tail_values, values.size() / 2) + 1);
    // Half the range further is clearly beyond the data, however few the rows.
    const double most = values.back() / 2 - values.front() / 2;
    const double ends = values.size() < 2 * tail_values ? most : 2 * most;
    column.low =
        values.front() - std::min(ends, tail_margin({values.rend() - tail, values.rend()}, rarity));
    column.high =
        values.back() + std::min(ends, tail_margin({values.end() - tail, values.end()}, rarity));
    column.middle = sample.at(0.5);
    if (column.middle == values.front() || column.middle == values.back()) {
      column.middle = std::midpoint(column.low, column.high);
    }
  }
  return domain;
}

}  // namespace bpnn::detail
