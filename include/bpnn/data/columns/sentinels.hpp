#pragma once

#include <bpnn/data/source_column.hpp>
#include <map>
#include <set>

// Finds the values that stand for gaps, such as -999.
namespace bpnn::detail {

/// So many different values have a range that says what is far.
inline constexpr std::size_t least_usual_values = 10;

/// The ends of the values that lie strictly between two limits. It takes one pass, where sorting
/// would be most of the time that a large table takes.
class ValueRange {
 public:
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  /// The `values` must outlive it.
  explicit ValueRange(std::span<const double> values, double above = -HUGE_VAL,
                      double below = HUGE_VAL)
      : values_(values) {
    for (const double value : values) {
      if (value > above && value < below) {
        low = std::min(low, value);
        high = std::max(high, value);
      }
    }
  }

  bool is_empty() const { return low > high; }
  bool contains(double value) const { return value >= low && value <= high; }
  std::ptrdiff_t count(double value) const { return std::ranges::count(values_, value); }

  /// `end` is `low` or `high`.
  ValueRange without(double end) const {
    return end == low ? ValueRange(values_, low, std::nextafter(high, HUGE_VAL))
                      : ValueRange(values_, std::nextafter(low, -HUGE_VAL), high);
  }

  /// How far outside a value lies.
  double distance(double value) const { return std::max(low - value, value - high); }
  bool is_far(double value) const { return distance(value) > high - low; }

  bool has_different_values(std::size_t least) const {
    std::set<double> seen;
    return std::ranges::any_of(values_, [&](double value) {
      return contains(value) && seen.insert(value).second && seen.size() >= least;
    });
  }

 private:
  std::span<const double> values_;
};

/// The least or greatest value, if it repeats further from the others than they span.
inline std::vector<double> far_repeated_ends(const ValueRange& all) {
  std::vector<double> ends;
  for (const double end : {all.low, all.high}) {
    if (all.count(end) > 2) {
      const ValueRange others = all.without(end);
      if (others.is_far(end) && others.has_different_values(least_usual_values)) {
        ends.push_back(end);
      }
    }
  }
  return ends;
}

/// Times such as that of 9999-12-31 or 1900-01-01, which repeat decades away from all the others.
inline std::vector<double> placeholder_times(const std::vector<double>& times) {
  const ValueRange all(times);
  std::vector<double> ends = far_repeated_ends(all);
  std::erase_if(ends,
                [&](double end) { return all.without(end).distance(end) < 20 * Calendar::year; });
  return ends;
}

/// Looks at each column of numbers, and gathers what to tell.
class Sentinels {
 public:
  /// Adds to the column's `missing` each negative value of all nines that is far below the rest.
  void find(Column& column, const std::vector<double>& values) {
    ValueRange real(values);
    ValueRange rest = real;
    while (guesses_sentinels(column.missing) && is_all_nines(rest.low)) {
      rest = rest.without(rest.low);
    }
    while (real.low < rest.low && is_sentinel(real.low, real.count(real.low), rest)) {
      column.missing.push_back(number_label(real.low));
      taken_[real.low].push_back(column.name);
      real = real.without(real.low);
    }
    for (const double end : far_repeated_ends(real)) {
      suspect_[end].push_back(column.name);
    }
    column.is_switch = !real.is_empty() && std::ranges::all_of(values, [&](double value) {
      return value == 0 || value == 1 || !real.contains(value);
    });
  }

  void tell(std::vector<std::string>& notices) const {
    for (const auto& [value, names] : taken_) {
      notices.push_back(
          text("Took ", number_label(value), " as missing in ", quoted_list(names, 5),
               ", since it is far from the other values. If it is real, give --missing \"\"."));
    }
    for (const auto& [value, names] : suspect_) {
      notices.push_back(text(number_label(value), " repeats far from the other values of ",
                             quoted_list(names, 5),
                             ", and was taken as a number. If it marks a gap, give --missing ",
                             number_label(value), " (.missing in C++)."));
    }
  }

 private:
  /// -9 is a real value too often, unless it repeats beside answers from 1 to 5 or the like.
  static bool is_sentinel(double value, std::ptrdiff_t count, const ValueRange& rest) {
    if (rest.is_empty()) {
      return false;
    }
    if (value <= -99) {
      return rest.is_far(value) || rest.low >= 0;
    }
    return rest.is_far(value) && count > 1 &&
           rest.has_different_values(rest.low >= 0 ? 4 : least_usual_values);
  }

  std::map<double, std::vector<std::string>> taken_;
  std::map<double, std::vector<std::string>> suspect_;
};

}  // namespace bpnn::detail
