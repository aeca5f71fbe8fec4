#pragma once

#include <bitset>
#include <bpnn/data/cells/dates.hpp>
#include <bpnn/data/dataset_options.hpp>
#include <bpnn/data/source_column.hpp>

namespace bpnn::detail {

inline const char* order_text(DateOrder order) {
  return order == DateOrder::day_first     ? "day first"
         : order == DateOrder::month_first ? "month first"
                                           : "year first";
}

/// What the dates of a column show about the order of their day, month and year.
class OrderEvidence {
 public:
  explicit OrderEvidence(const SourceColumn& source) : name_(source.name) { add(source); }

  /// Takes in more rows of the column.
  void add(const SourceColumn& source) {
    for (const std::string& label : source.labels) {
      if (WrittenTime::begins_with_iso_date(label)) {
        continue;
      }
      if (const auto written = WrittenTime::of(label); written && written->needs_order()) {
        add(label, *written);
      }
    }
  }

  /// The sign between the numbers of the first date that needs an order.
  const std::string& separator() const { return separator_; }

  /// The order that suits the most dates, or `unknown` if none needs one. Throws if two do.
  DateOrder order() const {
    if (example_.empty()) {
      return DateOrder::unknown;
    }
    if (!unlike_example_.empty()) {
      reject_data(in_quotes(name_), " has dates such as ", in_quotes(example_), " and ",
                  in_quotes(unlike_example_),
                  ". A spreadsheet may have converted some, and swapped their day and month. If "
                  "all have one order",
                  remedy(", "));
    }
    const std::size_t year_last = std::min(failures(day_first), failures(month_first));
    if (failures(year_first) == 0 && 10 * year_last > dates_) {  // and so not by a mistake or two
      return year_first;
    }
    if (failures(day_first) == failures(month_first) ||
        (failures(year_first) <= year_last && !begins_with_days())) {
      reject_data(in_quotes(name_), " has dates such as ", in_quotes(example_),
                  ", and they do not show which number is the day", remedy("; "));
    }
    return failures(day_first) == year_last ? day_first : month_first;
  }

  /// The order for new rows, which is the model's if they are written as its training rows were.
  /// Throws if they speak only against that, since those that suit both would be misread.
  DateOrder order_beside(const Calendar& learned) const {
    if (learned.order == DateOrder::unknown ||
        (!learned.separator.empty() &&
         (learned.separator != separator_ || !unlike_example_.empty()))) {
      return order();
    }
    for (const DateOrder other : {day_first, month_first}) {
      if (failures(learned.order) > 0 && failures(other) == 0) {
        reject_data("the model learned ", in_quotes(name_), ' ', order_text(learned.order),
                    ", but these dates look ", order_text(other), remedy("; "));
      }
    }
    return learned.order;
  }

 private:
  static constexpr DateOrder day_first = DateOrder::day_first;
  static constexpr DateOrder month_first = DateOrder::month_first;
  static constexpr DateOrder year_first = DateOrder::year_first;

  static std::string remedy(const std::string& opening) {
    return opening + "set " + option_name("date_order") +
           " to day-first, month-first or year-first, or write them like 2024-03-01";
  }

  std::size_t failures(DateOrder order) const { return failures_[static_cast<std::size_t>(order)]; }

  void add(const std::string& label, const WrittenTime& written) {
    std::array<std::size_t, 4> failed{};
    for (const DateOrder order : {day_first, month_first, year_first}) {
      failed[static_cast<std::size_t>(order)] = std::isnan(written.time({.order = order})) ? 1 : 0;
    }
    if (std::ranges::count(failed, 1) < 3) {
      std::ranges::transform(failures_, failed, failures_.begin(), std::plus());
      ++dates_;
      if (example_.empty()) {
        example_ = label;
        separator_ = written.separator();
      } else if (written.separator() != separator_) {
        unlike_example_ = label;
      }
      ends_[0].set(written.ends().first % 100);
      ends_[1].set(written.ends().second % 100);
    }
  }

  /// Whether the first number takes clearly more values than the last, as days do beside years.
  /// With hyphens the year comes first too often, and a last number that is always 1 may well be a
  /// day.
  bool begins_with_days() const {
    return separator_ != "-" && 2 * ends_[0].count() >= 3 * ends_[1].count() &&
           ends_[1] != std::bitset<100>().set(1);
  }

  std::string name_;
  std::string example_;
  std::string separator_;
  std::string unlike_example_;  // with another separator
  std::size_t dates_ = 0;
  std::array<std::size_t, 4> failures_{};  // of each order
  std::array<std::bitset<100>, 2> ends_;   // the values of the first and the last number
};

}  // namespace bpnn::detail
