#pragma once

#include <bpnn/io/csv/columns.hpp>
#include <iterator>
#include <sstream>

// Recognises the columns that name rows, or groups of rows, instead of describing them.
namespace bpnn::detail {

/// What a column's name suggests.
enum class Naming {
  ordinary,    // "day", "Mach number"
  row_label,   // "index", "No.", "sample": an identifier only if no value repeats
  identifier,  // "SampleID", "patient", "batch no"
};

/// In lower case. They are separated by anything but letters and '#', or begin with a capital. A
/// digit after a capital belongs to its word, as in "NO2", unless that is "ID".
inline std::vector<std::string> name_words(const std::string& name) {
  const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  std::string spaced;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    const bool is_letter = is_small(c) || is_capital(c) || static_cast<unsigned char>(c) > 127;
    if (c == '#' || (is_capital(c) && i > 0 && is_small(name[i - 1]))) {
      spaced += ' ';
    }
    const bool is_formula =
        c >= '0' && c <= '9' && i > 0 && is_capital(name[i - 1]) && !spaced.ends_with("ID");
    spaced += is_letter || is_formula || c == '#' ? c : ' ';
  }
  std::istringstream in(lower_case(spaced));
  return {std::istream_iterator<std::string>(in), {}};
}

inline Naming naming_of(const std::string& name) {
  const auto among = [](std::string_view list, const std::string& word) {
    return list.find(' ' + word + ' ') != std::string_view::npos;
  };
  constexpr std::string_view ids = " id uid uuid guid identifier ";
  constexpr std::string_view subjects = " subject subj patient participant specimen serial ";
  constexpr std::string_view things =
      " sample case record obs observation row line entry item unit user person customer client"
      " student employee passenger member account order invoice animal device batch lot run s sl"
      " sr ";
  constexpr std::string_view numbers = " no nr num number # index idx key code name ";
  constexpr std::string_view times = " day week month year hour time step cycle epoch period ";
  constexpr std::string_view row_labels =
      " index idx key row rownames rownum # no nr num number unnamed sample case record obs"
      " observation entry ";

  std::vector<std::string> words = name_words(name);
  if (words.empty()) {
    return Naming::ordinary;
  }
  if (words.size() == 1 && words[0].size() > 3 &&
      words[0].ends_with("id")) {  // "userid", not "acid"
    const std::string stem = words[0].substr(0, words[0].size() - 2);
    if (among(subjects, stem) || among(things, stem)) {
      return Naming::identifier;
    }
  }
  const std::string& last = words.back();
  if (words.size() == 1) {
    return among(ids, last) || among(subjects, last) ? Naming::identifier
           : among(row_labels, last)                 ? Naming::row_label
                                                     : Naming::ordinary;
  }
  const std::string& owner = words[words.size() - 2];
  if (among(times, owner)) {
    return Naming::ordinary;
  }
  if (among(ids, last) || among(ids, words[0]) ||
      (among(numbers, last) && (among(subjects, owner) || among(things, owner)))) {
    return Naming::identifier;
  }
  return among(" no nr # ", last) || (owner == "row" && last == "names") ? Naming::row_label
                                                                         : Naming::ordinary;
}

inline bool holds_whole_numbers(const Table& table, std::size_t column, const TableRows& rows) {
  return std::ranges::all_of(rows, [&](std::size_t row) {
    const auto number = table.try_number(row, column);
    return number ? *number == std::round(*number) : table.text(row, column).empty();
  });
}

/// Whether the column holds each whole number of some range exactly once. It looks at all rows,
/// since those that are left out would leave holes.
inline bool is_counter(const Table& table, std::size_t column) {
  const TableRows rows = all_rows(table);
  if (rows.size() < 3 || !holds_whole_numbers(table, column, rows)) {
    return false;
  }
  std::vector<double> values = read_numbers(table, column, rows).values;
  if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) {
    return false;
  }
  std::ranges::sort(values);
  return std::ranges::adjacent_find(values, [](double a, double b) { return b != a + 1; }) ==
         values.end();
}

/// Whether rows with the same label in `source` always have the same value in another column. One
/// that hardly varies would do so by chance, and does not count.
inline bool fixes_column(const SourceColumn& source, const Table& table, std::size_t column,
                         const TableRows& rows) {
  constexpr double nearly_constant = 0.8;  // the share of the labels that have one value
  std::vector<std::string> fixed(source.labels.size());
  for (std::size_t r = 0; r < rows.size(); ++r) {
    const std::string cell = std::isnan(source.values[r]) ? "" : table.text(rows[r], column);
    if (!cell.empty()) {
      std::string& known = fixed[static_cast<std::size_t>(source.values[r])];
      if (!known.empty() && known != cell) {
        return false;
      }
      known = cell;
    }
  }
  std::unordered_map<std::string, double> labels_with;
  return std::ranges::all_of(fixed, [&](const std::string& value) {
    return ++labels_with[value] <= nearly_constant * static_cast<double>(fixed.size());
  });
}

}  // namespace bpnn::detail
