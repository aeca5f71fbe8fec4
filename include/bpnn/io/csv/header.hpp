#pragma once

#include <bpnn/io/csv/preview.hpp>
#include <set>

// Recognises a table's header in the forms that spreadsheets, R, NumPy and pandas write.
namespace bpnn::detail {

/// Whether the predicate holds for some field of a column below the record `first`.
template <class Predicate>
bool any_below(const Preview& preview, std::size_t first, std::size_t column, Predicate holds) {
  return std::ranges::any_of(std::span(preview.records).subspan(first + 1), [&](const Record& row) {
    return preview.fits(row) && holds(row.fields[column]);
  });
}

inline bool recurs_below(const Preview& preview, std::size_t first, std::size_t column) {
  return any_below(preview, first, column, [&](std::string_view field) {
    return field == preview.records[first].fields[column];
  });
}

/// Whether the record `first` is 0, 1, 2 and so on, as pandas names columns, and is not data.
inline bool is_numbered_header(const Preview& preview, std::size_t first) {
  constexpr std::size_t beyond_chance = 5;  // so many counting cells are hardly a row of data
  const auto is_digits = [](std::string_view field) {
    return !bare(field).empty() && std::ranges::all_of(bare(field), is_digit);
  };
  const std::vector<std::string_view>& fields = preview.records[first].fields;
  const bool has_index = bare(fields[0]).empty();
  std::size_t numbers = 0;
  std::size_t unlike_data = 0;  // numbers above columns that have no such whole numbers
  bool named = false;
  for (std::size_t c = has_index ? 1 : 0; c < preview.width; ++c) {
    if (bare(fields[c]) == std::to_string(numbers)) {
      ++numbers;
      unlike_data += any_below(preview, first, c, is_digits) ? 0 : 1;
    } else if (is_word(fields[c]) && !recurs_below(preview, first, c)) {
      named = named || preview.is_numeric(c, first + 1);
    } else {
      return false;
    }
  }
  if (numbers == 0 || first + 1 == preview.records.size()) {
    return false;
  }
  if (has_index) {
    return !any_below(preview, first, 0, is_missing);
  }
  // A table of a function may well begin with 0,1.
  return numbers >= beyond_chance || (numbers >= 3 && unlike_data > 0) ||
         (numbers == 2 && (named || unlike_data == 2));
}

/// Whether the record `first` names the columns.
inline bool is_header(const Preview& preview, std::size_t first, const std::string& source) {
  const Record& record = preview.records[first];
  std::optional<std::size_t> name;
  bool number = false;
  bool recurs = false;
  for (std::size_t c = 0; c < preview.width; ++c) {
    const std::string_view field = record.fields[c];
    number = number || holds_number(field);
    if (is_word(field) && preview.is_numeric(c, first + 1)) {
      name = name.value_or(c);
    }
    recurs = recurs || (is_word(field) && recurs_below(preview, first, c));
  }
  if (name && number) {
    reject_cell(source, record.line, *name, '"', field_text(record.fields[*name]).substr(0, 60),
                "\" is not a number, but its neighbours are; say whether this line is a header");
  }
  return name || (!number && !recurs);
}

/// Whether the record above `first` names all columns but the first, which holds the names of the
/// rows. R's write.table does this.
inline bool has_row_names(const Preview& preview, std::size_t first) {
  const Record& header = preview.records[first - 1];
  const Record& top = preview.records[first];
  if (header.flaw != nullptr || header.fields.size() + 1 != preview.width ||
      header.used != header.fields.size() || top.line != header.line + 1) {
    return false;
  }
  std::set<std::string_view> names;
  bool counts = true;
  bool words = true;
  bool quoted = header.fields[0].starts_with('"');
  for (const Record& row : std::span(preview.records).subspan(first)) {
    const std::string_view name = row.fields[0];
    if (!names.insert(name).second) {
      return false;
    }
    counts = counts && bare(name) == std::to_string(names.size());
    words = words && is_word(name);
    quoted = quoted && name.starts_with('"');
  }
  // With commas the extra field may come from a decimal comma, and with spaces any title may fit.
  return quoted || (preview.separator != ',' &&
                    (counts || (words && preview.separator != ' ' && preview.width > 2)));
}

/// Whether the record `row`, below the header, holds units such as "kg" or "[m/s]" and no data.
inline bool is_units_row(const Preview& preview, std::size_t row) {
  constexpr std::size_t longest_lone_unit = 5;  // a longer word, like "missing", is a bad cell
  if (row + 1 >= preview.records.size() || !preview.fits(preview.records[row])) {
    return false;
  }
  std::set<std::string_view> units;
  bool has_labels = false;  // words above text, which make a row with one bad cell likelier
  for (std::size_t c = 0; c < preview.width; ++c) {
    const std::string_view field = preview.records[row].fields[c];
    const std::string_view cell = bare(field);
    if (is_missing(field)) {
      continue;
    }
    if (holds_number(field) || (cell != "-" && recurs_below(preview, row, c))) {
      return false;
    }
    if (preview.is_numeric(c, row + 1)) {
      if (is_digit(cell[0]) && !cell.starts_with("1/") && !cell.starts_with("10")) {
        return false;  // a mistyped number
      }
      units.insert(cell);
    } else {
      has_labels = has_labels || (cell != "-" && cell[0] != '(' && cell[0] != '[');
    }
  }
  if (units.size() > 1) {
    units.erase("-");
  }
  return units.size() > 1 || (units.size() == 1 && !has_labels &&
                              (units.begin()->size() <= longest_lone_unit ||
                               units.begin()->find_first_of("([/") != std::string_view::npos));
}

/// The names in a comment such as "# a b y", or none if it does not name the columns. NumPy's
/// savetxt writes whatever separator the user typed there.
inline std::vector<std::string> names_in_comment(std::string_view comment, const Preview& preview) {
  const std::string_view content =
      comment.substr(std::min(comment.find_first_not_of("# "), comment.size()));
  for (const auto& [line, separator] :
       {std::pair(content, '\t'), std::pair(content, ';'), std::pair(content, ','),
        std::pair(content, preview.separator), std::pair(content, ' '),
        std::pair(comment, preview.separator)}) {
    Record record;
    if (Splitter(line, separator, 1).next(record) && preview.fits(record) &&
        record.used == preview.width && std::ranges::none_of(record.fields, holds_number)) {
      std::vector<std::string> names(preview.width);
      std::transform(record.fields.data(), record.fields.data() + names.size(), names.begin(),
                     field_text);
      return names;
    }
  }
  return {};
}

}  // namespace bpnn::detail
