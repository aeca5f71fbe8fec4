#pragma once

#include <bpnn/data/dataset.hpp>
#include <bpnn/inspect/importance.hpp>
#include <bpnn/inspect/metrics.hpp>
#include <bpnn/model/model.hpp>

namespace bpnn {

/// The model's errors on test rows, whose columns are matched by name. Every row counts: a gap
/// that training never saw is guessed, as by `Model::guessing_gaps`.
BPNN_API Evaluation evaluate(const Model& model, const Dataset& test);

/// The same on arrays. For a classifier `y` holds the labels or, if those are text, their positions
/// in `model.classes()`.
BPNN_API Evaluation evaluate(const Model& model, const Samples<double>& x,
                             const Samples<double>& y);

/// How much the model relies on each column, from up to 2000 rows that it did not train on.
BPNN_API Importance importance(const Model& model, const Dataset& test);

/// The same on arrays, which are as for `evaluate`.
BPNN_API Importance importance(const Model& model, const Samples<double>& x,
                               const Samples<double>& y);

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/inspect/evaluate_impl.hpp>
#endif
