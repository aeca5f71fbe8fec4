#pragma once

#include <bpnn/model/model.hpp>
#include <cstdint>
#include <ostream>

namespace bpnn {

/// Overrides for `explain`.
struct ExplainOptions {
  /// The sample to compare with, as `Model::predict` takes it. By default it is the typical row of
  /// the training data, which the model stores.
  std::vector<double> baseline{};
  /// About how many predictions to spend. The values are exact if that covers every mixture of the
  /// two rows, as the default does if they differ in up to 10 columns. Otherwise they are sampled.
  std::size_t evaluations = 1024;
  std::uint64_t seed = 0;  ///< Of the sampling.
};

/// Why a prediction differs from that for a typical row.
struct Explanation {
  /// What one column adds to one output.
  struct Entry {
    std::string name;        ///< Of the column.
    std::size_t column = 0;  ///< Its position among the model's columns.
    double value = 0;        ///< Its Shapley value.
  };

  std::vector<std::string> columns{};  ///< The names of the model's columns.
  std::vector<std::string> outputs{};  ///< Those of its targets, or "probability of" each class.
  /// (columns, outputs): each column's Shapley value, in the output's units. They add up to
  /// `prediction` less `baseline`.
  Array<double> values{};
  std::vector<double> prediction{};  ///< For the row.
  std::vector<double> baseline{};    ///< The prediction for the typical row.
  bool is_exact = true;              ///< False if the values were sampled.
  /// The outputs to show to people: every target, the second of two classes, or the likeliest of
  /// more.
  std::vector<std::size_t> main_outputs{};

  /// Up to `most` columns that move an output, with the largest in size first.
  BPNN_API std::vector<Entry> largest(std::size_t most, std::size_t output = 0) const;

  /// The leading columns of the `main_outputs`, for people to read.
  BPNN_API std::string text(std::size_t most = 10) const;
};

/// Writes `explanation.text()`.
inline std::ostream& operator<<(std::ostream& out, const Explanation& explanation) {
  return out << explanation.text();
}

/// Each column's share in the prediction for one sample `x`, against a typical row (baseline
/// Shapley values; Sundararajan and Najmi, 2020). They are NaN where the prediction is.
BPNN_API Explanation explain(const Model& model, const Samples<double>& x,
                             const ExplainOptions& options = {});

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/inspect/explain_impl.hpp>
#endif
