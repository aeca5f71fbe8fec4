#pragma once

#include <bpnn/io/json/dynamics_format.hpp>
#include <bpnn/io/json/model_reader.hpp>
#include <bpnn/io/json/model_version1.hpp>
#include <bpnn/io/json/model_writer.hpp>
#include <bpnn/io/model_file.hpp>
#include <bpnn/io/streams.hpp>

namespace bpnn {

namespace detail {

inline Model parse_model(std::string_view content, const std::string& source,
                         KnownActivations known) {
  const Json document = parse_document(content, source, "bpnn-model", model_format_version);
  const Field root(document, source);
  ModelParts parts =
      root["version"].whole() == 1 ? version1::read_parts(root, known) : read_parts(root, known);
  return root.checking([&] { return Model(std::move(parts)); });
}

Model read_model(const std::filesystem::path& path, KnownActivations known) {
  return parse_model(read_all(path, max_document_bytes), path_text(path), known);
}

Model read_model(std::istream& in, KnownActivations known) {
  return parse_model(read_all(in, "stream", max_document_bytes), "stream", known);
}

}  // namespace detail

void save(const Model& model, const std::filesystem::path& path) {
  replace_file(path, detail::model_text(model));
}

void save(const Model& model, std::ostream& out) {
  detail::write_all(out, detail::model_text(model));
}

void save(const DynamicModel& model, const std::filesystem::path& path) {
  replace_file(path, detail::dynamics_text(model.parts()));
}

void save(const DynamicModel& model, std::ostream& out) {
  detail::write_all(out, detail::dynamics_text(model.parts()));
}

DynamicModel load_dynamics(const std::filesystem::path& path) {
  return detail::parse_dynamics(detail::read_all(path, max_document_bytes),
                                detail::path_text(path));
}

DynamicModel load_dynamics(std::istream& in) {
  return detail::parse_dynamics(detail::read_all(in, "stream", max_document_bytes), "stream");
}

}  // namespace bpnn
