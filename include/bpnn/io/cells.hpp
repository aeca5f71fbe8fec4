#pragma once

#include <array>
#include <bpnn/io/splitter.hpp>
#include <charconv>
#include <cmath>
#include <optional>

// What one field of a table means.
namespace bpnn::detail {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

inline bool is_missing(std::string_view field) {
  constexpr std::array<std::string_view, 9> marks{"",    "?",   "NA",   "N/A", "n/a",
                                                  "NaN", "nan", "#N/A", "NULL"};
  const std::string_view cell = bare(field);
  return (cell.empty() || !is_digit(cell.back())) && std::ranges::find(marks, cell) != marks.end();
}

inline std::optional<double> parse_number(std::string_view field, char decimal) {
  std::string_view cell = bare(field);
  if (cell.starts_with('+') && !cell.starts_with("+-")) {
    cell.remove_prefix(1);
  }
  std::string pointed;
  if (decimal == ',') {
    if (cell.find('.') != std::string_view::npos) {
      return std::nullopt;
    }
    pointed = cell;
    std::ranges::replace(pointed, ',', '.');
    cell = pointed;
  }
  double value = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  const bool whole = error == std::errc() && end == cell.data() + cell.size();
  return whole && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// With either decimal mark.
inline bool is_number(std::string_view field) {
  return parse_number(field, '.') || parse_number(field, ',');
}

inline bool is_word(std::string_view field) { return !is_missing(field) && !is_number(field); }

/// Whether a number reads equally well with `mark` between its thousands, like 12,345.
inline bool may_be_thousands(std::string_view field, char mark) {
  std::string_view cell = bare(field);
  cell.remove_prefix(cell.starts_with('-') || cell.starts_with('+') ? 1 : 0);
  const std::size_t at = cell.find(mark);
  return at >= 1 && at <= 3 && cell.size() == at + 4 && cell[0] != '0' &&
         std::ranges::all_of(cell.substr(at + 1), is_digit);
}

/// The numbers in a table that use one decimal mark.
struct MarkTally {
  char mark;
  std::size_t uses = 0;
  std::size_t first = 0;
  bool certain = false;  // one of them cannot be thousands

  bool count(std::string_view field, std::size_t index) {
    if (field.find(mark) == std::string_view::npos || !parse_number(field, mark)) {
      return false;
    }
    first = uses++ == 0 ? index : first;
    certain = certain || !may_be_thousands(field, mark);
    return true;
  }
};

/// Whether an unquoted field looks like numbers that the wrong separator failed to part.
inline bool hides_numbers(std::string_view field) {
  if (field.starts_with('"') || is_number(field)) {
    return false;
  }
  std::size_t numbers = 0;
  for (std::size_t at = 0; at < field.size();) {
    const std::size_t end = std::min(field.find_first_of(" \t;,", at), field.size());
    numbers += is_number(field.substr(at, end - at)) ? 1 : 0;
    at = end + 1;
  }
  return numbers >= (field.find_first_of("\t;,") == std::string_view::npos ? 2 : 1);
}

}  // namespace bpnn::detail
