#pragma once

#include <bpnn/io/json/column_format.hpp>
#include <bpnn/io/json/packed_floats.hpp>
#include <bpnn/model/model.hpp>

// Reads the model format that docs/model-format.md describes. Memory is taken only for values that
// the file really holds, and `Model` then checks that the parts fit together.
namespace bpnn::detail {

using KnownActivations = std::span<const AnyActivation>;

inline AnyActivation read_activation(const Field& field, KnownActivations known) {
  const std::string name = field.string();
  const auto found = std::ranges::find(known, name, &AnyActivation::name);
  if (found == known.end()) {
    field.reject('"', name.substr(0, 60),
                 "\" is not built in; supply it, as in load_model<YourActivation>(path)");
  }
  return *found;
}

/// An array of rows of equal length.
inline Array<double> read_matrix(const Field& field) {
  const std::size_t rows = field.size(1, max_width);
  const std::size_t columns = field.at(0).size(1, max_width);
  for (std::size_t r = 0; r < rows; ++r) {
    field.at(r).size(columns, columns);
  }
  // Only now is it sure that the file holds that many values.
  auto matrix = Array<double>::from_shape({rows, columns});
  for (std::size_t r = 0; r < rows; ++r) {
    std::ranges::copy(field.at(r).numbers(), matrix.data() + r * columns);
  }
  return matrix;
}

inline std::vector<double> read_list(const Field& field) {
  return field.is_text() ? unpacked_floats(field) : field.numbers();
}

/// Packed floats, which must fill this many rows.
inline Array<double> read_packed_matrix(const Field& field, std::size_t rows) {
  const std::vector<double> values = unpacked_floats(field);
  if (rows == 0 || values.empty() || values.size() % rows != 0) {
    field.reject("expected floats for ", rows, " equal rows, got ", values.size());
  }
  auto matrix = Array<double>::from_shape({rows, values.size() / rows});
  std::ranges::copy(values, matrix.data());
  return matrix;
}

inline Mlp::Layer read_layer(const Field& weights, const Field& biases, AnyActivation activation) {
  const std::vector<double> values = read_list(biases);
  Mlp::Layer layer{
      weights.is_text() ? read_packed_matrix(weights, values.size()) : read_matrix(weights),
      {},
      activation};
  if (!biases.is_text()) {
    biases.size(layer.outputs(), layer.outputs());
  }
  layer.biases.resize({values.size()});
  std::ranges::copy(values, layer.biases.data());
  return layer;
}

inline InputEncoding read_input_encoding(const Field& field) {
  InputEncoding encoding{.input = field["input"].count(),
                         .centre = field.number_or("centre", 0),
                         .scale = field.number_or("scale", 1),
                         .log_from = field.number_or("log_from", 0),
                         .clipped = field.is_set("clipped"),
                         .marks_gaps = field.is_set("marks_gaps")};
  if (field.has("table")) {
    const Field knots = field["table"]["knots"];
    const Field rows = field["table"]["values"];
    const Array<double> values =
        rows.is_text() ? read_packed_matrix(rows, knots.size(2, max_width)) : read_matrix(rows);
    encoding.table = {knots.numbers(values.shape()[0]),
                      values.shape()[1],
                      {values.data(), values.data() + values.size()}};
  }
  return encoding;
}

inline TargetEncoding read_target_encoding(const Field& field) {
  return {field["output"].count(), field.number_or("offset", 0), field.number_or("scale", 1),
          field.is_set("logarithm")};
}

inline Embedding read_embedding(const Field& field) {
  Embedding embedding{field["input"].count(), field.has("count") ? field["count"].count() : 1,
                      field["width"].count()};
  if (field.has("values")) {
    embedding.values = read_list(field["values"]);
  }
  return embedding;
}

inline GroupOffsets read_offsets(const Field& field) {
  GroupOffsets offsets{.normalises = field.is_set("normalises")};
  offsets.table = read_embedding(field["table"]);
  offsets.multiplies =
      field["multiplies"].each(1, max_width, [](const Field& item) { return item.flag(); });
  if (field.has("narrowing")) {
    offsets.narrowing = field["narrowing"].numbers();
  }
  return offsets;
}

inline std::vector<Member> read_members(const Field& networks, KnownActivations known) {
  const auto layer = [known](const Field& field) {
    return read_layer(field["weights"], field["biases"],
                      read_activation(field["activation"], known));
  };
  const auto share = [](const Field& target) { return target["share"].number(); };
  return networks.each(0, max_networks, [&](const Field& field) {
    Member member;
    member.encoder.inputs = field["inputs"].each(0, max_width, read_input_encoding);
    if (field.has("embeddings")) {
      member.encoder.embeddings = field["embeddings"].each(0, max_width, read_embedding);
    }
    member.encoder.targets = field["targets"].each(1, max_width, read_target_encoding);
    member.mlp.layers = field["layers"].each(1, max_layers - 1, layer);
    member.mlp.softmax = field.is_set("softmax");
    member.shares = field["targets"].each(1, max_width, share);
    member.single_precision = field.is_set("single_precision");
    return member;
  });
}

inline Domain read_domain(const Field& columns) {
  std::size_t first = 0;
  return columns.each(0, max_width, [&first](const Field& field) {
    ColumnDomain column{first, field.has("categories") ? field["categories"].count() : 0,
                        field.is_set("had_gaps")};
    if (column.categories == 0) {
      const std::vector<double> range = field["range"].numbers(3);
      column.low = range[0];
      column.middle = range[1];
      column.high = range[2];
    }
    column.further = field.has("further") ? field["further"].count() : 0;
    column.is_position = field.is_set("is_position");
    column.has_sentinels = field.is_set("has_sentinels");
    column.is_whole = field.is_set("is_whole");
    first += column.inputs();
    return column;
  });
}

inline Calibration read_calibration(const Field& field) {
  Calibration known{field.is_set("logarithm"), field["noise"].number(),
                    field["spread_weight"].number()};
  known.worth = field["worth"].numbers();
  known.scores = field["scores"].numbers();
  return known;
}

inline std::vector<Bounds> read_bounds(const Field& items, std::size_t outputs) {
  const std::size_t count = items.size(0, outputs);
  std::vector<Bounds> bounds(count == 0 ? 0 : outputs);
  for (std::size_t i = 0; i < count; ++i) {
    const Field item = items.at(i);
    Bounds& ends = bounds[item["output"].count(outputs - 1)];
    if (ends != Bounds{}) {
      item.reject("expected each output at most once");
    }
    ends = {item.number_or("low", ends.low), item.number_or("high", ends.high)};
  }
  return bounds;
}

inline ModelParts read_parts(const Field& root, KnownActivations known) {
  ModelParts parts{root["inputs"].count(), root["outputs"].count(), {}};
  parts.members = read_members(root["networks"], known);
  if (root.has("columns")) {
    parts.schema.inputs = root["columns"].each(0, max_width, read_column);
  }
  parts.schema.targets = read_texts(root, "targets");
  parts.schema.classes = read_texts(root, "classes");
  if (root.has("domain")) {
    parts.domain = read_domain(root["domain"]);
  }
  if (root.has("typical")) {
    parts.typical = root["typical"].each(0, max_width, [](const Field& item) {
      return item.is_null() ? missing_value : item.number();
    });
  }
  if (root.has("intervals")) {
    const Field intervals = root["intervals"];
    parts.uncertainty.outputs = intervals["outputs"].each(1, max_width, read_calibration);
    parts.uncertainty.extrapolation = intervals["extrapolation"].number();
    if (intervals.has("networks")) {
      parts.uncertainty.networks = read_members(intervals["networks"], known);
    }
  }
  if (root.has("monotonic")) {
    parts.monotonic =
        root["monotonic"].each(0, max_width, [](const Field& item) { return item.sign(); });
  }
  parts.guesses_gaps = root.is_set("guesses_gaps");
  if (root.has("bounds")) {
    parts.bounds = read_bounds(root["bounds"], parts.outputs);
  }
  if (root.has("offsets")) {
    parts.offsets = read_offsets(root["offsets"]);
  }
  return parts;
}

}  // namespace bpnn::detail
