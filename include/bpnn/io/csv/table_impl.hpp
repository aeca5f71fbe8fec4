#pragma once

#include <bpnn/core/large_pages.hpp>
#include <bpnn/data/columns/names.hpp>
#include <bpnn/io/csv/cells.hpp>
#include <bpnn/io/csv/table.hpp>
#include <limits>

namespace bpnn {

std::size_t Table::find(std::string_view name) const try {
  return detail::ColumnNames(names_).by_name(std::string(name));
} catch (const detail::DataError& error) {
  detail::reject_file(source_, error.cause());
}

bool Table::is_numeric(std::size_t column) const {
  std::ptrdiff_t lead = 0;
  // It stops once the rows that are left cannot change the answer.
  for (std::size_t r = 0; r + std::abs(lead) <= rows() && r < rows(); ++r) {
    if (!detail::is_missing(field(r, column))) {
      lead += detail::holds_number(field(r, column)) ? 1 : -1;
    }
  }
  return lead >= 0;
}

std::string Table::text(std::size_t row, std::size_t column) const {
  const std::string_view cell = detail::bare(field(row, column));
  const bool is_gap = format_.missing.empty() ? detail::is_gap_mark(cell) : is_declared_gap(cell);
  return is_gap ? "" : written(row, column);
}

std::string Table::written(std::size_t row, std::size_t column) const {
  return detail::field_text(field(row, column));
}

SourceColumn Table::column(std::size_t index, bool as_text) const {
  SourceColumn source{.name = names_.at(index), .format = format_};
  detail::reserve_large(source.values, rows());
  const std::size_t width = columns();
  const std::size_t end = as_text || !units_[index].empty() ? 0 : cells();
  for (std::size_t i = index; i < end; i += width) {
    const std::string_view cell = detail::bare(field(i));
    double number = detail::plain_number(cell, format_.decimal);
    if (!std::isfinite(number)) {
      number = detail::parse_amount(cell, format_.decimal, format_.has_thousands)
                   .value_or(detail::missing_value);
    }
    if (std::isnan(number)
            ? !cell.empty() && !(format_.missing.empty() && detail::is_gap_mark(cell))
            : detail::is_long_code(cell)) {
      break;
    }
    source.values.push_back(number);
  }
  if (source.values.size() < rows()) {
    source.values.clear();
    detail::LabelCollector collector(source.labels);
    for (std::size_t r = 0; r < rows(); ++r) {
      source.values.push_back(collector.value_of(written(r, index)));
    }
  }
  return source;
}

bool Table::is_declared_gap(std::string_view cell) const {
  return !format_.missing.empty() &&
         detail::DeclaredGaps(format_.missing).has(cell, format_.decimal);
}

std::optional<double> Table::try_number(std::size_t row, std::size_t column) const {
  const std::string_view cell = detail::bare(field(row, column));
  if (is_declared_gap(cell)) {
    return std::nullopt;
  }
  const std::string_view usual = units_[column];
  const auto value = detail::parse_number(cell, format_.decimal,
                                          format_.has_thousands || detail::is_currency(usual));
  if (!value || usual.empty()) {
    return value;
  }
  const std::string_view unit = detail::Amount(cell).unit;
  const bool agrees = unit.empty() ? detail::may_omit_unit(*value, usual) : unit == usual;
  return agrees ? value : std::nullopt;
}

double Table::number(std::size_t row, std::size_t column) const {
  if (const auto value = try_number(row, column)) {
    return *value;
  }
  const std::string_view cell = field(row, column);
  if (!detail::is_missing(cell) && !is_declared_gap(detail::bare(cell))) {
    detail::reject_cell(
        source_, line(row), column, detail::in_quotes(text(row, column)),
        !detail::holds_number(cell) ? " is not a number"
        : detail::parse_number(detail::bare(cell), format_.decimal, true) && !units_[column].empty()
            ? " is not in " + std::string(units_[column]) + " like other cells of its column"
            : " is not a number with the decimal mark of the others; if it has thousands, set "
              "the decimal mark");
  }
  return std::numeric_limits<double>::quiet_NaN();
}

Array<double> Table::numbers(const std::vector<std::size_t>& chosen) const {
  Array<double> values = Array<double>::from_shape({rows(), chosen.size()});
  for (std::size_t i = 0; i < values.size(); ++i) {
    values.data()[i] = number(i / chosen.size(), chosen[i % chosen.size()]);
  }
  return values;
}

std::string_view Table::field(std::size_t row, std::size_t column) const {
  if (row >= rows() || column >= columns()) {
    detail::reject("cell: expected a row below ", rows(), " and a column below ", columns(),
                   ", got ", row, " and ", column);
  }
  return field(row * columns() + column);
}

}  // namespace bpnn
