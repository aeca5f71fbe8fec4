#pragma once

#include <cmath>
#include <numbers>
#include <optional>
#include <string>
#include <vector>

namespace bpnn {

/// What comes first in a date such as 03/04/05.
enum class DateOrder {
  unknown,      ///< The column's own dates must show it.
  day_first,    ///< 3 April 2005.
  month_first,  ///< 4 March 2005.
  year_first,   ///< 5 April 2003.
};

/// How a column of dates or times is read, and which inputs it feeds. A *time* is a number of
/// seconds since the start of 1970 or, for a time of day, since midnight.
struct Calendar {
  static constexpr double day = 86'400;           ///< In seconds.
  static constexpr double week = 7 * day;         ///< Likewise.
  static constexpr double year = 365.2425 * day;  ///< The mean of the Gregorian calendar.

  double origin = 0;                     ///< The time at which the first input is 0.
  std::vector<double> cycles{};          ///< Periods, in seconds.
  bool has_dates = true;                 ///< False for times of day.
  DateOrder order = DateOrder::unknown;  ///< It stays unknown if no training date needed it.
  int first_year = 1950;                 ///< Of the hundred that a year of two digits can mean.
  /// Minutes east of UTC. A time that names its zone is converted to this one, if there is one.
  std::optional<int> zone{};
  std::string
      separator{};  ///< Of the dates that showed the `order`, which holds only for their like.
  std::vector<double> placeholders{};  ///< Times that mean a gap, such as that of 9999-12-31.

  /// How many inputs it feeds.
  std::size_t inputs() const { return 1 + 3 * cycles.size(); }

  /// Writes the days since the origin, and then each cycle's phase, from 0 to 1, with its sine and
  /// cosine. All are NaN for a missing time.
  void encode(double time, double* out) const {
    *out++ = (time - origin) / day;
    for (const double period : cycles) {
      const double phase = (time - period * std::floor(time / period)) / period;
      *out++ = phase;
      *out++ = std::sin(2 * std::numbers::pi * phase);
      *out++ = std::cos(2 * std::numbers::pi * phase);
    }
  }

  /// The seconds to add to a time on the clock of the `other` zone, to have it in this one's.
  double shift_from(int other) const { return zone ? 60.0 * (*zone - other) : 0; }

  /// The time for which the first input is `days`, to a millisecond.
  double time_at(double days) const { return origin + std::round(1000 * days * day) / 1000; }

  /// Equal in every field.
  bool operator==(const Calendar&) const = default;
};

namespace detail {

inline std::string cycle_name(double period) {
  return period == Calendar::day    ? "day"
         : period == Calendar::week ? "week"
         : period == Calendar::year ? "year"
                                    : "cycle";
}

}  // namespace detail

}  // namespace bpnn
