#pragma once

#include <bpnn/data/source_column.hpp>
#include <map>

// Finds the values that stand for gaps, such as -999.
namespace bpnn::detail {

/// So many different values have a range that says what is far.
inline constexpr std::size_t least_usual_values = 10;

/// The least or greatest of the `sorted` values, if it repeats further from the others than they
/// span.
inline std::vector<double> far_repeated_ends(std::span<const double> sorted) {
  std::vector<double> ends;
  for (std::size_t side = 0; side < 2 && !sorted.empty(); ++side) {
    const double end = side == 0 ? sorted.front() : sorted.back();
    const auto count = static_cast<std::size_t>(std::ranges::count(sorted, end));
    const auto others = side == 0 ? sorted.subspan(count) : sorted.first(sorted.size() - count);
    if (count > 2 && !others.empty() &&
        std::max(others.front() - end, end - others.back()) > others.back() - others.front() &&
        distinct_values({others.begin(), others.end()}).size() >= least_usual_values) {
      ends.push_back(end);
    }
  }
  return ends;
}

/// Times such as that of 9999-12-31 or 1900-01-01, which repeat decades away from all the others.
inline std::vector<double> placeholder_times(const std::vector<double>& times) {
  const std::vector<double> sorted = sorted_values(times);
  std::vector<double> ends = far_repeated_ends(sorted);
  std::erase_if(ends, [&](double end) {
    return std::ranges::any_of(sorted, [&](double time) {
      return time != end && std::abs(time - end) < 20 * Calendar::year;
    });
  });
  return ends;
}

/// Looks at each column of numbers, and gathers what to tell.
class Sentinels {
 public:
  /// Adds to the column's `missing` each negative value of all nines that is far below the rest.
  void find(Column& column, const std::vector<double>& values) {
    const std::vector<double> sorted = sorted_values(values);
    auto rest = sorted.begin();
    while (guesses_sentinels(column.missing) && rest != sorted.end() && is_all_nines(*rest)) {
      rest = std::upper_bound(rest, sorted.end(), *rest);
    }
    auto begin = sorted.begin();
    while (begin < rest &&
           is_sentinel(*begin, std::count(begin, rest, *begin), {rest, sorted.end()})) {
      column.missing.push_back(number_label(*begin));
      taken_[*begin].push_back(column.name);
      begin = std::upper_bound(begin, rest, *begin);
    }
    const std::span<const double> real(begin, sorted.end());
    for (const double end : far_repeated_ends(real)) {
      suspect_[end].push_back(column.name);
    }
    column.is_switch = !real.empty() && std::ranges::all_of(real, [](double value) {
      return value == 0 || value == 1;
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
  static bool is_sentinel(double value, std::ptrdiff_t count, std::span<const double> rest) {
    if (rest.empty()) {
      return false;
    }
    const bool is_far = rest.front() - value > rest.back() - rest.front();
    if (value <= -99) {
      return is_far || rest.front() >= 0;
    }
    return is_far && count > 1 &&
           distinct_values({rest.begin(), rest.end()}).size() >=
               (rest.front() >= 0 ? 4 : least_usual_values);
  }

  std::map<double, std::vector<std::string>> taken_;
  std::map<double, std::vector<std::string>> suspect_;
};

}  // namespace bpnn::detail
