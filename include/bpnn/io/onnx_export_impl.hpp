#pragma once

#include <bpnn/io/export/onnx/file.hpp>
#include <bpnn/io/onnx_export.hpp>
#include <bpnn/io/streams.hpp>

namespace bpnn {

void export_onnx(const Model& model, const std::filesystem::path& path, double level) {
  replace_file(path, detail::onnx::file(model, level));
}

void export_onnx(const Model& model, std::ostream& out, double level) {
  detail::write_all(out, detail::onnx::file(model, level));
}

}  // namespace bpnn
