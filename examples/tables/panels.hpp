#pragma once

#include <bpnn/bpnn.hpp>

#include "../support/plot.hpp"

// The single plots of a fit. plots.cpp chooses among them, and arranges them in one picture.
namespace example {

/// The name of a target, or "output 1" if the model has none.
inline std::string target_name(const bpnn::Dataset& data, std::size_t target) {
  return data.schema.targets.empty() ? "output " + std::to_string(target + 1)
                                     : data.schema.targets[target];
}

/// The positions of the `most` largest scores, largest first.
std::vector<std::size_t> largest(const std::vector<double>& scores, std::size_t most);

std::vector<double> curve_of(const bpnn::Effect& effect, std::size_t output);

Panel held_out_panel(const bpnn::FitSummary& summary, const bpnn::Dataset& data, std::size_t k);

/// The held-out and actual values of a series, by its time or else by row. A long one shows the
/// means of periods. For classes, they are those of the output's class.
Panel series_panel(const bpnn::Fit& fit, const bpnn::Dataset& data, std::size_t output);

Panel confusion_panel(const bpnn::ClassErrors& errors);

/// One curve for each of the `outputs`, which are one target or several classes.
Panel effect_panel(const bpnn::Effect& effect, const std::vector<std::size_t>& outputs,
                   const bpnn::Dataset& data);

}  // namespace example
