#pragma once

#include <bpnn/io/json/model_reader.hpp>

// Turns a model file of bpnn 0.1 into today's parts, which predict the same. In that format all
// networks shared one scaling, and a scale of zero marked a constant column.
namespace bpnn::detail::version1 {

/// A file may ask for this many numbers for each that it holds, or else for 64 MiB of them.
inline constexpr std::uint64_t worths_per_parameter = 100;

inline Scaling read_scaling(const Field& field) {
  const std::size_t columns = field["offset"].size(1, max_width);
  Scaling scaling{field["offset"].numbers(columns), {}};
  scaling.scale = field["scale"].numbers(columns);
  if (std::ranges::min(scaling.scale) < 0) {
    field["scale"].reject("expected no negative numbers");
  }
  return scaling;
}

inline Mlp read_mlp(const Field& field, KnownActivations known) {
  const std::vector<std::size_t> sizes = field["layers"].topology().sizes();
  const std::size_t depth = sizes.size() - 1;
  const Field output = field["output_activation"];
  Mlp mlp{{}, output.string() == "softmax"};
  const AnyActivation hidden = read_activation(field["activation"], known);
  const AnyActivation last = mlp.softmax ? Linear{} : read_activation(output, known);
  field["weights"].size(depth, depth);
  field["biases"].size(depth, depth);
  for (std::size_t l = 0; l < depth; ++l) {
    const Field weights = field["weights"].at(l);
    weights.size(sizes[l + 1], sizes[l + 1]);
    weights.at(0).size(sizes[l], sizes[l]);
    mlp.layers.push_back(read_layer(weights, field["biases"].at(l), l + 1 < depth ? hidden : last));
  }
  return mlp;
}

/// A constant input always gave 0, so it is left out together with its weights.
inline std::vector<InputEncoding> drop_constants(const Scaling& scaling, Mlp::Layer& first) {
  std::vector<InputEncoding> varying;
  for (std::size_t i = 0; i < scaling.scale.size(); ++i) {
    if (scaling.scale[i] > 0) {
      varying.push_back({i, scaling.offset[i], scaling.scale[i]});
    }
  }
  // A layer needs an input. If none varies, it takes the first, with weights of zero.
  const std::size_t kept = std::max<std::size_t>(1, varying.size());
  auto weights = Array<double>::from_shape({first.outputs(), kept});
  for (std::size_t j = 0; j < first.outputs(); ++j) {
    const double* const old = first.weights.data() + j * first.inputs();
    for (std::size_t i = 0; i < kept; ++i) {
      weights.data()[j * kept + i] = varying.empty() ? 0 : old[varying[i].input];
    }
  }
  first.weights = std::move(weights);
  varying.resize(kept);
  return varying;
}

inline Member read_member(const Field& field, const Scaling& inputs, const Scaling& outputs,
                          KnownActivations known) {
  Member member;
  member.mlp = read_mlp(field, known);
  if (member.mlp.inputs() != inputs.scale.size() || member.mlp.outputs() != outputs.scale.size()) {
    field["layers"].reject("expected ", inputs.scale.size(), " inputs and ", outputs.scale.size(),
                           " outputs, as in the scaling");
  }
  member.encoder.inputs = drop_constants(inputs, member.mlp.layers.front());
  for (std::size_t k = 0; k < outputs.scale.size(); ++k) {
    member.encoder.targets.push_back({k, outputs.offset[k], outputs.scale[k]});
    member.shares.push_back(field["share"].number());
  }
  return member;
}

/// Each input keeps a range of its own, even one that stands for a category.
inline Domain read_domain(const Field& field, const Scaling& scaling) {
  const std::vector<double> low = field["low"].numbers(scaling.offset.size());
  const std::vector<double> high = field["high"].numbers(low.size());
  Domain domain;
  for (std::size_t i = 0; i < low.size(); ++i) {
    if (low[i] > high[i]) {
      field["low"].reject("expected no number above its counterpart in high");
    }
    domain.push_back({.first = i,
                      .low = low[i],
                      .middle = std::clamp(scaling.offset[i], low[i], high[i]),
                      .high = high[i]});
  }
  return domain;
}

/// The file's floor is in standard units. It does not say what a column is worth, so a gap is
/// taken to lose all that the model knows.
inline Calibration read_calibration(const Field& field, double scale, std::size_t columns) {
  Calibration known{.noise = field["floor"].number() * scale, .spread_weight = 1};
  known.worth.assign(columns, scale);
  known.scores = field["scores"].numbers();
  return known;
}

inline ModelParts read_parts(const Field& root, KnownActivations known) {
  const Field inputs = root["inputs"];
  const Field outputs = root["outputs"];
  const Scaling input_scaling = read_scaling(inputs);
  const Scaling output_scaling = read_scaling(outputs);
  ModelParts parts{input_scaling.scale.size(), output_scaling.scale.size(), {}};
  parts.members = root["networks"].each(1, max_networks, [&](const Field& network) {
    return read_member(network, input_scaling, output_scaling, known);
  });
  if (inputs.has("low") || inputs.has("high")) {
    parts.domain = read_domain(inputs, input_scaling);
  }
  if (inputs.has("columns")) {
    parts.schema.inputs = inputs["columns"].each(1, max_width, read_column);
  }
  parts.schema.targets = read_texts(outputs, "names");
  parts.schema.classes = read_texts(outputs, "classes");
  if (outputs.has("intervals")) {
    const Field intervals = outputs["intervals"];
    // Each output gets a worth for each input. The file does not hold those, so its size would not
    // limit their memory.
    const std::uint64_t limit =
        std::max<std::uint64_t>(1U << 23U, worths_per_parameter * parts.parameter_count());
    if (static_cast<std::uint64_t>(parts.outputs) * parts.domain.size() > limit) {
      intervals.reject("too many inputs and outputs for networks of this size");
    }
    for (std::size_t k = 0; k < intervals.size(parts.outputs, parts.outputs); ++k) {
      parts.uncertainty.outputs.push_back(
          read_calibration(intervals.at(k), output_scaling.scale[k], parts.domain.size()));
    }
  }
  return parts;
}

}  // namespace bpnn::detail::version1
