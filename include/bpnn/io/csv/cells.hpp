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

/// Whether a number reads equally well with `mark` between its thousands, like 12,345.
inline bool may_be_thousands(std::string_view number, char mark) {
  const std::string_view cell = Amount(number).digits;
  const std::size_t at = cell.find(mark);
  return at >= 1 && at <= 3 && cell.size() == at + 4 && cell[0] != '0' &&
         std::ranges::all_of(cell.substr(at + 1), is_digit);
}

/// The numbers in a table that use one decimal mark.
struct MarkTally {
  char mark;
  std::size_t uses = 0;
  std::size_t first = 0;
  bool certain = false;         // one of them cannot be thousands
  bool with_thousands = false;  // one of them has the other mark too

  bool count(std::string_view field, std::size_t index) {
    if (field.find(mark) == std::string_view::npos) {
      return false;
    }
    const Quantity quantity(bare(field));
    const std::string_view number = quantity.number;
    // Before several words, it may be a house number, and must not make the whole table ambiguous.
    if (number.find(mark) == std::string_view::npos || !parse_number(number, mark) ||
        (quantity.unit.find(' ') != std::string_view::npos && may_be_thousands(number, mark))) {
      return false;
    }
    if (mark == ',' && Amount(number).has_decimal_point() && may_be_thousands(number, mark)) {
      return false;
    }
    with_thousands =
        with_thousands || number.find(mark == '.' ? ',' : '.') != std::string_view::npos;
    first = uses++ == 0 ? index : first;
    certain = certain || !may_be_thousands(number, mark);
    return true;
  }
};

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
