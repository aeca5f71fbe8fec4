#pragma once

#include <iomanip>

#include "random_models.hpp"
#include "shell.hpp"

// Other programs evaluate a model on rows from a file, and print each result as `label=value`.

/// A line for each row, with spaces between the values.
inline std::string rows_text(const Matrix& rows) {
  std::ostringstream out;
  out << std::setprecision(17);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    out << rows.flat(at) << ((at + 1) % rows.shape(1) == 0 ? '\n' : ' ');
  }
  return out.str();
}

/// Not even rounding may take a value outside its output's bounds.
inline void check_within_bounds(const std::vector<double>& values, const bpnn::Model& model) {
  const std::vector<bpnn::Bounds>& bounds = model.parts().bounds;
  for (std::size_t at = 0; !bounds.empty() && at < values.size(); ++at) {
    CHECK_FALSE(bounds[at % bounds.size()].excludes(values[at]));
  }
}

/// The labels are `name` followed by .y, .lower and .upper.
inline void check_evaluation(const Outcome& run, const std::string& name, const bpnn::Model& model,
                             const Matrix& rows, double tolerance, double level = 0.95) {
  INFO(name);
  CHECK(relative_gap(run.numbers(name + ".y="), model.predict(rows)) < tolerance);
  for (const char* const label : {".y=", ".lower=", ".upper="}) {
    check_within_bounds(run.numbers(name + label), model);
  }
  if (model.has_intervals()) {
    const bpnn::Interval bounds = model.interval(rows, level);
    CHECK(relative_gap(run.numbers(name + ".lower="), bounds.lower) < tolerance);
    CHECK(relative_gap(run.numbers(name + ".upper="), bounds.upper) < tolerance);
  }
}

/// The label is `name` followed by .outside.
inline void check_outside_range(const Outcome& run, const std::string& name,
                                const bpnn::Model& model, const Matrix& rows) {
  INFO(name);
  if (model.has_range()) {
    CHECK(gap(run.numbers(name + ".outside="), model.outside_range(rows)) == 0);
  }
}
