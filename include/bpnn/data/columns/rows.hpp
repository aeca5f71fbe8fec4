#pragma once

#include <bpnn/data/columns/roles.hpp>

// Decides which rows of a table are fitted.
namespace bpnn::detail {

/// A target is an outlier if it lies beyond a gap of this many times the range of the others, as a
/// number does that has lost its decimal point.
inline constexpr double outlier_gap = 5;
/// At most one row in this many is an outlier. More are a regime of their own.
inline constexpr std::size_t rows_per_outlier = 50;
/// With fewer rows, the range of the others says too little.
inline constexpr std::size_t min_rows_for_outliers = 20;

/// The lowest and highest values that are not outliers.
inline std::pair<double, double> usual_range(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.size() < min_rows_for_outliers) {
    return {-HUGE_VAL, HUGE_VAL};
  }
  std::size_t low = std::max<std::size_t>(1, values.size() / rows_per_outlier);
  std::size_t high = values.size() - 1 - low;
  // Only the tails are looked at, so the rest need not be sorted.
  double* const first = values.data();
  double* const last = first + values.size();
  std::nth_element(first, first + low, last);
  std::nth_element(first + low + 1, first + high, last);
  std::sort(first, first + low);
  std::sort(first + high, last);
  if (values[low] == values[high]) {  // a rare event, which is all there is to learn
    return {values.front(), values.back()};
  }
  const auto is_near = [&](double gap) {
    return gap <= outlier_gap * (values[high] - values[low]);
  };
  while (high + 1 < values.size() && is_near(values[high + 1] - values[high])) {
    ++high;
  }
  while (low > 0 && is_near(values[low] - values[low - 1])) {
    --low;
  }
  return {values[low], values[high]};
}

/// Names the rows whose target is an outlier, and removes them if `drop` is set.
inline void review_outliers(SourceRows& source, std::size_t column, bool drop,
                            std::vector<std::string>& notices) {
  const SourceColumn& target = source.columns[column];
  const auto [low, high] = usual_range(target.values);
  std::vector<std::string> outliers;
  std::vector<std::size_t> kept;
  kept.reserve(source.rows());
  for (std::size_t r = 0; r < source.rows(); ++r) {
    const double value = target.values[r];
    const bool is_outlier = value < low || value > high;
    if (is_outlier) {
      outliers.push_back(text(source.line_noun, ' ', source.lines[r], " (", value, ')'));
    }
    if (!is_outlier || !drop) {
      kept.push_back(r);
    }
  }
  source.keep(kept);
  if (!outliers.empty()) {
    notices.push_back(
        text(in_quotes(target.name), " is far beyond its other values (", low, " to ", high,
             ") on ", first_few(outliers, 20), ". ",
             drop ? "Left out " + counted(outliers.size(), "row") + '.'
                  : "Every row is fitted. Correct any mistake, or leave such rows out with " +
                        option_name("drop_outliers") + '.'));
  }
}

/// Removes the rows that `is_unusable` picks, and says which they were.
template <class Predicate>
void leave_out_rows(SourceRows& source, const std::string& reason,
                    std::vector<std::string>& notices, Predicate is_unusable) {
  std::vector<std::string> lines;
  std::vector<std::size_t> kept;
  kept.reserve(source.rows());
  for (std::size_t row = 0; row < source.rows(); ++row) {
    if (is_unusable(row)) {
      lines.push_back(std::to_string(source.lines[row]));
    } else {
      kept.push_back(row);
    }
  }
  if (kept.empty()) {
    reject_data("there are only rows ", reason);
  }
  if (!lines.empty()) {
    notices.push_back(text("Left out ", counted(lines.size(), "row"), ' ', reason, " (",
                           source.line_noun, lines.size() == 1 ? " " : "s ", first_few(lines),
                           ")."));
  }
  source.keep(kept);
}

/// Keeps all rows, except those that have nothing to teach. Numeric targets and the weight must
/// have been read as numbers.
inline void choose_rows(SourceRows& source, const ColumnRoles& roles, bool drop_outliers,
                        std::vector<std::string>& notices) {
  leave_out_rows(source, "without a target", notices, [&](std::size_t row) {
    return std::ranges::all_of(
        roles.targets(), [&](std::size_t c) { return std::isnan(source.columns[c].values[row]); });
  });
  if (const auto column = roles.find(Use::weight)) {
    leave_out_rows(source, "with a weight of zero", notices, [&](std::size_t row) {
      const double weight = source.columns[*column].values[row];
      if (std::isnan(weight) || weight < 0) {
        source.reject_cell(row, *column, "expected a weight of zero or more, got ",
                           std::isnan(weight) ? "none" : text(weight));
      }
      return weight == 0;
    });
  }
  if (!roles.classify()) {
    for (const std::size_t column : roles.targets()) {
      review_outliers(source, column, drop_outliers, notices);
    }
  }
}

}  // namespace bpnn::detail
