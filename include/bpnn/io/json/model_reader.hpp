#pragma once

#include <bpnn/io/json/document.hpp>
#include <bpnn/model/model.hpp>

namespace bpnn::detail {

using KnownActivations = std::span<const AnyActivation* const>;

inline const AnyActivation* read_activation(const Field& field, KnownActivations known) {
  const std::string name = field.string();
  const auto found = std::ranges::find(known, name, &AnyActivation::name);
  if (found == known.end()) {
    field.reject('"', name.substr(0, 60),
                 "\" is not built in; supply it, as in load_model<YourActivation>(path)");
  }
  return *found;
}

inline Member read_member(const Field& field, KnownActivations known) {
  const Field output = field["output_activation"];
  Member member{field["layers"].topology(),
                read_activation(field["activation"], known),
                output.string() == "softmax" ? nullptr : read_activation(output, known),
                {},
                field["share"].number()};
  if (member.output == nullptr && member.topology.outputs() == 1) {
    output.reject("softmax needs several outputs");
  }
  const std::size_t depth = member.topology.depth();
  field["weights"].size(depth, depth);
  field["biases"].size(depth, depth);
  for (std::size_t l = 0; l < depth; ++l) {
    const Layer& layer = member.topology.layout().layers()[l];
    const Field units = field["weights"].at(l);
    units.size(layer.outputs, layer.outputs);
    for (std::size_t j = 0; j < layer.outputs; ++j) {
      units.at(j).size(layer.inputs, layer.inputs);
    }
    // Only now is it sure that the file holds as many numbers as it declares.
    member.parameters.resize(layer.biases + layer.outputs);
    for (std::size_t j = 0; j < layer.outputs; ++j) {
      const std::vector<double> unit = units.at(j).numbers(layer.inputs);
      for (std::size_t i = 0; i < layer.inputs; ++i) {
        member.parameters.data()[layer.weights + i * layer.outputs + j] = unit[i];
      }
    }
    std::ranges::copy(field["biases"].at(l).numbers(layer.outputs),
                      member.parameters.data() + layer.biases);
  }
  return member;
}

inline Scaling read_scaling(const Field& field) {
  const std::size_t columns = field["offset"].size(1, max_width);
  Scaling scaling{field["offset"].numbers(columns), field["scale"].numbers(columns)};
  if (std::ranges::min(scaling.scale) < 0) {
    field["scale"].reject("expected no negative numbers");
  }
  return scaling;
}

inline Ensemble read_ensemble(const Field& root, KnownActivations known) {
  Ensemble ensemble{read_scaling(root["inputs"]), read_scaling(root["outputs"]), {}};
  const Field networks = root["networks"];
  double total = 0;
  for (std::size_t n = 0; n < networks.size(1, max_networks); ++n) {
    const Member& member = ensemble.members.emplace_back(read_member(networks.at(n), known));
    if (member.topology.inputs() != ensemble.inputs.size() ||
        member.topology.outputs() != ensemble.outputs.size()) {
      networks.at(n)["layers"].reject("expected ", ensemble.inputs.size(), " inputs and ",
                                      ensemble.outputs.size(), " outputs, as in the scaling");
    }
    if (member.share <= 0) {
      networks.at(n)["share"].reject("expected a positive number, got ", member.share);
    }
    total += member.share;
  }
  if (std::abs(total - 1) > 1e-6) {
    networks.reject("expected shares that sum to 1, got ", total);
  }
  return ensemble;
}

inline Range read_range(const Field& inputs, std::size_t count) {
  Range range{inputs["low"].numbers(count), inputs["high"].numbers(count)};
  if (!std::ranges::equal(range.low, range.high, std::less_equal())) {
    inputs["low"].reject("expected no number above its counterpart in high");
  }
  return range;
}

inline Calibration read_calibration(const Field& field) {
  const Field scores = field["scores"];
  Calibration known{field["floor"].number(), scores.numbers(scores.size(1, max_width))};
  if (known.floor < 0 || known.scores[0] < 0 || !std::ranges::is_sorted(known.scores)) {
    field.reject("expected a floor and rising scores, none negative");
  }
  return known;
}

inline Names read_names(const Field& inputs, const Field& outputs) {
  Names names;
  for (std::size_t c = 0; inputs.has("columns") && c < inputs["columns"].size(1, max_width); ++c) {
    const Field column = inputs["columns"].at(c);
    names.inputs.push_back({column["name"].string(), column["categories"].strings(0, max_width)});
  }
  if (outputs.has("names")) {
    names.targets = outputs["names"].strings(1, max_width);
  }
  return names;
}

inline Model read_model(std::string_view content, const std::string& source,
                        KnownActivations known) {
  const Json document = parse_document(content, source, "bpnn-model", 1);
  const Field root(document, source);
  const Field inputs = root["inputs"];
  const Field outputs = root["outputs"];
  ModelData data{read_ensemble(root, known)};
  const std::size_t count = data.ensemble.outputs.size();
  if (inputs.has("low") || inputs.has("high")) {
    data.range = read_range(inputs, data.ensemble.inputs.size());
  }
  if (outputs.has("classes") && outputs.has("intervals")) {
    outputs.reject("expected classes or intervals, got both");
  }
  if (outputs.has("classes")) {
    data.classes = outputs["classes"].strings(count, count);
  }
  for (std::size_t k = 0; outputs.has("intervals") && k < outputs["intervals"].size(count, count);
       ++k) {
    data.calibration.push_back(read_calibration(outputs["intervals"].at(k)));
  }
  return root.checking(
      [&] { return Model(std::move(data)).with_names(read_names(inputs, outputs)); });
}

}  // namespace bpnn::detail
