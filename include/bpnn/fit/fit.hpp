#pragma once

#include <bpnn/data/dataset.hpp>
#include <bpnn/fit/learners/engines.hpp>
#include <bpnn/fit/options.hpp>
#include <bpnn/fit/summary.hpp>
#include <map>

namespace bpnn {

namespace detail {

BPNN_API Fit fit_with(const Engines& engines, const Dataset& data, const FitOptions& options);
BPNN_API Fit fit_with(const Engines& engines, const Schema& schema, const Samples<double>& x,
                      const Samples<double>& y, const FitOptions& options);

/// The form in which labels are compared: numbers as numbers, and all text as text.
template <class Label>
auto label_key(const Label& label) {
  if constexpr (std::floating_point<Label>) {
    if (label != std::round(label) || std::abs(label) > 1e15) {
      reject("labels: expected whole numbers or text, got ", label,
             "; for quantities use bpnn::fit");
    }
    return static_cast<long long>(label);
  } else if constexpr (std::integral<Label>) {
    return +label;
  } else {
    static_assert(std::convertible_to<Label, std::string_view>,
                  "bpnn: labels must be integers or text");
    return std::string(label);
  }
}

}  // namespace detail

/// A model of the data's targets, with no tuning: a classifier if the data has classes.
/// `fit<bpnn::Silu>` fixes the activation. Bad data or options throw `std::invalid_argument`.
template <class Activation = void>
Fit fit(const Dataset& data, const FitOptions& options = {}) {
  const detail::Engines engines = data.schema.classes.empty()
                                      ? detail::engines_for<Activation, SquaredError<>>()
                                      : detail::engines_for<Activation, CrossEntropy>();
  return detail::fit_with(engines, data, options);
}

/// A regression model of `y` on `x`. Each row is a sample, in any units, and NaN in `x` is a
/// missing value. A single column may be given as a flat list.
template <class Activation = void>
Fit fit(const Samples<double>& x, const Samples<double>& y, const FitOptions& options = {}) {
  return detail::fit_with(detail::engines_for<Activation, SquaredError<>>(), {}, x, y, options);
}

/// As `fit`, for one label in each row: any range of integers or text. The classes are sorted.
template <class Activation = void, class Labels>
Fit fit_classifier(const Samples<double>& x, const Labels& labels, const FitOptions& options = {}) {
  using Label = std::remove_cvref_t<decltype(*std::begin(labels))>;
  std::map<decltype(detail::label_key(std::declval<Label>())), std::size_t> positions;
  std::size_t rows = 0;
  for (const Label& label : labels) {
    positions[detail::label_key(label)];
    ++rows;
  }
  if (rows != x.shape().as_column().rows) {
    detail::reject("labels: expected one for each row of X, which has ", x.shape().describe(),
                   ", got ", rows);
  }
  Schema schema;
  for (auto& [label, position] : positions) {
    position = schema.classes.size();
    schema.classes.push_back(detail::text(label));
  }
  std::vector<double> y;
  y.reserve(rows);
  for (const Label& label : labels) {
    y.push_back(static_cast<double>(positions[detail::label_key(label)]));
  }
  return detail::fit_with(detail::engines_for<Activation, CrossEntropy>(), schema, x, y, options);
}

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/fit/fit_impl.hpp>
#endif
