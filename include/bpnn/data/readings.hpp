#pragma once

#include <bpnn/data/cells/date_order.hpp>

// What each label of a column means, given the kind of column that it is.
namespace bpnn::detail {

struct Reading {
  enum class State { known, missing, unseen, unreadable, unknown_unit };

  State state = State::missing;
  double value = missing_value;  // a number, a time or a position
  std::size_t flag = 0;          // the column's 0/1 input that it sets, unless this is 0
};

/// Letter case tells mW from MW, but not KG from kg.
inline std::string unit_key(std::string_view unit) {
  return (unit.size() <= 3 && unit.starts_with('M') ? "M" : "") + spelling_key(unit);
}

/// A number of the column, whose unit is `unit` or none.
inline Reading number_reading(const Column& column, double number, std::string_view unit = {}) {
  const auto found = std::ranges::find(column.units, unit);
  if (column.units.size() > 1 && found != column.units.end()) {
    return {Reading::State::known, number,
            1 + column.words.size() + (found - column.units.begin())};
  }
  const bool is_plain = unit.empty() && column.units.size() < 2 &&
                        (column.units.empty() || may_omit_unit(number, column.units[0]));
  return is_plain || found != column.units.end() ? Reading{Reading::State::known, number}
                                                 : Reading{Reading::State::unknown_unit};
}

inline std::optional<double> number_of(const Quantity& quantity, const CellFormat& format) {
  return parse_number(quantity.number, format.decimal, format.has_thousands || quantity.is_money());
}

inline std::vector<Reading> number_readings(const Column& column, const SourceColumn& source) {
  const DeclaredGaps gaps(column.missing, source.format.missing);
  const Spellings words(column.words);
  const auto known_unit = [&](std::string_view unit) {
    return std::ranges::find(column.units, unit_key(unit), unit_key);
  };
  const auto read = [&](const std::string& label) -> Reading {
    if (is_number_gap_mark(label) || gaps.has(label, source.format.decimal)) {
      return {};
    }
    const Quantity quantity(label);
    const auto number = number_of(quantity, source.format);
    if (number && (gaps.has(*number) || quantity.unit.empty())) {
      return gaps.has(*number) ? Reading{} : number_reading(column, *number);
    }
    if (const std::size_t word = words.find(label); word < Spellings::several) {
      return {Reading::State::known, column.word_numbers[word], 1 + word};
    }
    if (number && !column.units.empty()) {
      const auto unit = known_unit(quantity.unit);
      return number_reading(column, *number, unit == column.units.end() ? quantity.unit : *unit);
    }
    if (number && quantity.number == label) {  // with a currency or percent sign
      return {Reading::State::known, *number};
    }
    if (const auto truth = column.is_switch ? truth_of(label) : std::nullopt) {
      return {Reading::State::known, *truth ? 1.0 : 0.0};
    }
    const bool is_unit_alone = known_unit(label) != column.units.end();
    return is_unit_alone ? Reading{} : Reading{Reading::State::unreadable};
  };
  std::vector<Reading> readings(source.labels.size());
  std::ranges::transform(source.labels, readings.begin(), read);
  return readings;
}

inline std::vector<Reading> time_readings(const Column& column, const SourceColumn& source) {
  Calendar calendar = column.calendar;
  if (source.format.date_order != DateOrder::unknown) {
    calendar.order = source.format.date_order;
  } else if (calendar.has_dates) {
    calendar.order = OrderEvidence(source).order_beside(calendar);
  }
  // Where single days matter, Mar-22 is more likely a day without its year.
  const bool needs_days = std::ranges::count(calendar.cycles, Calendar::week) > 0;
  const DeclaredGaps gaps(column.missing, source.format.missing);
  std::vector<Reading> readings;
  for (const std::string& label : source.labels) {
    const auto written = WrittenTime::of(label, calendar.has_dates);
    const double time =
        written && written->has_date() == calendar.has_dates && (written->has_day() || !needs_days)
            ? written->time(calendar)
            : missing_value;
    readings.push_back(is_number_gap_mark(label) || gaps.has(label, source.format.decimal)
                           ? Reading{}
                       : std::isnan(time) ? Reading{Reading::State::unreadable}
                                          : Reading{Reading::State::known, time});
  }
  return readings;
}

/// A code that is a number gets a plain label such as 1.5, even if it is written 1,5 or 1.5e0.
inline std::string code_label(const std::string& label, const CellFormat& format) {
  const auto number = parse_number(label, format.decimal, format.has_thousands);
  std::string plain = label;
  std::ranges::replace(plain, ',', '.');
  return !number                                                   ? label
         : is_plain_decimal(plain) && parse_plain(plain) == number ? plain
                                                                   : number_label(*number);
}

/// Whether the text is a number like 1.10, which as a code is not 1.1.
inline bool has_telling_zeros(const std::string& text) {
  return is_plain_decimal(text) && text.ends_with('0') &&
         shortest_decimal(text).find('.') != std::string::npos;
}

/// Finds labels among categories or classes, in any spelling.
class LabelFinder {
 public:
  explicit LabelFinder(const Column& column)
      : column_(column),
        known_(column.categories),
        are_codes_(std::ranges::all_of(
            std::span(column.categories).first(column.categories.size() - !column.pooled.empty()),
            is_plain_decimal)) {
    for (const std::string& label : column.pooled) {
      known_.add(label);
    }
  }

  /// The position among the categories and then the pooled ones.
  std::optional<std::size_t> find(const std::string& written, const CellFormat& format) const {
    const std::string label = are_codes_ ? code_label(written, format) : written;
    const std::size_t position = known_.find(label);
    if (position >= Spellings::several) {
      return by_truth(label);
    }
    // A spreadsheet may drop the zeros of a code, but does not add any.
    const bool is_other_code = column_.keeps_zeros && has_telling_zeros(label) &&
                               !has_telling_zeros(column_.categories[position]);
    return is_other_code ? std::nullopt : std::optional(position);
  }

 private:
  std::optional<std::size_t> by_truth(const std::string& label) const {
    const std::vector<std::string>& two = column_.categories;
    if (two.size() != 2 || !truth_of(label) || !truth_of(two[0]) || !truth_of(two[1]) ||
        truth_of(two[0]) == truth_of(two[1])) {
      return std::nullopt;
    }
    return truth_of(label) == truth_of(two[0]) ? 0 : 1;
  }

  const Column& column_;
  Spellings known_;
  bool are_codes_;
};

inline std::vector<Reading> category_readings(const Column& column, const SourceColumn& source) {
  // One sample should not have to index many categories.
  if (source.labels.size() == 1) {
    if (const auto found = std::ranges::find(column.categories, source.labels[0]);
        found != column.categories.end()) {
      return {{Reading::State::known, static_cast<double>(found - column.categories.begin())}};
    }
  }
  const LabelFinder finder(column);
  const DeclaredGaps gaps(column.missing, source.format.missing);
  const bool expects_new = column.kind == Column::Kind::text || column.role == Column::Role::group;
  std::vector<Reading> readings;
  for (const std::string& label : source.labels) {
    const auto position = finder.find(label, source.format);
    const bool is_mark = is_gap_mark(label) && source.format.missing.empty() &&
                         !(position && *position < column.categories.size() &&
                           column.categories[*position] == label);
    if (is_mark || gaps.has(label, source.format.decimal)) {
      readings.emplace_back();
    } else if (position) {
      readings.push_back({Reading::State::known, static_cast<double>(*position)});
    } else {
      readings.push_back({expects_new ? Reading::State::known : Reading::State::unseen});
    }
  }
  return readings;
}

}  // namespace bpnn::detail
