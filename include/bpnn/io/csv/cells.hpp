#pragma once

#include <bpnn/data/cells/dates.hpp>
#include <bpnn/data/cells/gaps.hpp>
#include <bpnn/io/csv/splitter.hpp>

// What the fields of a table, which may be in quotes, say about its layout.
namespace bpnn::detail {

inline bool is_missing(std::string_view field) { return is_number_gap_mark(bare(field)); }

inline bool holds_number(std::string_view field) { return is_number(bare(field)); }

inline bool holds_date(std::string_view field) { return WrittenTime::of(bare(field)).has_value(); }

inline bool is_word(std::string_view field) { return !is_missing(field) && !holds_number(field); }

/// A quick test, which rules out plain numbers.
inline bool may_have_unit(std::string_view field) {
  return field.size() > 1 && !(is_digit(field[field[0] == '-' ? 1 : 0]) && is_digit(field.back()));
}

/// Whether an unquoted field looks like numbers that the wrong separator failed to split.
inline bool hides_numbers(std::string_view field) {
  if (field.starts_with('"') || !Quantity(field).number.empty() || holds_date(field)) {
    return false;
  }
  std::size_t numbers = 0;
  for (std::size_t at = 0; at < field.size();) {
    const std::size_t end = std::min(field.find_first_of(" \t;,|", at), field.size());
    numbers += is_number(field.substr(at, end - at)) ? 1 : 0;
    at = end + 1;
  }
  return numbers >= (field.find_first_of("\t;,|") == std::string_view::npos ? 2 : 1);
}

}  // namespace bpnn::detail
