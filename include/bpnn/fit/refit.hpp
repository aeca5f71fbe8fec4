#pragma once

#include <bpnn/data/dataset.hpp>
#include <bpnn/fit/options.hpp>
#include <bpnn/fit/summary.hpp>

namespace bpnn {

/// Adapts a model to new rows, such as a few from another unit of a sensor. It starts from the
/// model's weights, keeps its columns and constraints, and changes only as much as the rows call
/// for. Of the options it takes those that do not shape the networks. It refuses a new category,
/// and a gap in a column that had none.
BPNN_API Fit refit(const Model& model, const Dataset& data, const FitOptions& options = {});

/// The same on arrays, which are as for `evaluate`.
BPNN_API Fit refit(const Model& model, const Samples<double>& x, const Samples<double>& y,
                   const FitOptions& options = {});

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/fit/refit_impl.hpp>
#endif
