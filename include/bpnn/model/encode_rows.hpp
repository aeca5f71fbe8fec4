#pragma once

#include <bpnn/core/hide_macros.inc>

#include <bpnn/data/dataset.hpp>
#include <bpnn/model/model.hpp>
#include <bpnn/model/remark.hpp>

// From columns in memory to a model's inputs.
namespace bpnn {

/// The result of `encode_rows`.
struct EncodedRows {
  Array<double> inputs;           ///< (rows, inputs), for the model's `guessing_gaps()`.
  std::vector<Remark> remarks{};  ///< For the rows that need one, in their order.
};

/// Turns columns of equal length into the model's inputs, with the same rules and messages as for
/// predicting a `Table`. They are matched by name, and others are ignored. Throws
/// `std::invalid_argument` if a column is absent, or none of its cells can be read.
BPNN_API EncodedRows encode_rows(const Model& model, std::vector<SourceColumn> columns);

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/model/encode_rows_impl.hpp>
#endif

#include <bpnn/core/restore_macros.inc>
