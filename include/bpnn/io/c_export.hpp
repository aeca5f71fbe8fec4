#pragma once

#include <bpnn/core/hide_macros.inc>

#include <bpnn/data/dataset.hpp>
#include <bpnn/dynamics/model.hpp>
#include <bpnn/io/export/export_size.hpp>
#include <bpnn/io/files.hpp>
#include <bpnn/model/model.hpp>

namespace bpnn {

/// Settings of `export_c`.
struct ExportOptions {
  std::string name = "model";     ///< A C identifier. It begins every name, as in `model_predict`.
  bool single_precision = false;  ///< `float` throughout, in place of `double`.
  double level = 0.95;            ///< The share of new measurements within `NAME_interval`.
  /// No floating-point arithmetic: inputs and outputs are `int32_t`, scaled by powers of ten.
  bool integer = false;
};

/// Throws `std::invalid_argument` for options that `export_c` would refuse with any model.
BPNN_API void check(const ExportOptions& options);

/// The same before fitting `data`. With `single_precision` it also refuses a column that a `float`
/// cannot hold. `export_c` can still refuse what only the fitted model shows.
BPNN_API void check(const ExportOptions& options, const Dataset& data);

/// Writes one C99 header that computes all that the model does but its Jacobian, and returns what
/// it needs. Throws `std::invalid_argument` for a model that `float` or the integers cannot hold.
/// As safe as `save`.
BPNN_API ExportSize export_c(const Model& model, const std::filesystem::path& path,
                             const ExportOptions& options = {});

/// The same to a stream.
BPNN_API ExportSize export_c(const Model& model, std::ostream& out,
                             const ExportOptions& options = {});

/// Writes a dynamic model as one C99 header, with `NAME_state`, `NAME_start`, `NAME_step` and
/// `NAME_correct`. It has no integer form, and its size has no `cycles`.
BPNN_API ExportSize export_c(const DynamicModel& model, const std::filesystem::path& path,
                             const ExportOptions& options = {});

/// The same to a stream.
BPNN_API ExportSize export_c(const DynamicModel& model, std::ostream& out,
                             const ExportOptions& options = {});

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/io/c_export_impl.hpp>
#endif

#include <bpnn/core/restore_macros.inc>
