#pragma once

#include <bpnn/io/json/column_format.hpp>
#include <bpnn/io/json/packed_floats.hpp>
#include <bpnn/model/model.hpp>

// Writes the model format that docs/model-format.md describes.
namespace bpnn::detail {

inline constexpr std::uint64_t model_format_version = 3;

inline Draft list_document(const char* name, std::span<const double> values, bool packed) {
  return packed ? Draft(packed_floats(values)) : finite_array(name, values);
}

inline Draft rows_document(const char* name, std::span<const double> values, std::size_t width,
                           bool packed) {
  if (packed) {
    return packed_floats(values);
  }
  Draft rows = Draft::array();
  for (std::size_t first = 0; first < values.size(); first += width) {
    rows.push_back(finite_array(name, values.subspan(first, width)));
  }
  return rows;
}

inline Draft input_document(const InputEncoding& encoding, bool packed) {
  Draft input{{"input", encoding.input}};
  set_optional(input, "log_from", encoding.log_from);
  set_optional(input, "centre", encoding.centre);
  set_optional(input, "scale", encoding.scale, 1.0);
  set_optional(input, "clipped", encoding.clipped);
  set_optional(input, "marks_gaps", encoding.marks_gaps);
  if (const LookupTable& table = encoding.table; table.width > 0) {
    input["table"] = {{"knots", finite_array<double>("knots", table.knots)},
                      {"values", rows_document("table", table.values, table.width, packed)}};
  }
  return input;
}

inline Draft embedding_document(const Embedding& embedding, bool packed) {
  Draft document{{"input", embedding.input}, {"width", embedding.width}};
  set_optional<std::size_t>(document, "count", embedding.count, 1);
  if (!embedding.values.empty()) {
    document["values"] = list_document("embedding", embedding.values, packed);
  }
  return document;
}

inline Draft offsets_document(const GroupOffsets& offsets) {
  Draft document{{"multiplies", offsets.multiplies}};
  set_optional(document, "normalises", offsets.normalises);
  set_optional(document, "narrowing", offsets.narrowing);
  document["table"] = embedding_document(offsets.table, false);
  return document;
}

inline Draft member_document(const Member& member) {
  const bool packed = member.single_precision;
  Draft network{{"inputs", Draft::array()}};
  set_optional(network, "single_precision", member.single_precision);
  for (const InputEncoding& encoding : member.encoder.inputs) {
    network["inputs"].push_back(input_document(encoding, packed));
  }
  for (const Embedding& embedding : member.encoder.embeddings) {
    network["embeddings"].push_back(embedding_document(embedding, packed));
  }
  for (const Mlp::Layer& layer : member.mlp.layers) {
    const std::span weights(layer.weights.data(), layer.weights.size());
    const std::span biases(layer.biases.data(), layer.biases.size());
    network["layers"].push_back(
        {{"activation", layer.activation.name()},
         {"weights", rows_document("weights", weights, layer.inputs(), packed)},
         {"biases", list_document("biases", biases, packed)}});
  }
  set_optional(network, "softmax", member.mlp.softmax);
  for (std::size_t k = 0; k < member.shares.size(); ++k) {
    const TargetEncoding& encoding = member.encoder.targets[k];
    Draft target{{"output", encoding.output}, {"share", member.shares[k]}};
    set_optional(target, "offset", encoding.offset);
    set_optional(target, "scale", encoding.scale, 1.0);
    set_optional(target, "logarithm", encoding.logarithm);
    network["targets"].push_back(std::move(target));
  }
  return network;
}

inline Draft domain_document(const ColumnDomain& column) {
  Draft document{{"had_gaps", column.had_gaps}};
  if (column.categories > 0) {
    document["categories"] = column.categories;
  } else {
    document["range"] =
        finite_array<double>("range", std::array{column.low, column.middle, column.high});
  }
  set_optional(document, "further", column.further);
  set_optional(document, "is_position", column.is_position);
  set_optional(document, "has_sentinels", column.has_sentinels);
  set_optional(document, "is_whole", column.is_whole);
  return document;
}

inline Draft uncertainty_document(const Uncertainty& uncertainty) {
  Draft document{{"extrapolation", uncertainty.extrapolation}};
  for (const Calibration& known : uncertainty.outputs) {
    document["outputs"].push_back({{"logarithm", known.logarithm},
                                   {"noise", known.noise},
                                   {"spread_weight", known.spread_weight},
                                   {"worth", known.worth},
                                   {"scores", finite_array<double>("scores", known.scores)}});
  }
  for (const Member& member : uncertainty.networks) {
    document["networks"].push_back(member_document(member));
  }
  return document;
}

/// JSON has no infinity, so an open end is left out.
inline Draft bounds_document(std::size_t output, const Bounds& bounds) {
  Draft document{{"output", output}};
  set_optional(document, "low", bounds.low, Bounds{}.low);
  set_optional(document, "high", bounds.high, Bounds{}.high);
  return document;
}

inline std::string model_text(const Model& model) {
  const ModelParts& parts = model.parts();
  Draft document{{"format", "bpnn-model"},
                 {"version", model_format_version},
                 {"inputs", parts.inputs},
                 {"outputs", parts.outputs}};
  for (const Column& column : parts.schema.inputs) {
    document["columns"].push_back(column_document(column));
  }
  set_optional(document, "targets", parts.schema.targets);
  set_optional(document, "classes", parts.schema.classes);
  set_optional(document, "monotonic", parts.monotonic);
  set_optional(document, "guesses_gaps", parts.guesses_gaps);
  for (std::size_t k = 0; k < parts.bounds.size(); ++k) {
    if (parts.bounds[k] != Bounds{}) {
      document["bounds"].push_back(bounds_document(k, parts.bounds[k]));
    }
  }
  for (const ColumnDomain& column : parts.domain) {
    document["domain"].push_back(domain_document(column));
  }
  set_optional(document, "typical", parts.typical);  // NaN becomes null
  if (model.has_intervals()) {
    document["intervals"] = uncertainty_document(parts.uncertainty);
  }
  if (parts.offsets.table.width > 0) {
    document["offsets"] = offsets_document(parts.offsets);
  }
  // Last, because an ordered object copies all that it holds when it grows.
  for (const Member& member : parts.members) {
    document["networks"].push_back(member_document(member));
  }
  return document_text(document);
}

}  // namespace bpnn::detail
