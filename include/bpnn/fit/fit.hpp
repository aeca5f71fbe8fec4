#pragma once

#include <bpnn/fit/pipeline.hpp>
#include <map>

namespace bpnn {

namespace detail {

/// `Activation` is void for the defaults.
template <class Activation, class Loss>
Engines engines_for() {
  static_assert(std::is_void_v<Activation> || ActivationFunction<Activation>,
                "bpnn: the template argument of fit must be an activation such as bpnn::Tanh");
  using Smooth = std::conditional_t<std::is_void_v<Activation>, Tanh, Activation>;
  using Deep = std::conditional_t<std::is_void_v<Activation>, Relu, Activation>;
  return {make_loss<Smooth, Loss>, Smooth{}, NetworkWith<Deep>::make, Deep{}};
}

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
  Fit result = detail::FitPipeline(detail::view_of(data), options, engines).run();
  std::vector<std::string>& notices = result.summary.notices;
  notices.insert(notices.begin(), data.notices.begin(), data.notices.end());
  return result;
}

/// A regression model of `y` on `x`. Each row is a sample, in any units, and NaN in `x` is a
/// missing value. A single column may be given as a flat list.
template <class Activation = void>
Fit fit(const Samples<double>& x, const Samples<double>& y, const FitOptions& options = {}) {
  const Schema nameless;
  const detail::BorrowedRows rows(nameless, x, y);
  return detail::FitPipeline(rows.view(), options,
                             detail::engines_for<Activation, SquaredError<>>())
      .run();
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
  const detail::BorrowedRows data(schema, x, y);
  return detail::FitPipeline(data.view(), options, detail::engines_for<Activation, CrossEntropy>())
      .run();
}

}  // namespace bpnn
