#pragma once

#include <array>
#include <bpnn/data/calendar.hpp>
#include <bpnn/data/cells/clock.hpp>
#include <chrono>
#include <limits>

// Dates and times as people and programs write them.
namespace bpnn::detail {

/// A date, a time of day or both, as it is written.
class WrittenTime {
 public:
  /// Where no date is expected, 18.00.00 is a time of day.
  static std::optional<WrittenTime> of(std::string_view cell, bool expects_date = true) {
    WrittenTime time;
    if (expects_date && begins_with_iso_date(cell)) {
      time.set_date(Token{cell.substr(0, 4)}.number(), Token{cell.substr(5, 2)}.number(),
                    Token{cell.substr(8, 2)}.number());
      cell.remove_prefix(10);
    }
    return time.read(DateTokens(cell), expects_date) ? std::optional(time) : std::nullopt;
  }

  /// A quick test for the commonest form, 2024-03-01 with any time, which leaves nothing in doubt.
  static bool begins_with_iso_date(std::string_view cell) {
    constexpr std::string_view form = "0000-00-00";
    const auto suits = [](char wanted, char c) {
      return wanted == '0' ? is_digit(c) : c == wanted;
    };
    return cell.size() >= form.size() &&
           std::equal(form.begin(), form.end(), cell.begin(), suits) &&
           (cell.size() == 10 || cell[10] == 'T' ||
            (cell[10] == ' ' && cell.size() > 11 && is_digit(cell[11])));
  }

  /// From 1, or 0 if the token names none.
  static int month_named(const DateTokens::Token& token) {
    constexpr std::array<std::string_view, 12> names{
        "january", "february", "march",     "april",   "may",      "june",
        "july",    "august",   "september", "october", "november", "december"};
    const auto* const found = std::find_if(names.data(), names.data() + names.size(),
                                           [&](auto name) { return token.abbreviates(name, 3); });
    return static_cast<int>(found - names.data() + 1) % 13;
  }

  bool has_date() const { return count_ > 0; }
  /// Whether only the `DateOrder` can say which of its numbers is which.
  bool needs_order() const { return count_ == 3 && month_ == 0 && digits_[0] <= 2; }
  bool has_short_year() const { return has_date() && std::ranges::max(digits_) <= 2; }
  /// The first and the last of its numbers.
  std::pair<int, int> ends() const { return {numbers_[0], numbers_[2]}; }
  /// Minutes east of UTC.
  std::optional<int> zone() const { return clock_.zone; }
  /// Whether it names a day, and not only a month.
  bool has_day() const { return count_ + (month_ > 0 ? 1 : 0) == 3; }
  /// The sign between its numbers, if it `needs_order`.
  std::string separator() const { return needs_order() ? separators_.substr(0, 1) : ""; }

  /// As it is written, so perhaps with two digits.
  int year(DateOrder order) const {
    return numbers_[has_year_first(order) || !has_date() ? 0 : count_ - 1];
  }

  /// Whether there is such a day, in some order.
  bool exists() const {
    return !std::isnan(time({.order = DateOrder::day_first})) ||
           !std::isnan(time({.order = DateOrder::month_first})) ||
           !std::isnan(time({.order = DateOrder::year_first}));
  }

  /// NaN if there is no such day.
  double time(const Calendar& calendar) const {
    const double seconds = clock_.seconds + (clock_.zone ? calendar.shift_from(*clock_.zone) : 0);
    if (!has_date()) {
      return seconds - Calendar::day * std::floor(seconds / Calendar::day);
    }
    int full_year = year(calendar.order);
    if (has_short_year()) {
      full_year = calendar.first_year + (full_year + 100 - calendar.first_year % 100) % 100;
    }
    const int* const others = numbers_.data() + (has_year_first(calendar.order) ? 1 : 0);
    const bool day_first = needs_order() && calendar.order == DateOrder::day_first;
    const int month = month_ > 0 ? month_ : others[day_first ? 1 : 0];
    const int day = !has_day() ? 1 : others[month_ > 0 || day_first ? 0 : 1];
    const auto date = std::chrono::year(full_year) / month / day;
    if (!date.ok() || (needs_order() && calendar.order == DateOrder::year_first &&
                       (digits_[0] < 2 || digits_[2] > 2))) {
      return std::numeric_limits<double>::quiet_NaN();
    }
    return Calendar::day *
               static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) +
           seconds;
  }

 private:
  using Token = DateTokens::Token;

  bool has_year_first(DateOrder order) const {
    return digits_[0] == 4 || (needs_order() && order == DateOrder::year_first);
  }

  static bool is_likely_year(int number) { return number >= 1800 && number < 2200; }

  static bool says_nothing(const Token& token) {
    const auto any_of = [&](std::initializer_list<std::string_view> words, std::size_t least) {
      return std::ranges::any_of(
          words, [&](auto word) { return token.abbreviates(word, std::min(least, word.size())); });
    };
    return any_of({",", "t", "at", "of", "st", "nd", "rd", "th"}, 2) ||
           any_of({"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"},
                  3);
  }

  bool read(DateTokens tokens, bool expects_date) {
    bool has_clock = false;
    bool follows_t = false;
    while (!tokens.is_done()) {
      const Token token = tokens.take();
      const bool follows_date = has_day();
      const bool is_year = token.digits() == 4 && !follows_date;
      if (token.digits() > 0 && !has_clock && !is_year &&
          (follows_date || !expects_date || WrittenClock::continues_hour(tokens))) {
        has_clock = clock_.read(token, tokens, follows_date, follows_t);
        if (!has_clock) {
          return false;
        }
      } else if (token.digits() >= 8 && count_ == 0) {
        has_clock = token.digits() > 8;
        if (!read_basic_format(token, tokens)) {
          return false;
        }
      } else if (token.digits() > 0 && count_ < 3) {
        numbers_[count_] = token.number();
        digits_[count_++] = token.digits();
      } else if (token.is("/") || token.is("-") || token.is(".")) {
        separators_ += follows_date ? "" : token.text;
      } else if (month_ == 0 && month_named(token) > 0) {
        month_ = month_named(token);
        has_month_first_ = count_ == 0;
      } else if (!says_nothing(token) && !(follows_date && (token.is(":") || token.is("_")))) {
        return false;
      }
      follows_t = token.is("t");
    }
    return count_ == 0 ? has_clock && month_ == 0 : expects_date && has_known_form();
  }

  void set_date(int full_year, int month, int day) {
    numbers_ = {full_year, month, day};
    digits_ = {4, 2, 2};
    count_ = 3;
    separators_.assign(2, '-');
  }

  /// 20240301, which the hours, minutes and seconds may follow at once.
  bool read_basic_format(const Token& token, DateTokens& tokens) {
    const int date = Token{token.text.substr(0, 8)}.number();
    set_date(date / 10'000, date / 100 % 100, date % 100);
    return is_likely_year(numbers_[0]) &&
           (token.digits() == 8 || ((token.digits() == 12 || token.digits() == 14) &&
                                    clock_.read({token.text.substr(8)}, tokens, true, true)));
  }

  bool has_known_form() const {
    const std::size_t year_at = digits_[0] == 4 ? 0 : count_ - 1;
    for (std::size_t i = 0; i < count_; ++i) {
      if (i == year_at ? digits_[i] != 2 && digits_[i] != 4 : digits_[i] > 2) {
        return false;
      }
    }
    if (month_ > 0) {  // 1 March 2024, March 2024, or a spreadsheet's Mar-24
      return count_ == 2 || (count_ == 1 && (is_likely_year(numbers_[0]) ||
                                             (has_month_first_ && separators_ == "-")));
    }
    if (count_ == 2) {  // 2024-03 or 03/2024
      return is_likely_year(numbers_[year_at]) && (separators_ == "-" || separators_ == "/");
    }
    return count_ == 3 && separators_.size() == 2 && separators_[0] == separators_[1] &&
           (digits_[year_at] == 2 || numbers_[year_at] >= 1000);
  }

  std::array<int, 3> numbers_{};  // of the date
  std::array<std::size_t, 3> digits_{};
  std::size_t count_ = 0;
  int month_ = 0;  // if it is named
  bool has_month_first_ = false;
  std::string separators_;
  WrittenClock clock_;
};

/// The day of a time, as in 2024-03-01.
inline std::string date_text(double time) {
  const std::chrono::year_month_day date(
      std::chrono::sys_days(std::chrono::days(static_cast<int>(std::floor(time / Calendar::day)))));
  const auto two_digits = [](unsigned number) { return std::to_string(100 + number).substr(1); };
  return std::to_string(int{date.year()}) + '-' + two_digits(unsigned{date.month()}) + '-' +
         two_digits(unsigned{date.day()});
}

}  // namespace bpnn::detail
