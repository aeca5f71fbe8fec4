#pragma once

#include <bpnn/io/json/document.hpp>
#include <bpnn/model/model.hpp>

namespace bpnn::detail {

inline Draft member_document(const Member& member) {
  Draft weights = Draft::array();
  Draft biases = Draft::array();
  const std::span<const double> parameters = member.parameters.span();
  for (const Layer& layer : member.topology.layout().layers()) {
    Draft& units = weights.emplace_back(Draft::array());
    std::vector<double> unit(layer.inputs);
    for (std::size_t j = 0; j < layer.outputs; ++j) {
      for (std::size_t i = 0; i < layer.inputs; ++i) {
        unit[i] = parameters[layer.weights + i * layer.outputs + j];
      }
      units.push_back(finite_array<double>("weights", unit));
    }
    biases.push_back(finite_array("biases", parameters.subspan(layer.biases, layer.outputs)));
  }
  return {{"share", member.share},
          {"layers", member.topology.sizes()},
          {"activation", member.hidden->name},
          {"output_activation", member.output == nullptr ? "softmax" : member.output->name},
          {"weights", std::move(weights)},
          {"biases", std::move(biases)}};
}

inline Draft scaling_document(const Scaling& scaling) {
  return {{"offset", finite_array<double>("offset", scaling.offset)},
          {"scale", finite_array<double>("scale", scaling.scale)}};
}

inline std::string model_text(const Model& model) {
  const ModelData& data = model.data();
  Draft inputs = scaling_document(data.ensemble.inputs);
  if (model.has_range()) {
    inputs["low"] = data.range.low;
    inputs["high"] = data.range.high;
  }
  for (const Column& column : data.names.inputs) {
    inputs["columns"].push_back({{"name", column.name}, {"categories", column.categories}});
  }
  Draft outputs = scaling_document(data.ensemble.outputs);
  if (!data.names.targets.empty()) {
    outputs["names"] = data.names.targets;
  }
  if (!data.classes.empty()) {
    outputs["classes"] = data.classes;
  }
  for (const Calibration& known : data.calibration) {
    outputs["intervals"].push_back(
        {{"floor", known.floor}, {"scores", finite_array<double>("scores", known.scores)}});
  }
  Draft document{{"format", "bpnn-model"},
                 {"version", 1},
                 {"inputs", std::move(inputs)},
                 {"outputs", std::move(outputs)}};
  for (const Member& member : data.ensemble.members) {
    document["networks"].push_back(member_document(member));
  }
  return document_text(document);
}

}  // namespace bpnn::detail
