#pragma once

#include <bpnn/io/csv/header.hpp>

namespace bpnn::detail {

/// A line such as "# measured in May". But "#3", "#N/A" and "# of rooms" are cells.
inline bool is_comment(std::string_view line) {
  return line == "#" || line.starts_with("##") ||
         (line.starts_with("# ") && !line.starts_with("# of "));
}

/// The same among the rows, where a cell of text may begin with # too, and where a spreadsheet
/// writes #### for a number that was too wide.
inline bool is_comment_row(const Record& record, std::size_t width, bool begins_with_number) {
  const std::string_view first = record.fields[0];
  return is_comment(first) &&
         (!record.fits(width) || (begins_with_number && !first.starts_with("##")));
}

/// The lines that can be recognised before the separator is known.
struct Preamble {
  std::string_view rest;
  std::size_t first_line;         // of `rest`
  std::optional<char> separator;  // from Excel's line "sep=;"
  std::string_view last_comment;
  std::size_t comments = 0;

  Preamble(std::string_view content, std::size_t line) : rest(content), first_line(line) {
    for (; !rest.empty(); ++first_line) {
      const std::string_view next = rest.substr(0, rest.find('\n'));
      const std::string_view unquoted = next.substr(next.starts_with('"') ? 1 : 0);
      if (unquoted.starts_with("sep=") && unquoted.size() > 4 && !separator &&
          unquoted.find_first_not_of("\",;\t ", 5) == std::string_view::npos) {
        separator = unquoted[4];
      } else if (is_comment(next)) {
        last_comment = next.find_first_not_of("# ") == std::string_view::npos ? last_comment : next;
        ++comments;
      } else if (!next.empty()) {
        return;
      }
      rest.remove_prefix(std::min(next.size() + 1, rest.size()));
    }
  }
};

/// All that stands above the rows of data.
struct TableTop {
  std::vector<std::string> names;  // one for each column
  bool has_header = false;
  bool has_row_names = false;  // in a field before the columns
  std::size_t last_line = 0;
  std::vector<std::string> notes;

  TableTop(const Preamble& preamble, const Preview& preview, std::optional<bool> header,
           const std::string& source)
      : names(preview.width) {
    const std::vector<Record>& records = preview.records;
    const std::size_t first = count_titles(preview, source);
    std::size_t titles = first + preamble.comments;
    std::size_t first_row = first;
    const bool numbered = header != false && is_numbered_header(preview, first);
    const bool in_first_row =
        numbered || (header ? *header && std::ranges::none_of(records[first].fields, holds_number)
                            : is_header(preview, first, source));
    const bool elsewhere = header != false && !in_first_row;
    if (elsewhere && first > 0 && detail::has_row_names(preview, first)) {
      take_names(records[first - 1], preview.width - 1);
      has_row_names = true;
      --titles;
      notes.emplace_back("passed over the row names, which come before the named columns");
    } else if (auto commented = elsewhere && first == 0
                                    ? names_in_comment(preamble.last_comment, preview)
                                    : std::vector<std::string>();
               !commented.empty()) {
      names = std::move(commented);
      has_header = true;
      --titles;
    } else if (header.value_or(in_first_row)) {
      take_names(records[first_row++], preview.width);
    } else if (first > 0) {
      check_last_title(preview, first, source);
    }
    if (titles > 0) {
      notes.push_back(text("passed over the titles above line ", records[first].line));
    }
    if (numbered && !header) {
      notes.push_back(text("took the numbers on line ", records[first].line, " as the header"));
    }
    if (first_row > first && is_units_row(preview, first_row)) {
      notes.push_back(text("passed over the units on line ", records[first_row++].line));
    }
    last_line = first_row > 0 ? records[first_row - 1].line : 0;
  }

 private:
  void take_names(const Record& record, std::size_t count) {
    names.resize(count);
    std::transform(record.fields.data(), record.fields.data() + count, names.begin(), field_text);
    has_header = true;
  }
};

}  // namespace bpnn::detail
