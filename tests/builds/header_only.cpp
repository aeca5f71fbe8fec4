// The header-only half of the `both_forms` program, behind other libraries' macros.

#include "../support/foreign_macros.hpp"
// The macros must come first.
#include <bpnn/bpnn.hpp>
#include <bpnn/io/c_export.hpp>
#include <bpnn/io/checkpoint.hpp>
#include <bpnn/io/files.hpp>
#include <bpnn/io/model_file.hpp>
#include <bpnn/io/table.hpp>
#include <bpnn/network.hpp>
#ifdef BPNN_HAS_ONNX
#include <bpnn/io/onnx_export.hpp>
#endif

static_assert(min(1, 2) == 1 && max(1, 2) == 2, "the user's macros must survive");

bpnn::Model fit_header_only(const bpnn::Dataset& data, const bpnn::FitOptions& options) {
  return bpnn::fit(data.inputs, data.targets, options).model;
}

bpnn::Array<double> predict_header_only(const bpnn::Model& model, const bpnn::Array<double>& x) {
  return model.predict(x);
}
