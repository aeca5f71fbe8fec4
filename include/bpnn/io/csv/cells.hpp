#pragma once

#include <fast_float/fast_float.h>

#include <array>
#include <bpnn/core/symbols.hpp>
#include <bpnn/io/csv/splitter.hpp>
#include <cmath>
#include <optional>

// What one field of a table means.
namespace bpnn::detail {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

inline bool is_missing(std::string_view field) {
  constexpr std::array<std::string_view, 13> marks{
      "", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "-nan", "NAN", "NULL", "null"};
  const std::string_view cell = bare(field);
  return (cell.empty() || !is_digit(cell.back())) && std::ranges::find(marks, cell) != marks.end();
}

inline std::optional<double> parse_plain(std::string_view cell) {
  double value = 0;
  const auto [end, error] = fast_float::from_chars(cell.data(), cell.data() + cell.size(), value);
  const bool whole = error == std::errc() && end == cell.data() + cell.size();
  return whole && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// Removes `gap` from between the thousands of an unsigned number. Returns how often it stood
/// there, or 0 and changes nothing if the digits are not in threes.
inline std::size_t close_gaps(std::string& cell, std::string_view gap) {
  const std::size_t first = cell.find_first_not_of("0123456789");
  if (first < 1 || first > 3 || cell[0] == '0') {
    return 0;
  }
  std::string closed = cell.substr(0, first);
  std::string_view rest = std::string_view(cell).substr(first);
  while (rest.starts_with(gap)) {
    rest.remove_prefix(gap.size());
    if (std::min(rest.find_first_not_of("0123456789"), rest.size()) != 3) {
      return 0;
    }
    closed += rest.substr(0, 3);
    rest.remove_prefix(3);
  }
  const std::size_t gaps = (closed.size() - first) / 3;
  cell = closed.append(rest);
  return gaps;
}

/// A number as a spreadsheet shows it, taken apart: -$1,234.50, (7.78) or 15 %.
struct Amount {
  std::string_view digits;
  std::string_view unit;  // a currency, "%" or nothing
  bool negative = false;

  explicit Amount(std::string_view field) : digits(bare(field)) {
    const bool has_sign = take_sign();
    if (!digits.empty() && is_digit(digits.front()) && is_digit(digits.back())) {
      return;
    }
    take_unit();
    if (!has_sign) {
      take_sign();
    }
  }

  /// Whether a comma in it can only separate thousands.
  bool has_decimal_point() const {
    return unit == "$" || unit == symbol::pound || unit == symbol::yen;
  }

 private:
  bool take_sign() {
    if (digits.starts_with('(') && digits.ends_with(')')) {  // how accountants write a loss
      digits = trimmed(digits.substr(1, digits.size() - 2));
      return negative = true;
    }
    for (const std::string_view sign :
         std::initializer_list<std::string_view>{"+", "-", symbol::minus}) {
      if (digits.starts_with(sign)) {
        digits.remove_prefix(sign.size());
        negative = sign != "+";
        return true;
      }
    }
    if (digits.ends_with('-')) {  // as in exports from SAP
      digits.remove_suffix(1);
      negative = true;
    }
    return negative;
  }

  void take_unit() {
    for (const std::string_view known : std::initializer_list<std::string_view>{
             "%", "US$", "R$", "$", symbol::euro, symbol::pound, symbol::yen, symbol::rupee,
             symbol::won, symbol::rouble, symbol::lira, symbol::zloty, symbol::koruna, "kr", "CHF",
             "EUR", "USD", "GBP"}) {
      const bool before = digits.starts_with(known);
      if (before || digits.ends_with(known)) {
        unit = known;
        digits = trimmed(digits.substr(before ? known.size() : 0, digits.size() - known.size()));
        for (const std::string_view thin : {symbol::narrow_space, symbol::thin_space}) {
          digits.remove_suffix(digits.ends_with(thin) ? thin.size() : 0);
        }
        return;
      }
    }
  }
};

/// Thousands may be separated by spaces, apostrophes or the other mark. But 1,234 alone could be a
/// decimal, so it counts only if the caller is `sure` of the mark.
inline std::optional<double> parse_number(std::string_view field, char decimal, bool sure = false) {
  const std::string_view cell = bare(field);
  if (const auto plain = parse_plain(cell);
      plain && (decimal == '.' || cell.find('.') == std::string_view::npos)) {
    return plain;
  }
  const Amount amount(field);
  if (amount.digits.empty() && amount.negative && !amount.unit.empty()) {
    return 0;  // "$ -" is zero in a spreadsheet's accounting format
  }
  if (amount.digits.empty() || (!is_digit(amount.digits[0]) && amount.digits[0] != decimal)) {
    return std::nullopt;
  }
  std::string digits(amount.digits);
  for (const std::string_view gap : std::initializer_list<std::string_view>{
           " ", symbol::no_break_space, symbol::narrow_space, "'", symbol::apostrophe}) {
    close_gaps(digits, gap);
  }
  const std::string_view other = decimal == '.' ? "," : ".";
  const bool doubtful = close_gaps(digits, other) == 1 && digits.find(decimal) == std::string::npos;
  sure = sure || (decimal == '.' && amount.has_decimal_point());
  if ((doubtful && !sure) || digits.find(other) != std::string::npos) {
    return std::nullopt;
  }
  std::ranges::replace(digits, ',', '.');
  // With an exponent, 7.1% is rounded once and equals 0.071.
  const bool percent = amount.unit == "%";
  const bool shifts = percent && digits.find_first_of("eE") == std::string::npos;
  const auto size = parse_plain(shifts ? digits + "e-2" : digits);
  if (!size) {
    return std::nullopt;
  }
  return (amount.negative ? -*size : *size) / (percent && !shifts ? 100 : 1);
}

/// With either decimal mark.
inline bool is_number(std::string_view field) {
  return parse_number(field, '.') || parse_number(field, ',');
}

inline bool is_word(std::string_view field) { return !is_missing(field) && !is_number(field); }

/// Whether a number reads equally well with `mark` between its thousands, like 12,345.
inline bool may_be_thousands(std::string_view field, char mark) {
  const std::string_view cell = Amount(field).digits;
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
    if (field.find(mark) == std::string_view::npos || !parse_number(field, mark)) {
      return false;
    }
    if (mark == ',' && Amount(field).has_decimal_point() && may_be_thousands(field, mark)) {
      return false;
    }
    with_thousands =
        with_thousands || field.find(mark == '.' ? ',' : '.') != std::string_view::npos;
    first = uses++ == 0 ? index : first;
    certain = certain || !may_be_thousands(field, mark);
    return true;
  }
};

/// Whether an unquoted field looks like numbers that the wrong separator failed to split.
inline bool hides_numbers(std::string_view field) {
  if (field.starts_with('"') || is_number(field)) {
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
