#pragma once

#include <bpnn/io/export/lowering.hpp>
#include <bpnn/io/export/onnx/printer.hpp>
#include <bpnn/io/json/column_format.hpp>

namespace bpnn::detail::onnx {

inline OnnxGraph::Metadata metadata(const Model& model, double level) {
  const auto json = [](const Draft& value) {
    std::string content = document_text(value);
    content.pop_back();  // the end of the line
    return content;
  };
  const auto or_numbered = [](std::vector<std::string> names, char letter, std::size_t count) {
    for (std::size_t i = names.size(); i < count; ++i) {
      names.push_back(text(letter, i));
    }
    return names;
  };
  const std::size_t targets = model.classes().empty() ? model.outputs() : 1;
  OnnxGraph::Metadata entries{
      {"inputs", json(or_numbered(exported_input_names(model.names()), 'x', model.inputs()))},
      {"targets", json(or_numbered(model.names().targets, 'y', targets))}};
  if (!model.names().inputs.empty()) {
    Draft columns;
    for (const Column& column : model.names().inputs) {
      columns.push_back(column_document(column));
    }
    entries.emplace_back("columns", json(columns));
  }
  if (!model.classes().empty()) {
    entries.emplace_back("classes", json(model.classes()));
  }
  if (model.has_intervals()) {
    entries.emplace_back("level", json(level));
  }
  return entries;
}

inline std::string file(const Model& model, double level) {
  require_positive("level", level);
  require_fraction("level", level);
  check_fits_float(model);
  const Program program = lowered(model.parts(), Arithmetic::floats, level);
  OnnxGraph graph;
  Printer printer(graph, program);
  printer.print_prediction();
  if (model.has_intervals()) {
    printer.print_interval(sigma_units(model.parts()));
  }
  return graph.file(metadata(model, level));
}

}  // namespace bpnn::detail::onnx
