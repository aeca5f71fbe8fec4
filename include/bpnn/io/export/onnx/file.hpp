#pragma once

#include <bpnn/io/export/onnx/intervals.hpp>
#include <bpnn/io/json/column_format.hpp>

namespace bpnn::detail::onnx {

/// `y`, or NaN in each row that has a NaN where the model takes no gaps.
inline Value withheld(OnnxGraph& graph, const ModelParts& parts, const Value& rows, Value y) {
  const std::vector<bool> takes_gaps = parts.inputs_that_take_gaps();
  std::vector<std::size_t> required;
  for (std::size_t i = 0; i < parts.inputs; ++i) {
    if (!takes_gaps[i]) {
      required.push_back(i);
    }
  }
  if (required.empty()) {
    return y;
  }
  const Value missing = graph.as_float(graph.apply("IsNaN", {graph.columns(rows, required)}));
  const Value any = graph.apply("ReduceMax", {missing}, {{"axes", 1, true}});
  return graph.apply("Where", {graph.apply("Greater", {any, graph.scalar(0)}),
                               graph.scalar(std::numeric_limits<float>::quiet_NaN()), y});
}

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
  const ModelParts& parts = model.parts();
  OnnxGraph graph;
  const Value rows = graph.input("inputs", parts.inputs);
  const CommonOffset common_offset(parts.members, parts.outputs);
  const Contributions given = contributions(graph, parts.members, rows, common_offset.subtracted);
  const Value mean = graph.apply("Add", {given.sum, graph.floats(common_offset.added)});
  const Value y =
      withheld(graph, parts, rows,
               limited(graph, parts.bounds, with_offsets(graph, parts.offsets, rows, mean)));
  graph.output("outputs", y, parts.outputs);
  if (model.has_intervals()) {
    add_interval(graph, parts, level, rows, given, y);
  }
  return graph.file(metadata(model, level));
}

}  // namespace bpnn::detail::onnx
