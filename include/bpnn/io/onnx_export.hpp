#pragma once

#include <bpnn/core/hide_macros.inc>

#include <bpnn/io/files.hpp>
#include <bpnn/model/model.hpp>

#if defined(BPNN_COMPILED) && !defined(BPNN_COMPILED_WITH_ONNX)
#error "bpnn::compiled was built without ONNX: install protozero, and build bpnn again"
#endif

namespace bpnn {

/// Writes the whole model as an ONNX graph in `float`, from `inputs` to `outputs`. A model with
/// intervals adds `lower` and `upper`, at this `level`. Throws `std::invalid_argument` for a model
/// that `float` cannot hold. As safe as `save`.
BPNN_API void export_onnx(const Model& model, const std::filesystem::path& path,
                          double level = 0.95);

/// The same to a stream, which must be binary.
BPNN_API void export_onnx(const Model& model, std::ostream& out, double level = 0.95);

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/io/onnx_export_impl.hpp>
#endif

#include <bpnn/core/restore_macros.inc>
