#pragma once

#include <bpnn/io/json/model_reader.hpp>
#include <bpnn/io/json/model_version1.hpp>
#include <bpnn/io/json/model_writer.hpp>

namespace bpnn {

namespace detail {

template <ActivationFunction... Own>
inline constexpr auto known_activations = std::to_array<AnyActivation>({Own{}..., Sigmoid{}, Tanh{},
                                                                        Relu{}, Silu{}, Gelu{},
                                                                        LeakyRelu{}, Linear{}});

inline Model read_model(std::string_view content, const std::string& source,
                        KnownActivations known) {
  const Json document = parse_document(content, source, "bpnn-model", model_format_version);
  const Field root(document, source);
  ModelParts parts =
      root["version"].whole() == 1 ? version1::read_parts(root, known) : read_parts(root, known);
  return root.checking([&] { return Model(std::move(parts)); });
}

}  // namespace detail

/// Writes a model, or a network as a model, in JSON. Any old file stays whole until the new one is.
/// Throws `FileError`.
inline void save(const Model& model, const std::filesystem::path& path) {
  replace_file(path, detail::model_text(model));
}

/// The same to a stream.
inline void save(const Model& model, std::ostream& out) {
  detail::write_all(out, detail::model_text(model));
}

/// Reads what `save` wrote, or throws `FileError`. Only activations of your own need naming:
/// `load_model<Softsign>(path)`.
template <class... OwnActivations>
Model load_model(const std::filesystem::path& path) {
  return detail::read_model(detail::read_all(path, max_document_bytes), detail::path_text(path),
                            detail::known_activations<OwnActivations...>);
}

/// The same from the rest of a stream.
template <class... OwnActivations>
Model load_model(std::istream& in) {
  return detail::read_model(detail::read_all(in, "stream", max_document_bytes), "stream",
                            detail::known_activations<OwnActivations...>);
}

}  // namespace bpnn
