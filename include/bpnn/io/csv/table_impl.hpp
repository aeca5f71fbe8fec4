#pragma once

#include <bpnn/data/columns/names.hpp>
#include <bpnn/io/csv/lines.hpp>
#include <bpnn/io/csv/table.hpp>
#include <bpnn/io/csv/top.hpp>
#include <bpnn/io/streams.hpp>
#include <limits>

namespace bpnn {

Table::Table(std::string content, std::string source, const TableOptions& options)
    : content_(std::move(content)),
      source_(std::move(source)),
      format_{'.', options.decimal.has_value(), options.date_order, options.missing} {
  detail::check_file_size(source_, content_.size(), max_table_bytes);
  if (!options.encoding.empty()) {
    content_ = detail::decoded(std::move(content_), options.encoding, source_);
  }
  const detail::Preamble preamble(detail::plain_lines(content_, options.skip_lines, source_),
                                  options.skip_lines + 1);
  const std::optional<char> separator = options.separator ? options.separator : preamble.separator;
  const detail::Preview preview =
      separator ? detail::Preview(preamble.rest, *separator, preamble.first_line)
                : detail::choose_separator(preamble.rest, preamble.first_line);
  const detail::TableTop top(preamble, preview, options.header, source_);
  names_ = top.names;
  header_ = top.has_header;
  notes_ = top.notes;
  read_rows(preamble, preview, top);
  find_units();
  if (options.decimal.value_or('.') != '.' && options.decimal != ',') {
    detail::reject("decimal: expected '.' or ',', got '", options.decimal.value_or('.'), "'");
  }
  if (options.decimal) {
    format_.decimal = *options.decimal;
  } else {
    choose_decimal(preview.separator);
  }
}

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
  source.values.reserve(rows());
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

void Table::read_rows(const detail::Preamble& preamble, const detail::Preview& preview,
                      const detail::TableTop& top) {
  const bool begins_with_number = preview.is_numeric(0, 0);
  const std::size_t most_rows = detail::count_lines(preamble.rest) + 1;
  const std::uint64_t most_cells =
      std::min<std::uint64_t>(std::uint64_t{most_rows} * columns(), content_.size());
  offsets_.reserve(static_cast<std::size_t>(most_cells) + 2);
  detail::Splitter splitter(preamble.rest, preview.separator, preamble.first_line);
  std::size_t comments = 0;
  std::size_t trailing_blanks = 0;
  for (detail::Record record; splitter.next(record);) {
    if (record.line <= top.last_line || (record.blank && (columns() > 1 || top.has_row_names))) {
      continue;
    }
    trailing_blanks = record.blank ? trailing_blanks + 1 : 0;
    if (record.is_empty()) {
      empty_lines_.push_back(record.line);
    } else if (detail::is_comment_row(record, preview, begins_with_number)) {
      ++comments;
    } else if (preview.fits(record)) {
      add_row(record, top.has_row_names ? 1 : 0);
    } else {
      detail::reject_record(
          preview, record, source_,
          rows() < 20 ? "; if the table starts further down, set the lines to skip" : "");
    }
  }
  empty_lines_.resize(empty_lines_.size() - trailing_blanks);
  if (comments > 0) {
    notes_.push_back(detail::text("passed over the lines that begin with # (", comments, ')'));
  }
  if (ends_in_totals()) {
    notes_.push_back(detail::text("passed over the totals on line ", lines_.back()));
    lines_.pop_back();
    offsets_.resize(rows() * columns() + 1);
  }
  if (lines_.empty()) {
    detail::reject_file(source_, "there are no rows of data");
  }
  content_.resize(offsets_.back());
}

void Table::add_row(const detail::Record& record, std::size_t first_field) {
  lines_.push_back(static_cast<std::uint32_t>(record.line));
  for (const std::string_view cell : std::span(record.fields).subspan(first_field, columns())) {
    std::char_traits<char>::move(content_.data() + offsets_.back(), cell.data(), cell.size());
    offsets_.push_back(offsets_.back() + static_cast<std::uint32_t>(cell.size()));
  }
}

void Table::find_units() {
  units_.resize(columns());
  for (std::size_t i = 0; i < cells(); ++i) {
    const std::string_view cell = field(i);
    if (!detail::may_have_unit(cell)) {
      continue;
    }
    const std::string_view unit = detail::Amount(detail::bare(cell)).unit;
    if (!unit.empty() && units_[i % columns()].empty() && detail::holds_number(cell)) {
      units_[i % columns()] = unit;
    }
  }
}

bool Table::ends_in_totals() const {
  constexpr std::array<std::string_view, 7> words{"Total", "TOTAL",       "total",  "Totals",
                                                  "Sum",   "Grand Total", "Average"};
  if (rows() < 3 || std::ranges::count(words, text(rows() - 1, 0)) == 0) {
    return false;
  }
  for (std::size_t r = 0; r + 1 < rows(); ++r) {
    if (field(r, 0) == field(rows() - 1, 0)) {
      return false;  // it is a category
    }
  }
  return true;
}

void Table::choose_decimal(char separator) {
  if (separator != ';' && content_.find(',') == std::string::npos) {
    return;
  }
  detail::MarkTally points{'.'};
  detail::MarkTally commas{','};
  bool whole_numbers = false;
  for (std::size_t i = 0; i < cells(); ++i) {
    const std::string_view cell = field(i);
    const bool marked = points.count(cell, i) || commas.count(cell, i);
    whole_numbers =
        whole_numbers || (!marked && !detail::Quantity(detail::bare(cell)).number.empty());
  }
  const detail::MarkTally& most =
      std::pair(commas.certain, commas.uses) > std::pair(points.certain, points.uses) ? commas
                                                                                      : points;
  // Semicolons go with decimal commas, and the other separators with points.
  const bool usual = (most.mark == ',') == (separator == ';');
  if (most.uses > 0 && !most.certain && !usual && (most.mark == ',' || whole_numbers)) {
    detail::reject_cell(source_, line(most.first / columns()), most.first % columns(), '"',
                        detail::bare(field(most.first)),
                        "\" may be a decimal or thousands; set the decimal mark");
  }
  format_.decimal = most.mark;
  format_.has_thousands = most.with_thousands;
}

Table read_table(const std::filesystem::path& path, const TableOptions& options) {
  return {detail::read_all(path, max_table_bytes), detail::path_text(path), options};
}

Table read_table(std::istream& in, const TableOptions& options, const std::string& source) {
  return {detail::read_all(in, source, max_table_bytes), source, options};
}

}  // namespace bpnn
