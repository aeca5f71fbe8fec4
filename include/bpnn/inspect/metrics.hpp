#pragma once

#include <bpnn/core/linkage.hpp>
#include <bpnn/core/xtensor.hpp>
#include <optional>
#include <ostream>
#include <string>

namespace bpnn {

/// How well one numeric target is predicted. Rows count by their weights.
struct TargetErrors {
  std::string name;      ///< Of the target.
  double rmse = 0;       ///< The root mean square error, in the target's units.
  double mae = 0;        ///< The mean absolute error, in the target's units.
  double r_squared = 0;  ///< The share of variance explained: 1 is perfect, and the mean gets 0.
  /// The share of rows inside their 95% interval, if the model has intervals.
  std::optional<double> coverage{};
  /// The median of |error| / actual value, if every actual value is positive.
  std::optional<double> median_relative_error{};
};

/// How well classes are predicted. Rows count by their weights.
struct ClassErrors {
  std::vector<std::string> classes;  ///< The model's, then any that only the data has.
  double accuracy = 0;               ///< The share of rows whose likeliest class is the actual one.
  double balanced_accuracy = 0;      ///< The mean of the accuracies within each actual class.
  double log_loss = 0;               ///< The mean of -ln(the probability of the actual class).
  /// The mean gap between the likeliest class's probability and how often it is right, over ten
  /// equal ranges of that probability (the expected calibration error).
  double calibration_error = 0;
  Array<double> confusion{};  ///< (actual class, predicted class): the rows, or their weights.
  /// The share of rows that always naming their commonest class would get wrong.
  double commonest_class_error = 0;
  /// The area under the ROC curve: how often a row of a class gets a higher probability of it than
  /// a row of another class, with ties counting half. It is the mean over the classes that the rows
  /// have, if they have at least two.
  std::optional<double> auc{};
  /// If the rows have just two classes: the mean, over the rows of the `rarer_class`, of its share
  /// among the rows that get at least as high a probability of it.
  std::optional<double> average_precision{};
  std::size_t rarer_class = 0;  ///< Its position in `classes`. Of two equally rare, the later.
};

/// A model's errors on some rows.
struct Evaluation {
  std::size_t rows = 0;                  ///< That were measured.
  std::vector<TargetErrors> targets{};   ///< One for each output of a regression model.
  std::optional<ClassErrors> classes{};  ///< For a classifier.

  /// A few lines for people to read.
  BPNN_API std::string text() const;
};

/// Writes `evaluation.text()`.
inline std::ostream& operator<<(std::ostream& out, const Evaluation& evaluation) {
  return out << evaluation.text();
}

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/inspect/metrics_impl.hpp>
#endif
