#pragma once

#include <bpnn/core/errors.hpp>
#include <bpnn/core/xtensor.hpp>
#include <cmath>
#include <ostream>
#include <string>
#include <vector>

namespace bpnn {

/// What `fit` chose, and how well it does. Every error is from rows that were not trained on: the
/// RMSE over all outputs in raw units or, for a classifier, the share of wrong labels. They come
/// from single networks that saw only part of the data, so the final model tends to do better.
struct FitSummary {
  /// One kind of network that was tried.
  struct Candidate {
    std::string description;   ///< Its layers, activation and method.
    double error = 0;          ///< By itself.
    double share = 0;          ///< Its weight in the model; 0 if it was left out.
    std::size_t networks = 0;  ///< How many of this kind the model holds.
  };

  double error = 0;                   ///< Of the chosen blend.
  double linear_error = 0;            ///< Of least squares, or of logistic regression.
  bool classifier = false;            ///< Which kind of error these are.
  std::size_t rows = 0;               ///< That were given.
  std::vector<Candidate> candidates;  ///< All that were tried.
  /// The rows behind the errors, rising: all of them, unless the data is large.
  std::vector<std::size_t> held_out_rows;
  Array<double> held_out_predictions;  ///< (held-out rows, outputs).

  /// A few lines for people to read.
  std::string text() const {
    const auto show = [&](double value) {
      return classifier ? detail::text(std::round(1e4 * value) / 100, '%') : detail::text(value);
    };
    std::string lines = detail::text("held-out ", classifier ? "error rate " : "RMSE ", show(error),
                                     " (linear fit ", show(linear_error), ") on ",
                                     held_out_rows.size(), " of ", rows, " rows");
    for (const Candidate& tried : candidates) {
      lines += detail::text("\n  ", tried.description, ": ", show(tried.error), "; ");
      lines += tried.networks == 0 ? "not used"
                                   : detail::text(std::round(100 * tried.share),
                                                  "% of the model, networks: ", tried.networks);
    }
    return lines;
  }
};

/// Writes `summary.text()`.
inline std::ostream& operator<<(std::ostream& out, const FitSummary& summary) {
  return out << summary.text();
}

}  // namespace bpnn
