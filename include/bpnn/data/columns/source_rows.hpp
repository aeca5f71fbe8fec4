#pragma once

#include <bpnn/core/buffer.hpp>
#include <bpnn/data/column_inputs.hpp>
#include <bpnn/data/columns/names.hpp>

namespace bpnn::detail {

/// Typed columns of equal length, from which a `Dataset` is made.
struct SourceRows {
  ColumnNames names;
  std::vector<SourceColumn> columns;
  std::vector<std::size_t> lines;  // of each row in its file, or else its number from 1
  const char* line_noun;

  SourceRows(std::vector<SourceColumn> given, std::vector<std::size_t> file_lines = {})
      : names(names_of(given)),
        columns(std::move(given)),
        lines(std::move(file_lines)),
        line_noun(lines.empty() ? "row" : "line") {
    if (columns.empty() || columns[0].values.empty()) {
      reject("columns: expected at least one, with at least one value");
    }
    while (lines.size() < columns[0].values.size()) {
      lines.push_back(lines.size() + 1);
    }
    for (std::size_t c = 0; c < columns.size(); ++c) {
      columns[c].name = names[c];
      check(columns[c]);
    }
  }

  std::size_t rows() const { return lines.size(); }

  /// `kept` must rise.
  void keep(const std::vector<std::size_t>& kept) {
    if (kept.size() == rows()) {
      return;
    }
    for (SourceColumn& column : columns) {
      keep_rows(column, kept);
    }
    lines = gathered(lines.data(), 1, kept);
  }

  template <class... Parts>
  [[noreturn]] void reject_cell(std::size_t row, std::size_t column, Parts... parts) const {
    reject_data(line_noun, ' ', lines[row], ", column ", column + 1, ": ", parts...);
  }

  /// Throws for a cell that cannot be read, and names the option that takes the column as labels.
  ColumnInputs read(std::size_t c, const Column& column, const std::string& otherwise) const {
    ColumnInputs inputs(column, columns[c]);
    if (const auto row = inputs.first_unreadable()) {
      reject_cell(*row, c, inputs.complaint(*row), "; correct or empty the cell, declare it with ",
                  option_name("missing"), otherwise);
    }
    return inputs;
  }

 private:
  static std::vector<std::string> names_of(const std::vector<SourceColumn>& all) {
    std::vector<std::string> list(all.size());
    std::ranges::transform(all, list.begin(), &SourceColumn::name);
    return list;
  }

  void check(const SourceColumn& column) const {
    if (column.values.size() != rows() || (column.holds_times && !column.labels.empty())) {
      reject("columns: expected ", rows(), " values in ", in_quotes(column.name),
             " as in the first, and no labels for times");
    }
    if (!column.zones.empty() && (!column.holds_times || column.zones.size() != rows())) {
      reject("columns: expected no zones in ", in_quotes(column.name), ", or one for each time");
    }
    const auto labels = static_cast<double>(column.labels.size());
    for (const double value : column.values) {
      if (std::isinf(value) ||
          (labels > 0 && (value < 0 || value >= labels || value > std::floor(value)))) {
        reject("columns: expected ", labels > 0 ? "positions of labels" : "finite numbers",
               " or NaN in ", in_quotes(column.name), ", got ", value);
      }
    }
  }
};

}  // namespace bpnn::detail
