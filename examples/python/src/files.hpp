// Saving, pickling and the C export, which are alike for both kinds of model.
#pragma once

#include <bpnn/io/c_export.hpp>
#include <bpnn/io/model_file.hpp>
#include <sstream>

#include "arrays.hpp"

namespace binding {

using Path = std::filesystem::path;

template <class Printable>
std::string printed(const Printable& value) {
  std::ostringstream out;
  out << value;
  return out.str();
}

/// A pickle holds the text of the model's file, so other machines and later versions can read it.
template <class Model>
std::string file_text(const Model& model) {
  std::ostringstream out;
  bpnn::save(model, out);
  return out.str();
}

inline void add_export_size(nb::module_& module) {
  using bpnn::ExportSize;
  nb::class_<ExportSize>(module, "ExportSize", "What an exported header needs, in bytes.")
      .def_ro("flash", &ExportSize::flash)
      .def_ro("full_flash", &ExportSize::full_flash)
      .def_ro("stack", &ExportSize::stack)
      .def_ro("cycles", &ExportSize::cycles)
      .def_ro("error", &ExportSize::error)
      .def_ro("state", &ExportSize::state)
      .def("__repr__", printed<ExportSize>);
}

}  // namespace binding
