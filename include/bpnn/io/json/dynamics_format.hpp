#pragma once

#include <bpnn/dynamics/model.hpp>
#include <bpnn/io/json/document.hpp>

// The format of dynamic models, which docs/model-format.md describes.
namespace bpnn::detail {

inline constexpr const char* dynamics_format = "bpnn-dynamics";
inline constexpr std::uint64_t dynamics_format_version = 1;

inline std::string dynamics_text(const DynamicParts& parts) {
  Draft document{{"format", dynamics_format},      {"version", dynamics_format_version},
                 {"inputs", parts.inputs},         {"outputs", parts.outputs},
                 {"offset", parts.scaling.offset}, {"scale", parts.scaling.scale},
                 {"trust", parts.trust},           {"gain", parts.gain}};
  for (const RunErrors& errors : parts.errors) {
    document["errors"].push_back({{"sizes", errors.sizes}, {"scores", errors.scores}});
  }
  for (const DynamicNetwork& network : parts.networks) {
    Draft values = Draft::array();
    for (const auto [signal, lag] : network.values) {
      values.push_back({{"signal", signal}, {"lag", lag}});
    }
    document["networks"].push_back({{"values", std::move(values)},
                                    {"units", network.units},
                                    {"parameters", network.parameters}});
  }
  return document_text(document);
}

inline DynamicModel parse_dynamics(std::string_view content, const std::string& source) {
  const Json document = parse_document(content, source, dynamics_format, dynamics_format_version);
  const Field root(document, source);
  const auto read_value = [](const Field& value) {
    return LaggedValue{value["signal"].count(), value["lag"].count()};
  };
  const auto read_network = [&](const Field& network) {
    return DynamicNetwork{network["values"].each(1, max_width, read_value),
                          network["units"].count(), network["parameters"].numbers()};
  };
  const auto read_errors = [](const Field& errors) {
    return RunErrors{errors["sizes"].numbers(), errors["scores"].numbers()};
  };
  DynamicParts parts{.inputs = root["inputs"].count(),
                     .outputs = root["outputs"].count(),
                     .scaling = {root["offset"].numbers(), root["scale"].numbers()},
                     .trust = root["trust"].numbers(),
                     .networks = root["networks"].each(1, max_networks, read_network),
                     .gain = root["gain"].number(),
                     .errors = root["errors"].each(1, max_signals, read_errors)};
  return root.checking([&] { return DynamicModel(std::move(parts)); });
}

}  // namespace bpnn::detail
