#pragma once

#include <bpnn/io/json/checkpoint_content.hpp>
#include <bpnn/io/json/document.hpp>

namespace bpnn::detail {

/// Version 2 added "frozen" and "early_stopping", and version 3 "dropout".
inline constexpr std::uint64_t checkpoint_version = 3;

inline void write_snapshot(const Snapshot<double>& snapshot, Draft& object) {
  object["steps"] = snapshot.age.steps;
  object["epochs"] = snapshot.age.epochs;
  object["parameters"] = finite_array<double>("parameters", snapshot.parameters);
  object["state"] = finite_array<double>("optimizer state", snapshot.state);
}

inline Draft early_stopping_object(const ValidationProgress<double>& stopping) {
  Draft object{{"data_hash", stopping.data_hash},
               {"best_loss", stopping.best_loss},
               {"epochs_since_best", stopping.epochs_since_best}};
  write_snapshot(stopping.best, object["best"]);
  write_snapshot(stopping.latest, object["latest"]);
  return object;
}

inline std::string checkpoint_text(const CheckpointContent& content) {
  content.check_settings();
  Draft document{{"format", "bpnn-checkpoint"}, {"version", checkpoint_version}};
  for (const auto& [key, name] : content.type_names) {
    document[key] = name;
  }
  document["layers"] = content.layers;
  for (const auto& [key, setting] : content.settings) {
    document["settings"][key] =
        std::visit([](const auto* value) { return Draft(*value); }, setting);
  }
  document["seed"] = content.seed;
  write_snapshot(content.present, document);
  document["frozen"] = content.frozen;
  if (content.dropout > 0) {
    document["dropout"] = {{"rate", content.dropout}, {"rows_since_step", content.rows_since_step}};
  }
  if (content.early_stopping.has_best && std::isfinite(content.early_stopping.best_loss)) {
    document["early_stopping"] = early_stopping_object(content.early_stopping);
  }
  return document_text(document);
}

inline std::vector<double> read_values(const Field& field, std::size_t count, double largest) {
  std::vector<double> values = field.numbers(count);
  for (const double value : values) {
    if (std::abs(value) > largest) {
      field.reject("expected numbers that fit a float, got ", value);
    }
  }
  return values;
}

inline void read_setting(const Field& field, bool* value) { *value = field.flag(); }
inline void read_setting(const Field& field, std::size_t* value) { *value = field.count(SIZE_MAX); }
inline void read_setting(const Field& field, double* value) { *value = field.number(); }

inline void check_same_network(const Field& root, const CheckpointContent& content) {
  for (const auto& [key, name] : content.type_names) {
    if (const std::string found = root[key].string(); found != name) {
      root[key].reject("the checkpoint has ", found.substr(0, 60), ", but the network has ", name);
    }
  }
  if (const Topology found = root["layers"].topology(); found.sizes() != content.layers) {
    root["layers"].reject("the checkpoint has ", Json(found.sizes()).dump(),
                          ", but the network has ", Json(content.layers).dump());
  }
}

/// `content` comes with the description of the network, and receives the rest.
inline void parse_checkpoint(std::string_view json, const std::string& source,
                             CheckpointContent& content) {
  const Json document = parse_document(json, source, "bpnn-checkpoint", checkpoint_version);
  const Field root(document, source);
  check_same_network(root, content);
  for (const auto& [key, setting] : content.settings) {
    std::visit([field = root["settings"][key]](auto* value) { read_setting(field, value); },
               setting);
  }
  const std::size_t state_size = root.checking(content.check_settings);
  const Topology topology(content.layers);
  const auto read_snapshot = [&](const Field& object) {
    return Snapshot<double>{
        read_values(object["parameters"], topology.parameters(), content.largest_number),
        read_values(object["state"], state_size, content.largest_number),
        {object["steps"].whole(), object["epochs"].whole()}};
  };
  content.seed = root["seed"].whole();
  content.present = read_snapshot(root);
  if (root.has("frozen")) {
    content.frozen =
        root["frozen"].each(topology.depth(), topology.depth(), std::mem_fn(&Field::flag));
  }
  if (root.has("dropout")) {
    const Field rate = root["dropout"]["rate"];
    content.dropout = rate.number();
    if (content.dropout < 0 || content.dropout >= 1 || !content.allows_dropout) {
      rate.reject("expected a number in [0, 1), and none for a solver, got ", content.dropout);
    }
    content.rows_since_step = root["dropout"]["rows_since_step"].whole();
  }
  if (root.has("early_stopping")) {
    const Field object = root["early_stopping"];
    content.early_stopping = {.has_best = true,
                              .data_hash = object["data_hash"].whole(),
                              .best_loss = object["best_loss"].number(),
                              .epochs_since_best = object["epochs_since_best"].whole(),
                              .best = read_snapshot(object["best"]),
                              .latest = read_snapshot(object["latest"])};
  }
}

}  // namespace bpnn::detail
