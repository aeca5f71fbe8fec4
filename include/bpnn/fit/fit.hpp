#pragma once

#include <bpnn/fit/fitting.hpp>
#include <bpnn/fit/trainer.hpp>
#include <map>

namespace bpnn {

/// The result of `fit`: `auto [model, summary] = bpnn::fit(X, Y);`
struct Fit {
  Model model;         ///< Ready to predict.
  FitSummary summary;  ///< Printable.
};

namespace detail {

template <class Activation, class Loss>
ModelParts fit_model(const Samples<double>& x, const Samples<double>& y, const FitOptions& options,
                     FitSummary& summary) {
  static_assert(std::is_void_v<Activation> || ActivationFunction<Activation>,
                "bpnn: the template argument of fit must be an activation such as bpnn::Tanh");
  using Smooth = std::conditional_t<std::is_void_v<Activation>, Tanh, Activation>;
  using Deep = std::conditional_t<std::is_void_v<Activation>, Relu, Activation>;
  require_count("networks", options.networks, max_networks);
  require_non_negative("time_budget", options.time_budget);
  require_non_negative("weight_decay", options.weight_decay.value_or(0));

  const Shape inputs = x.shape().as_column();
  const Shape targets = y.shape().as_column();
  if (inputs.rank != 2 || inputs.rows < 3 || inputs.columns == 0) {
    reject("X: expected at least 3 rows of samples, got ", x.shape().describe());
  }
  const std::size_t outputs = std::max<std::size_t>(targets.columns, 1);
  const DataSet<double> checked(inputs.columns, outputs, x, y, "X", "Y");
  const RawData data{
      checked.rows().inputs,  checked.rows().targets, inputs.rows, inputs.columns, outputs,
      !is_squared_error<Loss>};
  return Fitting<Trainer<Smooth, Deep, Loss>>(data, options).run(summary);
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

/// A regression model of `y` on `x`, with no tuning. Rows are samples, in any units; one column may
/// be rank 1. `fit<bpnn::Silu>` fixes the activation. Bad data throws `std::invalid_argument`.
template <class Activation = void>
Fit fit(const Samples<double>& x, const Samples<double>& y, const FitOptions& options = {}) {
  FitSummary summary;
  const Model model(detail::fit_model<Activation, SquaredError<>>(x, y, options, summary));
  return {model, std::move(summary)};
}

/// As `fit`, for one label in each row: any range of integers or text. The classes are sorted.
template <class Activation = void, class Labels>
Fit fit_classifier(const Samples<double>& x, const Labels& labels, const FitOptions& options = {}) {
  using Label = std::remove_cvref_t<decltype(*std::begin(labels))>;
  std::map<decltype(detail::label_key(std::declval<Label>())), std::size_t> columns;
  std::size_t rows = 0;
  for (const Label& label : labels) {
    columns[detail::label_key(label)];
    ++rows;
  }
  if (rows != x.shape().as_column().rows) {
    detail::reject("labels: expected one for each row of X, which has ", x.shape().describe(),
                   ", got ", rows);
  }
  if (columns.size() < 2 || columns.size() > max_classes) {
    detail::reject("labels: expected 2 to ", max_classes, " classes, got ", columns.size());
  }
  std::vector<std::string> classes;
  for (auto& [label, column] : columns) {
    column = classes.size();
    classes.push_back(detail::text(label));
  }
  std::vector<double> one_hot(rows * classes.size());
  std::size_t row = 0;
  for (const Label& label : labels) {
    one_hot[row++ * classes.size() + columns[detail::label_key(label)]] = 1;
  }
  FitSummary summary;
  ModelParts data = detail::fit_model<Activation, CrossEntropy>(
      x, {one_hot.data(), {2, rows, classes.size()}}, options, summary);
  data.schema.classes = std::move(classes);
  return {Model(std::move(data)), std::move(summary)};
}

}  // namespace bpnn
