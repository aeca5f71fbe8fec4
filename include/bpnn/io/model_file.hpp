#pragma once

#include <bpnn/core/hide_macros.inc>

#include <bpnn/dynamics/model.hpp>
#include <bpnn/io/files.hpp>
#include <bpnn/io/json/limits.hpp>
#include <bpnn/model/model.hpp>

namespace bpnn {

namespace detail {

template <ActivationFunction... Own>
inline constexpr auto known_activations = std::to_array<AnyActivation>({Own{}..., Sigmoid{}, Tanh{},
                                                                        Relu{}, Silu{}, Gelu{},
                                                                        LeakyRelu{}, Linear{}});

BPNN_API Model read_model(const std::filesystem::path& path, std::span<const AnyActivation> known);
BPNN_API Model read_model(std::istream& in, std::span<const AnyActivation> known);

}  // namespace detail

/// Writes a model, or a network as a model, in JSON. Any old file stays whole until the new one is.
/// Throws `FileError`.
BPNN_API void save(const Model& model, const std::filesystem::path& path);

/// The same to a stream.
BPNN_API void save(const Model& model, std::ostream& out);

/// Reads what `save` wrote, or throws `FileError`. Only activations of your own need naming:
/// `load_model<Softsign>(path)`.
template <class... OwnActivations>
Model load_model(const std::filesystem::path& path) {
  return detail::read_model(path, detail::known_activations<OwnActivations...>);
}

/// The same from the rest of a stream.
template <class... OwnActivations>
Model load_model(std::istream& in) {
  return detail::read_model(in, detail::known_activations<OwnActivations...>);
}

/// Writes a dynamic model in JSON, as safely.
BPNN_API void save(const DynamicModel& model, const std::filesystem::path& path);

/// The same to a stream.
BPNN_API void save(const DynamicModel& model, std::ostream& out);

/// Reads a dynamic model that `save` wrote, or throws `FileError`.
BPNN_API DynamicModel load_dynamics(const std::filesystem::path& path);

/// The same from the rest of a stream.
BPNN_API DynamicModel load_dynamics(std::istream& in);

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/io/model_file_impl.hpp>
#endif

#include <bpnn/core/restore_macros.inc>
