#pragma once

#include <bpnn/fit/summary.hpp>

#include "selection.hpp"

// Finds the rows that deserve a second look.
namespace example {

/// Removes and reports the few targets that lie so far from all others that they would wreck the
/// fit, like a number that has lost its decimal point.
void remove_wild_targets(Selection& data);

/// Reports the rows whose held-out error is far beyond the rest.
void report_large_errors(const Selection& data, const bpnn::FitSummary& summary);

/// Plots held-out predictions against the actual values or labels.
void plot_held_out(const std::filesystem::path& stem, const Selection& data,
                   const bpnn::Model& model, const bpnn::FitSummary& summary);

}  // namespace example
