#pragma once

#include <bpnn/bpnn.hpp>
#include <bpnn/data/dataset.hpp>
#include <filesystem>

namespace example {

/// Draws the held-out predictions or the confusion matrix, and the effects of the leading columns,
/// as one PNG. Throws if gnuplot is missing, or if a file that it did not draw is in the way.
void draw_plots(const std::filesystem::path& path, const bpnn::Fit& fit, const bpnn::Dataset& data);

}  // namespace example
