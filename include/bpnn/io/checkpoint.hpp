#pragma once

#include <bpnn/io/json/document.hpp>
#include <bpnn/network/network.hpp>
#include <bpnn/optimizers/adam.hpp>
#include <bpnn/optimizers/lbfgs.hpp>
#include <bpnn/optimizers/levenberg_marquardt.hpp>
#include <bpnn/optimizers/momentum.hpp>
#include <bpnn/optimizers/rprop.hpp>
#include <bpnn/optimizers/sgd.hpp>

namespace bpnn {

namespace detail {

inline constexpr std::uint64_t checkpoint_version = 1;

/// Calls `visit(key, setting)` for each setting of a built-in optimizer or loss.
template <class Part, class Visit>
void visit_settings(Part& part, Visit visit) {
  using Type = std::remove_const_t<Part>;
  if constexpr (std::same_as<Type, Sgd>) {
    visit("learning_rate", part.learning_rate);
  } else if constexpr (std::same_as<Type, Momentum>) {
    visit("learning_rate", part.learning_rate);
    visit("momentum", part.momentum);
  } else if constexpr (std::same_as<Type, Adam>) {
    visit("learning_rate", part.learning_rate);
    visit("beta1", part.beta1);
    visit("beta2", part.beta2);
    visit("epsilon", part.epsilon);
    visit("weight_decay", part.weight_decay);
  } else if constexpr (std::same_as<Type, Rprop>) {
    visit("initial_step", part.initial_step);
    visit("min_step", part.min_step);
    visit("max_step", part.max_step);
  } else if constexpr (std::same_as<Type, Lbfgs>) {
    visit("memory", part.memory);
  } else if constexpr (std::same_as<Type, LevenbergMarquardt>) {
    visit("bayesian", part.bayesian);
    visit("damping", part.damping);
  } else if constexpr (std::same_as<Type, Huber>) {
    visit("delta", part.delta);
  }
}

/// The names that make up a network's type.
template <class Net>
std::vector<std::pair<const char*, std::string_view>> type_names() {
  static_assert(
      requires { Net::Optimizer::name; },
      "bpnn: checkpoints need `static constexpr std::string_view name` in the optimizer");
  std::string_view output = "probabilities";
  if constexpr (requires { Net::Loss::Output::name; }) {
    output = Net::Loss::Output::name;
  }
  return {{"activation", Net::Activation::name},
          {"optimizer", Net::Optimizer::name},
          {"loss", Net::Loss::name},
          {"output", output},
          {"real", sizeof(typename Net::Real) == 8 ? "double" : "float"}};
}

template <class Net>
std::string checkpoint_text(const Net& net) {
  Draft document{{"format", "bpnn-checkpoint"}, {"version", checkpoint_version}};
  for (const auto& [key, name] : type_names<Net>()) {
    document[key] = name;
  }
  document["layers"] = net.topology().sizes();
  const auto write = [&](const char* key, auto value) { document["settings"][key] = value; };
  visit_settings(validated(net.optimizer()), write);
  visit_settings(net.loss(), write);
  document["seed"] = net.seed();
  document["steps"] = net.age().steps;
  document["epochs"] = net.age().epochs;
  document["parameters"] = finite_array("parameters", net.parameters());
  document["state"] = finite_array("optimizer state", net.optimizer_state());
  return document_text(document);
}

template <class Real>
void read_values(const Field& field, std::span<Real> values) {
  std::ranges::transform(field.numbers(values.size()), values.begin(), [&](double value) {
    if (std::abs(value) > std::numeric_limits<Real>::max()) {
      field.reject("expected numbers that fit a float, got ", value);
    }
    return static_cast<Real>(value);
  });
}

template <class Net>
void read_checkpoint(Net& net, std::string_view content, const std::string& source) {
  const Json document = parse_document(content, source, "bpnn-checkpoint", checkpoint_version);
  const Field root(document, source);
  for (const auto& [key, name] : type_names<Net>()) {
    if (const std::string found = root[key].string(); found != name) {
      root[key].reject("the checkpoint has ", found.substr(0, 60), ", but the network has ", name);
    }
  }
  if (root["layers"].topology().sizes() != net.topology().sizes()) {
    root["layers"].reject("the checkpoint has ", document["layers"].dump(),
                          ", but the network has ", Json(net.topology().sizes()).dump());
  }
  auto optimizer = net.optimizer();
  auto loss = net.loss();
  const auto read = [&]<class Value>(const char* key, Value& value) {
    if constexpr (std::same_as<Value, bool>) {
      value = root["settings"][key].flag();
    } else if constexpr (std::integral<Value>) {
      value = root["settings"][key].whole();
    } else {
      value = root["settings"][key].number();
    }
  };
  visit_settings(optimizer, read);
  visit_settings(loss, read);
  Net loaded = root.checking([&] {
    const std::size_t state = state_size(validated(optimizer), net.parameters().size());
    root["state"].size(state, state);
    return Net(net.topology(), optimizer, {root["seed"].whole(), net.initializer()}, loss);
  });
  loaded.age() = {root["steps"].whole(), root["epochs"].whole()};
  read_values(root["parameters"], loaded.parameters());
  read_values(root["state"], loaded.optimizer_state());
  net = loaded;
}

}  // namespace detail

/// Saves all that training needs to go on exactly: weights, the optimizer's settings and state, and
/// the seed and age on which shuffles and schedules depend. As safe as `save`.
template <class... Parts>
void save_checkpoint(const Network<Parts...>& net, const std::filesystem::path& path) {
  replace_file(path, detail::checkpoint_text(net));
}

/// The same to a stream.
template <class... Parts>
void save_checkpoint(const Network<Parts...>& net, std::ostream& out) {
  detail::write_all(out, detail::checkpoint_text(net));
}

/// Restores a checkpoint into a network of the same type and layers. Otherwise throws `FileError`
/// and changes nothing. An optimizer or loss of your own keeps the settings that it has in `net`.
template <class... Parts>
void load_checkpoint(Network<Parts...>& net, const std::filesystem::path& path) {
  detail::read_checkpoint(net, detail::read_all(path, max_document_bytes), path.string());
}

/// The same from the rest of a stream.
template <class... Parts>
void load_checkpoint(Network<Parts...>& net, std::istream& in) {
  detail::read_checkpoint(net, detail::read_all(in, "stream", max_document_bytes), "stream");
}

}  // namespace bpnn
