#pragma once

#include <array>
#include <bpnn/data/calendar.hpp>
#include <bpnn/data/cells/date_tokens.hpp>

namespace bpnn::detail {

/// A time of day as it is written, with its zone.
struct WrittenClock {
  double seconds = 0;         // since midnight
  std::optional<int> zone{};  // in minutes east of UTC

  /// Whether the `tokens` that follow a number make it the hour.
  static bool continues_hour(DateTokens tokens) {
    return tokens.skip(":") || read_meridiem(tokens);
  }

  /// Reads from the hour on. Only after a T, as in ISO 8601, may that stand alone or be like 1830.
  bool read(const DateTokens::Token& first, DateTokens& tokens, bool follows_date, bool follows_t) {
    std::array<int, 3> parts{first.number()};
    std::size_t count = 1;
    const std::string_view mark = tokens.next().is(".") ? "." : ":";
    if ((follows_t && first.digits() == 4) || (follows_date && first.digits() == 6)) {
      const int all = first.number() * (first.digits() == 4 ? 100 : 1);
      parts = {all / 10'000, all / 100 % 100, all % 100};
      count = 3;
    }
    for (; count < 3 && tokens.skip(mark); ++count) {
      if (tokens.next().digits() != 2) {
        return false;
      }
      parts[count] = tokens.take().number();
    }
    if (count == 3 && (tokens.skip(".") || tokens.skip(",")) && tokens.next().digits() > 0) {
      const DateTokens::Token fraction = tokens.take();
      seconds = fraction.number() / std::pow(10.0, std::min<std::size_t>(fraction.digits(), 9));
    }
    if (const auto half = read_meridiem(tokens)) {
      parts[0] = parts[0] > 12 ? 99 : parts[0] % 12 + *half;
    } else if (!follows_t && count < (mark == "." && !follows_date ? 3 : 2)) {
      return false;  // a plain number
    }
    seconds += 3600.0 * parts[0] + 60.0 * parts[1] + parts[2];
    return parts[1] < 60 && parts[2] <= 60 && seconds <= Calendar::day &&
           read_zone(tokens, follows_date);
  }

 private:
  /// The hours that AM or p.m. adds.
  static std::optional<int> read_meridiem(DateTokens& tokens) {
    if (!tokens.next().is_word()) {
      return std::nullopt;
    }
    for (const auto& [word, hours] : {std::pair("am", 0), std::pair("pm", 12)}) {
      DateTokens dotted = tokens;
      if (dotted.skip({word, 1}) && dotted.skip(".") && dotted.skip("m")) {
        (tokens = dotted).skip(".");
        return hours;
      }
      if (tokens.skip(word)) {
        return hours;
      }
    }
    return std::nullopt;
  }

  /// The names of RFC 5322 and of Europe. Most others have several meanings.
  void read_zone_name(DateTokens& tokens) {
    static constexpr std::array<std::pair<std::string_view, int>, 18> names{{{"z", 0},
                                                                             {"utc", 0},
                                                                             {"gmt", 0},
                                                                             {"est", -5},
                                                                             {"edt", -4},
                                                                             {"cst", -6},
                                                                             {"cdt", -5},
                                                                             {"mst", -7},
                                                                             {"mdt", -6},
                                                                             {"pst", -8},
                                                                             {"pdt", -7},
                                                                             {"wet", 0},
                                                                             {"west", 1},
                                                                             {"bst", 1},
                                                                             {"cet", 1},
                                                                             {"cest", 2},
                                                                             {"eet", 2},
                                                                             {"eest", 3}}};
    if (!tokens.next().is_word()) {
      return;
    }
    for (const auto& [name, hours] : names) {
      if (tokens.skip(name)) {
        zone = zone.value_or(60 * hours);
        return;
      }
    }
  }

  bool read_zone(DateTokens& tokens, bool follows_date) {
    read_zone_name(tokens);
    // Without a date, 9:00-10:00 is a span.
    if (const bool is_west = follows_date && tokens.skip("-"); is_west || tokens.skip("+")) {
      const DateTokens::Token first = tokens.take();
      const bool is_compact = first.digits() == 4;
      const int hours = first.number() / (is_compact ? 100 : 1);
      const int minutes = is_compact         ? first.number() % 100
                          : tokens.skip(":") ? tokens.take().number()
                                             : 0;
      if (first.digits() == 0 || hours > (is_west ? 12 : 14) || minutes > 59) {
        return false;
      }
      zone = (is_west ? -1 : 1) * (60 * hours + minutes);
      read_zone_name(tokens);
      if (tokens.next().is("(") || tokens.next().is("[")) {  // the zone again, in words
        tokens = DateTokens("");
      }
    }
    return true;
  }
};

}  // namespace bpnn::detail
