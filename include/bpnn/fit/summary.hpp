#pragma once

#include <bpnn/inspect/importance.hpp>
#include <bpnn/inspect/metrics.hpp>
#include <bpnn/model/model.hpp>

namespace bpnn {

/// What `fit` chose, and how well it does. Every error comes from cross-validation: each row is
/// predicted by networks that did not train on it. The model averages more networks than any row
/// had, so it tends to do a little better.
struct FitSummary {
  /// One kind of network that was tried.
  struct Candidate {
    std::string description;   ///< Its layers, activation and method.
    double error = 0;          ///< By itself, on the folds that it ran.
    double share = 0;          ///< Its weight in the model; 0 if it was left out.
    std::size_t networks = 0;  ///< How many of this kind the model holds.
    std::size_t folds = 0;     ///< That it ran: fewer than others if it fell behind.
  };

  /// The RMSE over all targets in raw units or, for a classifier, the share of wrong labels.
  double error = 0;
  /// The same for ridge, or logistic, regression, on the same rows. NaN if that could not be
  /// fitted.
  double linear_error = 0;
  bool classifier = false;            ///< Which kind of error these are.
  std::size_t rows = 0;               ///< That were given.
  std::vector<Candidate> candidates;  ///< All that were tried.
  /// The rows behind the errors, rising: all of them, unless the data is large.
  std::vector<std::size_t> held_out_rows;
  Array<double> held_out_predictions;  ///< (held-out rows, outputs).
  Evaluation held_out;                 ///< The errors in full, for each target.
  Importance importance;               ///< Of each column, on held-out rows.
  std::size_t parameters = 0;          ///< The model's `parameter_count()`.
  std::vector<std::string> notices;    ///< What was decided or noticed about the data.
  /// How many independent rows of equal weight would say as much as the held-out ones.
  double effective_rows = 0;
  bool series = false;     ///< Whether the rows were held out in contiguous blocks.
  bool cut_short = false;  ///< Whether the time budget ended any work early.
  /// For a series by time, the error on the held-out blocks, which `linear_error` and `held_out`
  /// are for too. `error` and the intervals are then for later rows.
  std::optional<double> block_error{};
  /// If the model has offsets for groups, the error on new rows of those. `error` is for new
  /// groups.
  std::optional<double> known_group_error{};

  /// A few lines for people to read.
  BPNN_API std::string text() const;
};

/// Writes `summary.text()`.
inline std::ostream& operator<<(std::ostream& out, const FitSummary& summary) {
  return out << summary.text();
}

/// The result of `fit`: `auto [model, summary] = bpnn::fit(X, Y);`
struct Fit {
  Model model;         ///< Ready to predict.
  FitSummary summary;  ///< Printable.
};

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/fit/summary_impl.hpp>
#endif
