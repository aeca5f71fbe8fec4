#pragma once

#include <array>
#include <charconv>
#include <string>
#include <string_view>

namespace example {

/// A quoted CSV field. Text that a spreadsheet would run as a formula gets an apostrophe first, but
/// a number with a sign stays a number.
inline std::string csv_text(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool is_number = text.size() > 1 && (text[0] == '-' || text[0] == '+') &&
                         text.find_first_not_of("0123456789.", 1) == std::string_view::npos;
  const bool formula = !is_number && first != std::string_view::npos &&
                       std::string_view("=+-@").find(text[first]) < 4;
  std::string field = formula ? "\"'" : "\"";
  for (const char c : text) {
    field.append(c == '"' ? 2 : 1, c);
  }
  return field + '"';
}

/// The shortest digits that read back as the same number.
inline std::string csv_number(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

}  // namespace example
