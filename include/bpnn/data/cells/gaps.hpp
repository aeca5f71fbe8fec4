#pragma once

#include <array>
#include <bpnn/data/cells/numbers.hpp>
#include <bpnn/data/spelling.hpp>

// The ways in which a missing value is written.
namespace bpnn::detail {

/// The marks that mean a gap in any column.
inline bool is_gap_mark(std::string_view cell) {
  constexpr std::array<std::string_view, 13> marks{
      "", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "-nan", "NAN", "NULL", "null"};
  return (cell.empty() || !is_digit(cell.back())) && std::ranges::find(marks, cell) != marks.end();
}

/// Those and the marks of databases and spreadsheets, which could be labels among text.
inline bool is_number_gap_mark(std::string_view cell) {
  constexpr std::array<std::string_view, 9> marks{"\\N", "None",       "none",   ".",     "-NaN",
                                                  "NaT", "0000-00-00", "#NAME?", "#NULL!"};
  if (!cell.empty() && is_digit(cell[0]) && cell[0] != '0') {
    return false;
  }
  const bool is_error_value = (cell.starts_with('#') && cell.ends_with('!')) ||  // as in #DIV/0!
                              cell.starts_with("Err:");
  return is_gap_mark(cell) || is_error_value || std::ranges::find(marks, cell) != marks.end();
}

/// Whether it is -9, -99, -999.9 or the like.
inline bool is_all_nines(double number) {
  return number <= -9 && number_label(number).find_first_not_of("-9.") == std::string::npos;
}

/// Declaring the empty value as missing says that all others are real.
inline bool guesses_sentinels(const std::vector<std::string>& declared) {
  return std::ranges::count(declared, "") == 0;
}

/// Values that were declared to mean a gap. One that is a number matches however it is written.
class DeclaredGaps {
 public:
  explicit DeclaredGaps(std::vector<std::string> values, const std::vector<std::string>& more = {})
      : texts_(std::move(values)) {
    texts_.insert(texts_.end(), more.begin(), more.end());
    for (const std::string& text : texts_) {
      for (const char decimal : {'.', ','}) {
        if (const auto number = parse_number(text, decimal)) {
          numbers_.push_back(*number);
          break;
        }
      }
    }
  }

  bool has(double number) const { return std::ranges::find(numbers_, number) != numbers_.end(); }

  bool has(std::string_view cell, char decimal) const {
    const auto number = numbers_.empty() ? std::nullopt : parse_number(cell, decimal);
    return std::ranges::find(texts_, cell) != texts_.end() || (number && has(*number));
  }

 private:
  std::vector<std::string> texts_;
  std::vector<double> numbers_;
};

}  // namespace bpnn::detail
