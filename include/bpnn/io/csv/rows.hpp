#pragma once

#include <bpnn/io/csv/roles.hpp>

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
  std::ranges::sort(values);
  std::size_t low = std::max<std::size_t>(1, values.size() / rows_per_outlier);
  std::size_t high = values.size() - 1 - low;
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

inline SourceColumn read_target(const Table& table, std::size_t column, const TableRows& rows) {
  return read_numbers(table, column, rows,
                      "; correct or empty the cell, or use " + option_name("classify") +
                          " if the target's values are classes");
}

/// Names the rows whose target is an outlier, and removes them if `drop` is set.
inline void review_outliers(const Table& table, std::size_t column, bool drop, TableRows& rows,
                            std::vector<std::string>& notices) {
  const SourceColumn target = read_target(table, column, rows);
  const auto [low, high] = usual_range(target.values);
  std::vector<std::string> outliers;
  std::size_t kept = 0;
  for (std::size_t r = 0; r < rows.size(); ++r) {
    const double value = target.values[r];
    const bool is_outlier = value < low || value > high;
    if (is_outlier) {
      outliers.push_back(text("line ", table.line(rows[r]), " (", value, ')'));
    }
    if (!is_outlier || !drop) {
      rows[kept++] = rows[r];
    }
  }
  rows.resize(kept);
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
void leave_out_rows(const Table& table, TableRows& rows, const std::string& reason,
                    std::vector<std::string>& notices, Predicate is_unusable) {
  std::vector<std::string> lines;
  std::erase_if(rows, [&](std::size_t row) {
    const bool unusable = is_unusable(row);
    if (unusable) {
      lines.push_back(std::to_string(table.line(row)));
    }
    return unusable;
  });
  if (rows.empty()) {
    reject_file(table.source(), "there are only rows ", reason);
  }
  if (!lines.empty()) {
    notices.push_back("Left out " + counted(lines.size(), "row") + ' ' + reason +
                      (lines.size() == 1 ? " (line " : " (lines ") + first_few(lines) + ").");
  }
}

/// All rows, except those that have nothing to teach.
inline TableRows choose_rows(const Table& table, const ColumnRoles& roles, bool drop_outliers,
                             std::vector<std::string>& notices) {
  TableRows rows = all_rows(table);
  leave_out_rows(table, rows, "without a target", notices, [&](std::size_t row) {
    return std::ranges::all_of(roles.targets(),
                               [&](std::size_t c) { return table.text(row, c).empty(); });
  });
  if (const auto column = roles.find(Role::weight)) {
    leave_out_rows(table, rows, "with a weight of zero", notices, [&](std::size_t row) {
      const double weight = table.number(row, *column);
      if (std::isnan(weight) || weight < 0) {
        reject_cell(table.source(), table.line(row), *column,
                    "expected a weight of zero or more, got ", in_quotes(table.text(row, *column)));
      }
      return weight == 0;
    });
  }
  if (!roles.classify()) {
    for (const std::size_t column : roles.targets()) {
      review_outliers(table, column, drop_outliers, rows, notices);
    }
  }
  return rows;
}

}  // namespace bpnn::detail
