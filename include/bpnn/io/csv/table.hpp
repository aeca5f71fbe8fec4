#pragma once

#include <bpnn/data/dataset.hpp>
#include <bpnn/io/csv/table_options.hpp>
#include <bpnn/io/file_error.hpp>
#include <cstdint>

namespace bpnn {

namespace detail {
class DecimalMarks;
class TableReader;
}  // namespace detail

/// The cells of delimited text. Rows and columns count from 0, but from 1 in messages, which are
/// those of a `FileError`.
class Table {
 public:
  /// Parses `content`. `source` names it in messages.
  BPNN_API Table(std::string content, std::string source, const TableOptions& options = {});

  /// Rows of data, without titles, the header or empty rows.
  std::size_t rows() const { return lines_.size(); }
  /// Without empty trailing columns.
  std::size_t columns() const { return names_.size(); }
  /// Whether the first row named the columns.
  bool has_header() const { return header_; }
  /// What was passed over as not being data: titles, units, comments, row names and totals.
  const std::vector<std::string>& notes() const { return notes_; }
  /// The name of the file, as messages give it.
  const std::string& source() const { return source_; }
  /// One for each column, and empty where the header gives none.
  const std::vector<std::string>& names() const { return names_; }
  /// The line of the file on which a row begins, from 1.
  std::size_t line(std::size_t row) const { return first_line_ + lines_.at(row); }
  /// The lines of the rows that are not counted because all their cells are empty, such as `,,`. A
  /// blank line is such a row only between the rows of a table of one column.
  const std::vector<std::size_t>& empty_lines() const { return empty_lines_; }

  /// The column with this name: spelled like this if there is one, otherwise in any letter case and
  /// spacing. Throws if there is none, or several.
  BPNN_API std::size_t find(std::string_view name) const;

  /// Whether at least half of the column's values are numbers.
  BPNN_API bool is_numeric(std::size_t column) const;

  /// A cell as it was written, or empty if it is missing.
  BPNN_API std::string text(std::size_t row, std::size_t column) const;

  /// A cell as it was written, even if that is a mark such as `NA`.
  BPNN_API std::string written(std::size_t row, std::size_t column) const;

  /// A whole column, for `dataset`: as numbers if it has nothing else, unless `as_text`.
  BPNN_API SourceColumn column(std::size_t index, bool as_text = false) const;

  /// A cell as a number, or nothing if it is missing or is not one.
  BPNN_API std::optional<double> try_number(std::size_t row, std::size_t column) const;

  /// A cell as a number, or NaN if it is missing. Throws for anything else.
  BPNN_API double number(std::size_t row, std::size_t column) const;

  /// The `number`s of these columns, as (rows, columns).
  BPNN_API Array<double> numbers(const std::vector<std::size_t>& chosen) const;

 private:
  friend class detail::DecimalMarks;
  friend class detail::TableReader;

  Table() = default;

  std::size_t cells() const { return offsets_.size() - 1; }

  std::string_view field(std::size_t cell) const {
    return {content_.data() + offsets_[cell], offsets_[cell + 1] - offsets_[cell]};
  }

  BPNN_API std::string_view field(std::size_t row, std::size_t column) const;

  BPNN_API bool is_declared_gap(std::string_view cell) const;

  std::string content_;  // the cells end to end, so that one offset locates each
  std::string source_;
  std::vector<std::string> names_;
  std::vector<std::string_view> units_;    // of each column, pointing to literals
  std::vector<std::uint32_t> offsets_{0};  // where each cell begins, and the last ends
  std::size_t first_line_ = 0;
  std::vector<std::uint32_t> lines_;  // counted from the first
  std::vector<std::size_t> empty_lines_;
  bool header_ = false;
  CellFormat format_;
  std::vector<std::string> notes_;
};

/// Reads text that is separated by commas, semicolons, tabs, bars or spaces. Where its form
/// is ambiguous, throws `FileError` with the line, column and cause.
BPNN_API Table read_table(const std::filesystem::path& path, const TableOptions& options = {});

/// The same from the rest of a stream. `source` names it in messages.
BPNN_API Table read_table(std::istream& in, const TableOptions& options = {},
                          const std::string& source = "stream");

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/io/csv/table_impl.hpp>
#endif
