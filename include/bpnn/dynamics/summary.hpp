#pragma once

#include <bpnn/dynamics/model.hpp>

namespace bpnn {

/// What `fit_dynamics` chose, and how well it does. Every error is an RMSE in raw units, on blocks
/// of the records whose outputs the networks had not seen. If an output drifts, its errors in a
/// free run are raised to allow for that, with a notice.
struct DynamicsSummary {
  /// The errors of one output, or of all together.
  struct Errors {
    double free_run = 0;         ///< Of a run on the model's own predictions.
    double linear_free_run = 0;  ///< The same for the best linear model.
    double one_step = 0;         ///< One step ahead of a state that every measurement corrects.
    double linear_one_step = 0;  ///< The same for the linear model.
  };

  /// One kind of network that was tried.
  struct Candidate {
    std::string description;   ///< Its lags, units and penalty.
    double error = 0;          ///< Of a free run by itself, on the folds that it ran.
    std::size_t networks = 0;  ///< How many of this kind the model holds.
  };

  Errors error;                 ///< Over all outputs.
  std::vector<Errors> outputs;  ///< For each output.
  /// With no inputs, or with an output that integrates them, the free runs start afresh after this
  /// many steps. Otherwise each covers a record.
  std::optional<std::size_t> horizon{};
  /// The share of held-out values within 95% intervals that were calibrated on the other blocks.
  double coverage = 0;
  std::vector<std::size_t> dead_times;  ///< For each input, the steps before it acts on any output.
  std::size_t rows = 0;                 ///< That were given.
  std::size_t held_out_rows = 0;        ///< That are behind the errors.
  std::vector<Candidate> candidates;    ///< All that were tried.
  std::vector<std::string> notices;     ///< What was decided or noticed about the records.
  bool cut_short = false;               ///< Whether the time budget ended any work early.

  /// A few lines for people to read.
  BPNN_API std::string text() const;
};

/// Writes `summary.text()`.
inline std::ostream& operator<<(std::ostream& out, const DynamicsSummary& summary) {
  return out << summary.text();
}

/// The result of `fit_dynamics`: `auto [system, summary] = bpnn::fit_dynamics(U, Y);`
struct DynamicsFit {
  DynamicModel model;       ///< Ready to simulate.
  DynamicsSummary summary;  ///< Printable.
};

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/dynamics/summary_impl.hpp>
#endif
