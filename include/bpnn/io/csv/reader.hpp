#pragma once

#include <bpnn/core/large_pages.hpp>
#include <bpnn/io/csv/lines.hpp>
#include <bpnn/io/csv/table.hpp>
#include <bpnn/io/csv/top.hpp>

namespace bpnn::detail {

/// Makes a `Table` of each piece of a file, which may be all of it. Their decimal mark is left to
/// `DecimalMarks`, unless the options give it.
class TableReader {
 public:
  TableReader(const std::string& source, const TableOptions& options)
      : options_(options), decoder_(source, options) {
    blank_.source_ = source;
    blank_.format_ = {options.decimal.value_or('.'), options.decimal.has_value(),
                      options.date_order, options.missing};
    if (blank_.format_.decimal != '.' && blank_.format_.decimal != ',') {
      reject("decimal: expected '.' or ',', got '", blank_.format_.decimal, "'");
    }
  }

  /// Returns earlier rows once later ones have come, since the last may turn out to be totals.
  std::optional<Table> add(std::string bytes, bool is_last) {
    append(text_, decoder_.add(std::move(bytes), is_last));
    check_file_size(blank_.source_, text_.size(), max_table_bytes);
    if (top_.width == 0 && !find_layout(is_last)) {
      return std::nullopt;
    }
    Table table = take_rows(is_last);
    if (table.rows() == 0 && held_) {
      std::ranges::copy(table.empty_lines_, std::back_inserter(held_->empty_lines_));
      return std::nullopt;
    }
    if (held_) {
      find_units(*held_);
    }
    return std::exchange(held_, std::move(table));
  }

  /// The last rows, with the notes on the whole file. It follows the last `add`.
  Table finish() {
    Table table = std::move(held_).value_or(blank_);
    if (rows_ == 0) {
      reject_file(table.source_, "there are no rows of data");
    }
    table.empty_lines_.resize(table.empty_lines_.size() - trailing_blanks_);
    table.notes_ = std::move(notes_);
    if (comments_ > 0) {
      table.notes_.push_back(text("passed over the lines that begin with # (", comments_, ')'));
    }
    // A word that occurs above too is a category.
    if (const std::size_t last = table.rows() - 1;
        rows_ >= 3 && is_totals_word(table.text(last, 0)) &&
        totals_words_[std::string(table.field(last, 0))] == 1) {
      table.notes_.push_back(text("passed over the totals on line ", table.line(last)));
      table.lines_.pop_back();
      table.offsets_.resize(last * table.columns() + 1);
      table.content_.resize(table.offsets_.back());
    }
    find_units(table);
    return table;
  }

  char separator() const { return separator_; }

  /// The bytes that wait for the end of a row, or of the first rows.
  std::size_t waiting() const { return text_.size() + decoder_.waiting(); }

 private:
  struct Top {
    std::size_t last_line = 0;
    std::size_t first_field = 0;  // of the columns, after any row name
    std::size_t width = 0;
    bool begins_with_number = false;
  };

  static bool is_totals_word(std::string_view cell) {
    constexpr std::array<std::string_view, 7> words{"Total", "TOTAL",       "total",  "Totals",
                                                    "Sum",   "Grand Total", "Average"};
    return std::ranges::count(words, cell) > 0;
  }

  /// False if that takes more text.
  bool find_layout(bool is_last) {
    const Preamble preamble(text_, options_.skip_lines + 1);
    const auto separator = options_.separator ? options_.separator : preamble.separator;
    const Preview preview = separator ? Preview(preamble.rest, *separator, preamble.first_line)
                                      : choose_separator(preamble.rest, preamble.first_line);
    if (!is_last && !preview.is_full()) {
      return false;
    }
    TableTop top(preamble, preview, options_.header, blank_.source_);
    blank_.names_ = std::move(top.names);
    blank_.header_ = top.has_header;
    notes_ = std::move(top.notes);
    separator_ = preview.separator;
    top_ = {top.last_line, top.has_row_names ? 1U : 0U, preview.width, preview.is_numeric(0, 0)};
    line_ = preamble.first_line;
    text_.erase(0, text_.size() - preamble.rest.size());
    return true;
  }

  /// The table takes over the text, and moves its cells to the front of it.
  Table take_rows(bool is_last) {
    Table table = blank_;
    std::string& content = table.content_ = std::exchange(text_, {});
    table.first_line_ = line_;
    const std::uint64_t most_rows = count_lines(content) + 1;
    const auto most_cells = std::min<std::uint64_t>(most_rows * table.columns(), content.size());
    reserve_large(table.offsets_, static_cast<std::size_t>(most_cells) + 2);
    Splitter splitter(content, separator_, line_);
    std::size_t taken = 0;
    for (Record record; splitter.next(record) && (is_last || !record.has_open_quote());) {
      take(record, table);
      taken = splitter.position();
      line_ = splitter.line();
    }
    text_ = content.substr(taken);
    content.resize(table.offsets_.back());
    return table;
  }

  void take(const Record& record, Table& table) {
    if (record.line <= top_.last_line || (record.blank && top_.width > 1)) {
      return;
    }
    trailing_blanks_ = record.blank ? trailing_blanks_ + 1 : 0;
    if (record.is_empty()) {
      table.empty_lines_.push_back(record.line);
    } else if (is_comment_row(record, top_.width, top_.begins_with_number)) {
      ++comments_;
    } else if (record.fits(top_.width)) {
      add_row(record, table);
    } else {
      reject_record(top_.width, record, table.source_,
                    rows_ < 20 ? "; if the table starts further down, set the lines to skip" : "");
    }
  }

  void add_row(const Record& record, Table& table) {
    const auto cells = std::span(record.fields).subspan(top_.first_field, table.columns());
    if (is_totals_word(bare(cells[0]))) {
      ++totals_words_[std::string(cells[0])];
    }
    ++rows_;
    table.lines_.push_back(static_cast<std::uint32_t>(record.line - table.first_line_));
    char* const content = table.content_.data();
    std::uint32_t end = table.offsets_.back();
    for (const std::string_view cell : cells) {
      std::char_traits<char>::move(content + end, cell.data(), cell.size());
      table.offsets_.push_back(end += static_cast<std::uint32_t>(cell.size()));
    }
  }

  /// Takes the first currency or percent sign of each column as its unit.
  static void find_units(Table& table) {
    table.units_.resize(table.columns());
    for (std::size_t i = 0; i < table.cells();) {
      for (std::string_view& usual : table.units_) {
        if (const std::string_view cell = table.field(i++); usual.empty() && may_have_unit(cell)) {
          const std::string_view unit = Amount(bare(cell)).unit;
          usual = !unit.empty() && holds_number(cell) ? unit : usual;
        }
      }
    }
  }

  TableOptions options_;
  LineDecoder decoder_;
  Table blank_;  // without rows
  Top top_;      // of no width until the layout is known
  char separator_ = ',';
  std::vector<std::string> notes_;

  std::string text_;      // whole lines that are not yet split
  std::size_t line_ = 0;  // of the first of them
  std::optional<Table> held_;
  std::size_t rows_ = 0;
  std::size_t comments_ = 0;
  std::size_t trailing_blanks_ = 0;
  std::map<std::string, std::size_t> totals_words_;  // how many rows begin with each
};

}  // namespace bpnn::detail
