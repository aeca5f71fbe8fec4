#pragma once

#include <bpnn/core/hide_macros.inc>

#include <bpnn/core/linkage.hpp>
#include <bpnn/data/dataset.hpp>
#include <bpnn/data/dataset_options.hpp>

// From columns in memory to a `Dataset`.
namespace bpnn {

/// A column from each row's text, which may be a label, a date, or a number with or without a unit.
BPNN_API SourceColumn text_column(std::string name, const std::vector<std::string>& cells);

/// Turns columns of equal length into rows to fit or to test on, with the same decisions as for a
/// `Table`. `Dataset::notices` tells of each. Throws `std::invalid_argument` for what is wrong.
BPNN_API Dataset dataset(std::vector<SourceColumn> columns, const DatasetOptions& options);

/// The same for testing or refitting a model with this schema.
BPNN_API Dataset dataset(std::vector<SourceColumn> columns, const Schema& model_schema,
                         const DatasetOptions& options);

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/data/columns_impl.hpp>
#endif

#include <bpnn/core/restore_macros.inc>
