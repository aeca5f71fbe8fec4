#pragma once

#include <bpnn/core/statistics.hpp>
#include <bpnn/data/view.hpp>
#include <iomanip>
#include <ostream>

namespace bpnn {

/// How well one numeric target is predicted. Rows count by their weights.
struct TargetErrors {
  std::string name;      ///< Of the target.
  double rmse = 0;       ///< The root mean square error, in the target's units.
  double mae = 0;        ///< The mean absolute error, in the target's units.
  double r_squared = 0;  ///< The share of variance explained: 1 is perfect, and the mean gets 0.
  /// The share of rows inside their 95% interval, if the model has intervals.
  std::optional<double> coverage{};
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
};

/// A model's errors on some rows.
struct Evaluation {
  std::size_t rows = 0;                  ///< That were measured.
  std::vector<TargetErrors> targets{};   ///< One for each output of a regression model.
  std::optional<ClassErrors> classes{};  ///< For a classifier.

  /// A few lines for people to read.
  std::string text() const;
};

namespace detail {

/// Four digits are as many as an estimate of error deserves.
inline std::string rounded(double value) { return text(std::setprecision(4), value); }
inline std::string percent(double share) { return text(std::round(1e4 * share) / 100, '%'); }

inline std::string confusion_text(const ClassErrors& errors) {
  constexpr std::size_t most_classes = 12;
  const std::size_t count = errors.classes.size();
  if (count > most_classes) {
    return "";
  }
  std::size_t width = 7;
  for (const std::string& label : errors.classes) {
    width = std::max(width, label.size());
  }
  const auto cell = [&](const std::string& content) {
    return text(' ', std::setw(static_cast<int>(width)), content);
  };
  std::string lines =
      "\nconfusion matrix, with a row for each actual class and a column for each "
      "predicted one:\n" +
      cell("");
  for (const std::string& label : errors.classes) {
    lines += cell(label);
  }
  for (std::size_t i = 0; i < count * count; ++i) {
    lines += (i % count == 0 ? '\n' + cell(errors.classes[i / count]) : "") +
             cell(text(errors.confusion.data()[i]));
  }
  return lines;
}

inline std::size_t likeliest(const double* probabilities, std::size_t count) {
  return static_cast<std::size_t>(std::max_element(probabilities, probabilities + count) -
                                  probabilities);
}

// In these, `predictions` hold the `fitted` outputs for each of the `rows`.

inline TargetErrors target_errors(const DatasetView& data, std::span<const std::size_t> rows,
                                  const std::vector<double>& predictions, std::size_t k) {
  Moments actual;
  Moments errors;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double y = data.target(rows[i], data.fitted[k]);
    actual.add(y, data.weight(rows[i]));
    errors.add(std::abs(predictions[i * data.fitted.size() + k] - y), data.weight(rows[i]));
  }
  if (errors.total() == 0) {
    constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
    return {data.target_name(data.fitted[k]), unknown, unknown, unknown};
  }
  const double rmse = errors.root_mean_square();
  const double r_squared = rmse == 0                 ? 1
                           : actual.deviation() == 0 ? 0
                                                     : 1 - std::pow(rmse / actual.deviation(), 2);
  return {data.target_name(data.fitted[k]), rmse, errors.mean(), r_squared};
}

inline ClassErrors class_errors(const DatasetView& data, std::span<const std::size_t> rows,
                                const std::vector<double>& predictions) {
  constexpr double least_probability = 1e-15;
  const std::size_t count = data.outputs();
  const std::size_t known = data.fitted.size();
  ClassErrors errors{data.schema->classes};
  errors.confusion.resize({count, count});
  double* const confusion = errors.confusion.data();
  std::array<double, 10> overconfidence{};
  Moments right;
  Moments loss;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double* const probabilities = &predictions[i * known];
    const std::size_t actual = data.class_of(rows[i]);
    const std::size_t chosen = likeliest(probabilities, known);
    const double weight = data.weight(rows[i]);
    const double hit = chosen == actual ? 1 : 0;
    confusion[actual * count + chosen] += weight;
    right.add(hit, weight);
    loss.add(-std::log(std::max(actual < known ? probabilities[actual] : 0, least_probability)),
             weight);
    const double confidence = std::fmin(std::fmax(probabilities[chosen], 0), 1);
    overconfidence[static_cast<std::size_t>(9.999 * confidence)] += weight * (confidence - hit);
  }
  Moments recall;
  for (std::size_t k = 0; k < count; ++k) {
    const double total = std::accumulate(confusion + k * count, confusion + (k + 1) * count, 0.0);
    recall.add(confusion[k * count + k] / total);  // NaN for an absent class, which is passed over
  }
  errors.accuracy = right.mean();
  errors.balanced_accuracy = recall.mean();
  errors.log_loss = loss.mean();
  for (const double gap : overconfidence) {
    errors.calibration_error += std::abs(gap) / right.total();
  }
  return errors;
}

inline Evaluation evaluation_of(const DatasetView& data, std::span<const std::size_t> rows,
                                const std::vector<double>& predictions) {
  Evaluation evaluation{rows.size()};
  if (data.has_classes()) {
    evaluation.classes = class_errors(data, rows, predictions);
  }
  for (std::size_t k = 0; !data.has_classes() && k < data.fitted.size(); ++k) {
    evaluation.targets.push_back(target_errors(data, rows, predictions, k));
  }
  return evaluation;
}

/// The RMSE over all targets, or the share of wrong labels.
inline double overall_error(const DatasetView& data, std::span<const std::size_t> rows,
                            const std::vector<double>& predictions) {
  const Evaluation evaluation = evaluation_of(data, rows, predictions);
  Moments errors;
  for (const TargetErrors& target : evaluation.targets) {
    errors.add(target.rmse);
  }
  return evaluation.classes ? 1 - evaluation.classes->accuracy : errors.root_mean_square();
}

}  // namespace detail

inline std::string Evaluation::text() const {
  using detail::percent;
  using detail::rounded;
  if (classes) {
    return detail::text("accuracy ", percent(classes->accuracy), ", balanced accuracy ",
                        percent(classes->balanced_accuracy), ", log loss ",
                        rounded(classes->log_loss), detail::confusion_text(*classes));
  }
  std::string lines;
  for (const TargetErrors& target : targets) {
    lines += detail::text(
        lines.empty() ? "" : "\n", target.name, ": RMSE ", rounded(target.rmse), ", MAE ",
        rounded(target.mae), ", R² ", std::round(1e4 * target.r_squared) / 1e4,
        target.coverage ? ", 95% intervals cover " + percent(*target.coverage) : "");
  }
  return lines;
}

/// Writes `evaluation.text()`.
inline std::ostream& operator<<(std::ostream& out, const Evaluation& evaluation) {
  return out << evaluation.text();
}

}  // namespace bpnn
