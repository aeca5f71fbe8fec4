#pragma once

#include <bpnn/core/symbols.hpp>
#include <bpnn/data/cells/libraries.hpp>
#include <cmath>
#include <optional>

// Numbers as people and spreadsheets write them.
namespace bpnn::detail {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

inline bool is_ascii_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// As `starts_with` and `ends_with` for a `part` that is not empty, but without their call to memcmp
// where one letter settles it.

inline bool has_prefix(std::string_view text, std::string_view part) {
  return !text.empty() && text.front() == part.front() && text.starts_with(part);
}

inline bool has_suffix(std::string_view text, std::string_view part) {
  return !text.empty() && text.back() == part.back() && text.ends_with(part);
}

inline std::string_view without_blanks(std::string_view text) {
  constexpr std::string_view no_break = symbol::no_break_space;
  while (text.starts_with(' ') || text.starts_with('\t') || text.starts_with(no_break)) {
    text.remove_prefix(text.starts_with(no_break) ? no_break.size() : 1);
  }
  while (text.ends_with(' ') || text.ends_with('\t') || text.ends_with(no_break)) {
    text.remove_suffix(text.ends_with(no_break) ? no_break.size() : 1);
  }
  return text;
}

/// Without the spaces, tabs and no-break spaces at either end.
inline std::string_view trimmed(std::string_view text) {
  // Nearly all cells have none, and this test is short enough to be inlined.
  const auto is_visible = [](char c) { return c > ' ' && c <= '~'; };
  return !text.empty() && is_visible(text.front()) && is_visible(text.back())
             ? text
             : without_blanks(text);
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

/// Whether the unit of an `Amount` is money. That rarely has three decimals, so in such an amount
/// the other mark separates thousands.
inline bool is_currency(std::string_view sign) { return !sign.empty() && sign != "%"; }

/// Whether a number without a unit may stand among those in `unit`. Among percentages, 15 could
/// mean 15% or 1500%.
inline bool may_omit_unit(double number, std::string_view unit) {
  return unit != "%" || std::abs(number) <= 1;
}

/// A number as a spreadsheet shows it, taken apart: -$1,234.50, (7.78) or 15 %.
struct Amount {
  std::string_view digits;
  std::string_view unit;  // a currency, "%" or nothing
  bool negative = false;

  explicit Amount(std::string_view cell) : digits(cell) {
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
         std::initializer_list<std::string_view>{"+", "-", symbol::minus, symbol::en_dash}) {
      if (has_prefix(digits, sign)) {
        digits.remove_prefix(sign.size());
        negative = sign != "+";
        return true;
      }
    }
    if (digits.ends_with('-')) {  // as in exports from SAP
      digits.remove_suffix(1);
      negative = !digits.ends_with(',') && !digits.ends_with('.');  // 500,- is a whole amount
    }
    return negative;
  }

  void take_unit() {
    for (const std::string_view known : std::initializer_list<std::string_view>{
             "%", "US$", "R$", "$", symbol::euro, symbol::pound, symbol::yen, symbol::rupee,
             symbol::won, symbol::rouble, symbol::lira, symbol::zloty, symbol::koruna, "kr", "CHF",
             "EUR", "USD", "GBP"}) {
      const bool before = has_prefix(digits, known);
      if (before || has_suffix(digits, known)) {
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

/// With a decimal point, and nothing but a minus sign or an exponent.
inline std::optional<double> parse_plain(std::string_view cell) {
  const double value = plain_number(cell, '.');
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// What `parse_number` does for a number with thousands, a unit or an unusual sign.
inline std::optional<double> parse_amount(std::string_view cell, char decimal, bool sure) {
  const Amount amount(cell);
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

/// Thousands may be separated by spaces, apostrophes or the other mark. But 1,234 alone could be a
/// decimal, so it counts only if the caller is `sure` of the mark.
inline std::optional<double> parse_number(std::string_view cell, char decimal, bool sure = false) {
  const double plain = plain_number(cell, decimal);
  return std::isfinite(plain) ? plain : parse_amount(cell, decimal, sure);
}

/// With either decimal mark.
inline bool is_number(std::string_view cell) {
  return std::isfinite(plain_number(cell, '.')) || parse_number(cell, ',') ||
         parse_amount(cell, '.', false);
}

/// Whether it is a whole number with more digits than a `double` is sure to keep.
inline bool is_long_code(std::string_view cell) {
  return cell.size() > 15 && std::ranges::all_of(cell, is_digit);
}

/// A number with its unit, taken apart: 1248 CC, 23.4 km/l or $7.78.
struct Quantity {
  std::string_view number;  // empty if the cell is no such thing
  std::string_view unit;

  explicit Quantity(std::string_view cell) {
    if (is_number(cell)) {
      number = cell;
      unit = Amount(cell).unit;
      return;
    }
    // The longest number that a unit follows, so that 1e5 Pa and 1 000 kg are whole.
    for (std::size_t end = std::min(cell.size(), longest_number); end-- > 1 && number.empty();) {
      if (is_digit(cell[end - 1]) && !is_digit(cell[end]) && is_unit(after_space(cell, end)) &&
          is_number(cell.substr(0, end))) {
        number = cell.substr(0, end);
        unit = after_space(cell, end);
      }
    }
  }

  bool is_money() const { return is_currency(unit) && unit == Amount(number).unit; }

 private:
  static constexpr std::size_t longest_number = 40;

  static std::string_view after_space(std::string_view cell, std::size_t at) {
    const std::string_view rest = trimmed(cell.substr(at));
    for (const std::string_view thin : {symbol::narrow_space, symbol::thin_space}) {
      if (rest.starts_with(thin)) {
        return rest.substr(thin.size());
      }
    }
    return rest;
  }

  /// Its only digits may be powers, as in m2 and m/s^2, or those of l/100km.
  static bool is_unit(std::string_view text) {
    constexpr std::size_t longest_unit = 20;
    for (std::size_t i = 1; i < std::min(text.size(), text.find("/100")); ++i) {
      if (is_digit(text[i]) && (text[i] > '3' || is_digit(text[i - 1]) || text[i - 1] == ' ')) {
        return false;
      }
    }
    return !text.empty() && text.size() <= longest_unit &&
           (is_ascii_letter(text[0]) || text[0] == '"' ||
            static_cast<unsigned char>(text[0]) > 127);
  }
};

}  // namespace bpnn::detail
