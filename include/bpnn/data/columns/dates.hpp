#pragma once

#include <bpnn/data/column_inputs.hpp>
#include <iomanip>
#include <map>
#include <set>

// Recognises a column of dates or times, and chooses its `Calendar`.
namespace bpnn::detail {

/// What most values of a column are, however they were given.
enum class ValueType { numbers, dates, times_of_day, labels };

/// Whether all the numbers are like 20240301, and too many for that to be chance.
inline bool holds_basic_dates(const std::vector<double>& values) {
  constexpr std::size_t least_dates = 5;
  const auto is_date = [](double value) {
    const auto written = WrittenTime::of(number_label(value));
    return written && written->exists();
  };
  const auto is_long = [](double value) { return !(value < 1e7); };
  const auto first = std::ranges::find_if(values, [](double value) { return !std::isnan(value); });
  if (first == values.end() || !is_date(*first) || !std::ranges::all_of(values, is_long)) {
    return false;
  }
  const std::vector<double> distinct = distinct_values(values);
  return distinct.size() >= least_dates && std::ranges::all_of(distinct, is_date);
}

/// Whether labels such as Mar-24 have far more numbers than months, and so are days without a year.
inline bool lacks_years(const std::vector<std::string>& labels) {
  std::set<int> numbers;
  std::set<std::string> months;
  for (const std::string& label : labels) {
    if (WrittenTime::begins_with_iso_date(label)) {
      continue;
    }
    if (const auto date = WrittenTime::of(label);
        date && date->has_short_year() && !date->has_day()) {
      numbers.insert(date->ends().first);
      months.insert(label.substr(0, 3));
    }
  }
  return numbers.size() > 2 * months.size() && *numbers.begin() >= 1 && *numbers.rbegin() <= 31;
}

/// A constant such as 01/02/2024 is not worth asking about.
inline bool is_one_open_date(const SourceColumn& source) {
  const auto date = source.labels.size() == 1 ? WrittenTime::of(source.labels[0]) : std::nullopt;
  return date && date->needs_order() && source.format.date_order == DateOrder::unknown &&
         source.values.size() > 1;
}

/// Whether the text has the numbers and signs of a date or a time, though perhaps in no known form.
inline bool resembles_a_time(const std::string& label) {
  std::size_t numbers = 0;
  bool names_month = false;
  for (DateTokens tokens(label); !tokens.is_done();) {
    names_month = names_month || WrittenTime::month_named(tokens.next()) > 0;
    numbers += tokens.take().digits() > 0 ? 1 : 0;
  }
  return numbers >= (names_month                            ? 1
                     : label.find(':') == std::string::npos ? 3
                                                            : 2) &&
         3 * std::ranges::count_if(label, is_digit) >= std::ssize(label);
}

/// Dates or times of day, if the column holds either.
inline std::optional<ValueType> time_type(const SourceColumn& source) {
  if (source.labels.empty()) {
    return source.holds_times || holds_basic_dates(source.values) ? std::optional(ValueType::dates)
                                                                  : std::nullopt;
  }
  const std::vector<std::size_t> counts = label_counts(source);
  std::size_t with_digits = 0;
  std::size_t dates = 0;
  std::size_t clear_dates = 0;  // which could not be codes or versions
  std::size_t times = 0;
  std::size_t words = 0;
  std::size_t word_rows = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const std::string& label = source.labels[i];
    if (is_number_gap_mark(label)) {
      continue;
    }
    if (std::ranges::none_of(label, is_digit)) {
      ++words;
      word_rows += counts[i];
      continue;
    }
    with_digits += counts[i];
    if (const auto date = WrittenTime::of(label); date && date->has_date() && date->exists()) {
      dates += counts[i];
      clear_dates +=
          date->has_short_year() || !date->has_day() || is_plain_decimal(label) ? 0 : counts[i];
    }
    times += WrittenTime::of(label, false) ? counts[i] : 0;
  }
  const bool are_most =
      2 * clear_dates > with_digits || 20 * std::max(dates, times) > 19 * with_digits;
  if (!are_most || (words > 3 && word_rows > with_digits) || lacks_years(source.labels) ||
      is_one_open_date(source)) {
    return std::nullopt;
  }
  return dates >= times ? ValueType::dates : ValueType::times_of_day;
}

/// A hundred years that hold these, and if possible the next thirty. Of years with two digits, the
/// last is the one before the longest run that does not occur.
inline int first_year_for(std::vector<double> years) {
  years = distinct_values(std::move(years));
  double first = years.front();
  double last = years.back();
  if (first < 100) {
    for (double& year : years) {
      year = std::fmod(year, 100);
    }
    years = distinct_values(std::move(years));
    years.push_back(years.front() + 100);
    double longest = 0;
    for (std::size_t i = 0; i + 1 < years.size(); ++i) {
      if (years[i + 1] - years[i] > longest) {
        longest = years[i + 1] - years[i];
        last = years[i] + (years[i] < 60 ? 2000 : 1900);
      }
    }
    first = last + longest - 100;
  }
  return static_cast<int>(std::clamp(first, last - 99, last - 69));
}

/// All that it takes to read the labels. Words that recur, such as "never", count as gaps.
inline Column date_column(const SourceColumn& source, bool has_dates) {
  Column column{.name = source.name, .kind = Column::Kind::date, .missing = source.format.missing};
  Calendar& calendar = column.calendar;
  calendar.has_dates = has_dates;
  calendar.order = source.format.date_order;
  if (calendar.has_dates) {
    const OrderEvidence evidence(source);
    calendar.order = calendar.order == DateOrder::unknown ? evidence.order() : calendar.order;
    calendar.separator = evidence.separator();
  }
  const std::vector<std::size_t> counts = label_counts(source);
  std::map<int, std::size_t> zones;
  std::vector<double> years;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const auto written = WrittenTime::of(source.labels[i], calendar.has_dates);
    if (written && written->has_date() && written->year(calendar.order) < 9999) {
      years.push_back(written->year(calendar.order));
    }
    if (const auto zone = written ? written->zone() : std::nullopt) {
      zones[*zone] += counts[i];
    }
    if (counts[i] > 1 && std::ranges::none_of(source.labels[i], is_digit)) {
      column.missing.push_back(source.labels[i]);
    }
  }
  for (std::size_t r = 0; r < source.zones.size(); ++r) {
    zones[source.zones[r]] += std::isnan(source.values[r]) ? 0 : 1;
  }
  if (!zones.empty()) {
    calendar.zone =
        std::ranges::max_element(zones, {}, [](const auto& zone) { return zone.second; })->first;
  }
  calendar.first_year = years.empty() ? calendar.first_year : first_year_for(std::move(years));
  return column;
}

/// Sets the origin, and the cycles that the `distinct` times, which rise, can show.
inline void choose_cycles(Calendar& calendar, const std::vector<double>& distinct) {
  // With less, the phase would only tell where in the data a row lies.
  constexpr double least_turns = 1.5;
  if (!calendar.has_dates) {
    calendar.cycles = {Calendar::day};
    return;
  }
  calendar.origin = Calendar::day * std::floor(distinct.front() / Calendar::day);
  // Some programs put one dummy date before each time of day.
  if (distinct.size() > 1 && distinct.back() < calendar.origin + Calendar::day) {
    calendar.cycles = {Calendar::day};
    return;
  }
  double step = std::numeric_limits<double>::infinity();
  for (std::size_t i = 1; i < distinct.size(); ++i) {
    step = std::min(step, distinct[i] - distinct[i - 1]);
  }
  // Monthly rows fall on any weekday, and yearly ones at any phase, without any meaning.
  for (const auto& cycle :
       {std::pair(Calendar::day, Calendar::day * 28), std::pair(Calendar::week, Calendar::day * 28),
        std::pair(Calendar::year, Calendar::day * 365)}) {
    const double period = cycle.first;
    const auto is_out_of_step = [&](double time) {
      return std::fmod(time - distinct.front(), period) != 0;
    };
    if (distinct.back() - distinct.front() >= least_turns * period && step < cycle.second &&
        std::ranges::any_of(distinct, is_out_of_step)) {
      calendar.cycles.push_back(period);
    }
  }
}

inline std::string date_notice(const Column& column, const std::vector<double>& distinct) {
  const Calendar& calendar = column.calendar;
  if (!calendar.has_dates) {
    return "Read " + in_quotes(column.name) + " as times of day.";
  }
  std::vector<std::string> cycles;
  for (const double period : calendar.cycles) {
    cycles.push_back(cycle_name(period));
  }
  std::vector<std::string> words = column.missing;
  std::erase_if(words, [](const std::string& word) {
    return word.empty() || std::ranges::any_of(word, is_digit);
  });
  std::ranges::transform(calendar.placeholders, std::back_inserter(words), date_text);
  return text(
      "Read ", in_quotes(column.name), " as dates from ", date_text(distinct.front()), " to ",
      date_text(distinct.back()),
      calendar.order == DateOrder::unknown ? "" : text(", written ", order_text(calendar.order)),
      calendar.zone
          ? text(", in the zone UTC", std::setiosflags(std::ios::showpos), *calendar.zone / 60.0)
          : "",
      cycles.empty() ? ""
                     : ", with inputs for the time of the " + first_few(cycles, 3, " and the "),
      words.empty() ? "" : ", and " + quoted_list(words, 5) + " as missing", '.');
}

}  // namespace bpnn::detail
