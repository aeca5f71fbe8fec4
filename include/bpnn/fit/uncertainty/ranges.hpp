#pragma once

#include <bpnn/data/column_sample.hpp>
#include <bpnn/data/folds.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/fit/validation/run_control.hpp>
#include <bpnn/model/domain.hpp>

namespace bpnn::detail {

/// How far beyond the greatest of the `sorted` values a new one lies with a chance `rarity` times
/// smaller than that of passing it at all. For an exponential tail whose mean excess b is estimated
/// from k values, the chance falls as (1 + margin / (k b))^-k.
inline double tail_margin(const std::vector<double>& sorted, double rarity) {
  // More values steady the estimate, but overstate a tail that ends abruptly.
  const std::size_t count =
      std::min(static_cast<std::size_t>(3 + 2 * std::log(rarity)), sorted.size() / 2);
  double excess = 0;  // k b
  for (const double value : std::span(sorted).last(count)) {
    excess += value - sorted[sorted.size() - count - 1];
  }
  return excess * (std::pow(rarity, 1 / static_cast<double>(count)) - 1);
}

/// The margins below and above a column's values, of which `seen` were seen.
inline std::pair<double, double> range_margins(const ColumnSample& sample, double seen,
                                               double rarity) {
  const std::vector<double>& values = sample.sorted;
  const double range = values.back() - values.front();
  if (rarity <= 1 || values.size() < 2) {
    return {0, 0};
  }
  // An even spread spans 3.5 standard deviations, and this many normal values nearly always more.
  if (values.size() >= 80 && range < 3.7 * sample.deviation()) {
    const double margin = 2 * range * std::log(rarity) / seen;
    return {margin, margin};
  }
  std::vector<double> mirrored(values.size());
  std::transform(values.rbegin(), values.rend(), mirrored.begin(), std::negate());
  // So far out is clearly beyond the data, however few the rows.
  const double most = values.size() < 30 ? range / 2 : 2 * range;
  return {std::min(most, tail_margin(mirrored, rarity)),
          std::min(most, tail_margin(values, rarity))};
}

/// New dates are bound to be later, and may be so by as much as the data spans.
inline double margin_for_later(const DatasetView::ColumnSpan& span, const ColumnSample& sample) {
  const Column& column = span.column;
  const bool goes_on = column.kind == Column::Kind::date ? column.calendar.has_dates
                                                         : column.role == Column::Role::time;
  return goes_on && !sample.sorted.empty() ? sample.sorted.back() - sample.sorted.front() : 0;
}

/// What is known of a column before any row is seen. A new text or group is nothing unusual.
inline ColumnDomain blank_domain(const DatasetView::ColumnSpan& span) {
  const Column& column = span.column;
  ColumnDomain domain{
      .first = span.first,
      .categories = span.one_hot(),
      .had_gaps = column.kind == Column::Kind::text || column.role == Column::Role::group,
      .further = column.is_one_hot() ? 0 : span.count() - 1,
      .is_position = column.has_positions(),
      .has_sentinels = column.is_number() && !column.name.empty()};
  if (domain.is_position) {
    domain.high = std::max(0.0, static_cast<double>(column.categories.size()) - 1);
    domain.middle = domain.high / 2;
  }
  return domain;
}

/// Each column's range, with a margin that keeps false alarms rare however many columns there are.
inline Domain measure_domain(const DatasetView& data, const Folds& folds,
                             const RunControl& control) {
  const Indices& rows = folds.shuffled_rows();
  const std::optional<Standards>& standards = folds.clusters().standards();
  const auto columns = data.columns();
  const auto numbers =
      static_cast<double>(std::ranges::count_if(columns, &DatasetView::ColumnSpan::is_quantity));
  Domain domain;
  for (const auto& span : columns) {
    control.proceed(static_cast<double>(domain.size()) / static_cast<double>(columns.size()));
    ColumnDomain& column = domain.emplace_back(blank_domain(span));
    column.had_gaps = column.had_gaps || std::ranges::any_of(rows, [&](std::size_t row) {
                        return column.is_missing(data.row(row));
                      });
    if (!span.is_quantity()) {
      continue;
    }
    const ColumnSample sample(data.x + span.first, data.inputs, rows);
    const std::vector<double>& values = sample.sorted;
    if (values.empty()) {
      continue;
    }
    // Without a margin, a new value passes each end with the chance 1 / (n + 1).
    const double seen =
        static_cast<double>(values.size() < ColumnSample::max_values ? values.size() : rows.size());
    const double rarity = 2 * numbers / (seen + 1) / tuning::false_alarms;
    // Standards are chosen to span the range, so only the noise of a reading may pass them.
    const double noise = tuning::standards_margin * (values.back() - values.front());
    const auto [below, above] = standards && standards->column == domain.size() - 1
                                    ? std::pair(noise, noise)
                                    : range_margins(sample, seen, rarity);
    column.is_whole = sample.is_whole && span.column.is_number();
    column.low = values.front() - below;
    column.high = values.back() + std::max(above, margin_for_later(span, sample));
    column.middle = sample.at(0.5);
    if (column.middle == values.front() || column.middle == values.back()) {
      column.middle = std::midpoint(column.low, column.high);
    }
  }
  return domain;
}

}  // namespace bpnn::detail
