#pragma once

#include <bpnn/core/xtensor.hpp>
#include <bpnn/io/tables/lines.hpp>
#include <bpnn/io/tables/table_layout.hpp>
#include <cstdint>
#include <limits>
#include <locale>

namespace bpnn {

inline constexpr std::size_t max_table_bytes = 2000U << 20U;  ///< Of the text of a table.

/// Settles what `read_table` would otherwise work out.
struct TableOptions {
  std::size_t skip_lines = 0;       ///< Lines to ignore at the top. Plain titles need none.
  std::optional<char> separator{};  ///< A space means any run of spaces and tabs.
  std::optional<char> decimal{};    ///< A point or a comma.
  std::optional<bool> header{};     ///< Whether the first row names the columns.
};

/// The cells of delimited text. Rows and columns count from 0, but from 1 in messages, which are
/// those of a `FileError`.
class Table {
 public:
  /// Parses `content`. `source` names it in messages.
  Table(std::string content, std::string source, const TableOptions& options = {})
      : content_(std::move(content)),
        source_(std::move(source)),
        has_thousands_(options.decimal.has_value()) {
    detail::check_file_size(source_, content_.size(), max_table_bytes);
    const std::string_view body = detail::plain_lines(content_, options.skip_lines, source_);
    const std::size_t first_line = options.skip_lines + 1;
    const detail::Preview preview = options.separator
                                        ? detail::Preview(body, *options.separator, first_line)
                                        : detail::choose_separator(body, first_line);
    titles_ = detail::count_titles(preview, source_);
    header_ = options.header ? *options.header : detail::is_header(preview, titles_, source_);
    if (!header_ && titles_ > 0) {
      detail::check_last_title(preview, titles_, source_);
    }
    for (std::size_t c = 0; c < preview.width; ++c) {
      names_.push_back(header_ ? detail::field_text(preview.records[titles_].fields[c]) : "");
    }
    read_rows(detail::Splitter(body, preview.separator, first_line), preview);
    if (options.decimal.value_or('.') != '.' && options.decimal != ',') {
      detail::reject("decimal: expected '.' or ',', got '", options.decimal.value_or('.'), "'");
    }
    if (options.decimal) {
      decimal_ = *options.decimal;
    } else {
      choose_decimal(preview.separator);
    }
  }

  /// Rows of data, without titles, the header or empty rows.
  std::size_t rows() const { return lines_.size(); }
  /// Without empty trailing columns.
  std::size_t columns() const { return names_.size(); }
  /// Whether the first row named the columns.
  bool has_header() const { return header_; }
  /// What was passed over as not being data: titles above the table, and totals below it.
  const std::vector<std::string>& notes() const { return notes_; }
  /// The name of the file, as messages give it.
  const std::string& source() const { return source_; }
  /// One for each column, and empty where the header gives none.
  const std::vector<std::string>& names() const { return names_; }
  /// The line of the file on which a row begins, from 1.
  std::size_t line(std::size_t row) const { return lines_.at(row); }

  /// The column with this name: in this letter case if there is one, otherwise in any. Throws if
  /// there is none, or several.
  std::size_t find(std::string_view name) const {
    for (const bool exact : {true, false}) {
      const auto fold = [=](char c) { return exact ? c : std::tolower(c, std::locale::classic()); };
      const auto matches = [&](const std::string& other) {
        return std::ranges::equal(name, other, {}, fold, fold);
      };
      const auto count = std::ranges::count_if(names_, matches);
      if (count > 1) {
        detail::reject_file(source_, count, " columns are named \"", name, '"');
      }
      if (count == 1) {
        return static_cast<std::size_t>(std::ranges::find_if(names_, matches) - names_.begin());
      }
    }
    std::string known;
    for (const std::string& other : names_) {
      known += known.size() < 1000 ? " \"" + other + '"' : "";
    }
    detail::reject_file(source_, "no column is named \"", name, "\"; ",
                        header_ ? "there are" + known : "there is no header");
  }

  /// Whether at least half of the column's values are numbers.
  bool is_numeric(std::size_t column) const {
    std::ptrdiff_t lead = 0;
    // It stops once the rows that are left cannot change the answer.
    for (std::size_t r = 0; r + std::abs(lead) <= rows() && r < rows(); ++r) {
      if (!detail::is_missing(field(r, column))) {
        lead += detail::is_number(field(r, column)) ? 1 : -1;
      }
    }
    return lead >= 0;
  }

  /// A cell as it was written, or empty if it is missing.
  std::string text(std::size_t row, std::size_t column) const {
    return detail::is_missing(field(row, column)) ? "" : detail::field_text(field(row, column));
  }

  /// A cell as a number, or nothing if it is missing or is not one.
  std::optional<double> try_number(std::size_t row, std::size_t column) const {
    return detail::parse_number(field(row, column), decimal_, has_thousands_);
  }

  /// A cell as a number, or NaN if it is missing. Throws for anything else.
  double number(std::size_t row, std::size_t column) const {
    if (const auto value = try_number(row, column)) {
      return *value;
    }
    const std::string_view cell = field(row, column);
    if (!detail::is_missing(cell)) {
      detail::reject_cell(
          source_, line(row), column, '"', text(row, column).substr(0, 60), "\" is not a number",
          detail::is_number(cell)
              ? " with the decimal mark of the others; if it has thousands, set the decimal mark"
              : "");
    }
    return std::numeric_limits<double>::quiet_NaN();
  }

  /// The `number`s of these columns, as (rows, columns).
  Array<double> numbers(const std::vector<std::size_t>& chosen) const {
    Array<double> values = Array<double>::from_shape({rows(), chosen.size()});
    for (std::size_t i = 0; i < values.size(); ++i) {
      values.data()[i] = number(i / chosen.size(), chosen[i % chosen.size()]);
    }
    return values;
  }

 private:
  struct Cell {
    std::uint32_t begin;
    std::uint32_t size;
  };

  std::string_view field(Cell cell) const { return {content_.data() + cell.begin, cell.size}; }

  std::string_view field(std::size_t row, std::size_t column) const {
    if (row >= rows() || column >= columns()) {
      detail::reject("cell: expected a row below ", rows(), " and a column below ", columns(),
                     ", got ", row, " and ", column);
    }
    return field(cells_[row * columns() + column]);
  }

  void read_rows(detail::Splitter splitter, const detail::Preview& preview) {
    detail::Record record;
    for (std::size_t r = 0; splitter.next(record); ++r) {
      if (r < titles_ + (header_ ? 1 : 0)) {
        continue;
      }
      if (!preview.fits(record)) {
        detail::reject_record(
            preview, record, source_,
            rows() < 20 ? "; if the table starts further down, set the lines to skip" : "");
      }
      lines_.push_back(record.line);
      for (const std::string_view cell : std::span(record.fields).first(columns())) {
        cells_.push_back({static_cast<std::uint32_t>(cell.data() - content_.data()),
                          static_cast<std::uint32_t>(cell.size())});
      }
    }
    if (titles_ > 0) {
      notes_.push_back(
          detail::text("passed over the titles above line ", preview.records[titles_].line));
    }
    if (ends_in_totals()) {
      notes_.push_back(detail::text("passed over the totals on line ", lines_.back()));
      lines_.pop_back();
      cells_.resize(rows() * columns());
    }
    if (lines_.empty()) {
      detail::reject_file(source_, "there are no rows of data");
    }
  }

  bool ends_in_totals() const {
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

  /// Takes the mark that most numbers have, unless every use of it could part thousands instead.
  void choose_decimal(char separator) {
    detail::MarkTally points{'.'};
    detail::MarkTally commas{','};
    bool whole_numbers = false;
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      const std::string_view cell = field(cells_[i]);
      const bool marked = points.count(cell, i) || commas.count(cell, i);
      whole_numbers = whole_numbers || (!marked && detail::is_number(cell));
    }
    const detail::MarkTally& most =
        std::pair(commas.certain, commas.uses) > std::pair(points.certain, points.uses) ? commas
                                                                                        : points;
    // Semicolons go with decimal commas, and the other separators with points.
    const bool usual = (most.mark == ',') == (separator == ';');
    if (most.uses > 0 && !most.certain && !usual && (most.mark == ',' || whole_numbers)) {
      detail::reject_cell(source_, line(most.first / columns()), most.first % columns(), '"',
                          detail::bare(field(cells_[most.first])),
                          "\" may be a decimal or thousands; set the decimal mark");
    }
    decimal_ = most.mark;
    has_thousands_ = most.with_thousands;
  }

  std::string content_;
  std::string source_;
  std::vector<std::string> names_;
  std::vector<Cell> cells_;
  std::vector<std::size_t> lines_;
  std::size_t titles_ = 0;
  bool header_ = false;
  char decimal_ = '.';
  bool has_thousands_;  // so that the other mark can be taken to part them
  std::vector<std::string> notes_;
};

/// Reads UTF-8 text that is separated by commas, semicolons, tabs or spaces. Where its form is
/// ambiguous, throws `FileError` with the line, column and cause.
inline Table read_table(const std::filesystem::path& path, const TableOptions& options = {}) {
  return {detail::read_all(path, max_table_bytes), path.string(), options};
}

/// The same from the rest of a stream.
inline Table read_table(std::istream& in, const TableOptions& options = {}) {
  return {detail::read_all(in, "stream", max_table_bytes), "stream", options};
}

}  // namespace bpnn
