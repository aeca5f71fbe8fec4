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

/// Version 2 added "frozen" and "early_stopping".
inline constexpr std::uint64_t checkpoint_version = 2;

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

template <class Real>
void write_snapshot(const Snapshot<Real>& snapshot, Draft& object) {
  object["steps"] = snapshot.age.steps;
  object["epochs"] = snapshot.age.epochs;
  object["parameters"] = finite_array<Real>("parameters", snapshot.parameters);
  object["state"] = finite_array<Real>("optimizer state", snapshot.state);
}

template <class Real>
Draft early_stopping_object(const ValidationProgress<Real>& stopping) {
  Draft object{{"data_hash", stopping.data_hash},
               {"best_loss", stopping.best_loss},
               {"epochs_since_best", stopping.epochs_since_best}};
  write_snapshot(stopping.best, object["best"]);
  write_snapshot(stopping.latest, object["latest"]);
  return object;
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
  Snapshot<typename Net::Real> present;
  present.take(net);
  write_snapshot(present, document);
  for (std::size_t l = 0; l < net.topology().depth(); ++l) {
    document["frozen"].push_back(net.frozen(l));
  }
  if (net.early_stopping().has_best && std::isfinite(net.early_stopping().best_loss)) {
    document["early_stopping"] = early_stopping_object(net.early_stopping());
  }
  return document_text(document);
}

template <class Real>
std::vector<Real> read_values(const Field& field, std::size_t count) {
  std::vector<Real> values;
  for (const double value : field.numbers(count)) {
    if (std::abs(value) > std::numeric_limits<Real>::max()) {
      field.reject("expected numbers that fit a float, got ", value);
    }
    values.push_back(static_cast<Real>(value));
  }
  return values;
}

/// Its arrays must be as long as those of `net`.
template <class Net, class Real = typename Net::Real>
Snapshot<Real> read_snapshot(const Field& object, const Net& net) {
  return {read_values<Real>(object["parameters"], net.parameters().size()),
          read_values<Real>(object["state"], net.optimizer_state().size()),
          {object["steps"].whole(), object["epochs"].whole()}};
}

template <class Net>
ValidationProgress<typename Net::Real> read_early_stopping(const Field& object, const Net& net) {
  return {.has_best = true,
          .data_hash = object["data_hash"].whole(),
          .best_loss = object["best_loss"].number(),
          .epochs_since_best = object["epochs_since_best"].whole(),
          .best = read_snapshot(object["best"], net),
          .latest = read_snapshot(object["latest"], net)};
}

template <class Net>
void read_frozen(const Field& flags, Net& net) {
  const std::size_t depth = net.topology().depth();
  for (std::size_t l = 0; l < flags.size(depth, depth); ++l) {
    if (flags.at(l).flag()) {
      net.freeze(l);
    }
  }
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
      value = static_cast<Value>(root["settings"][key].count(std::numeric_limits<Value>::max()));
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
  if (root.has("frozen")) {
    read_frozen(root["frozen"], loaded);  // first, since freezing clears a solver's state
  }
  read_snapshot(root, loaded).restore(loaded);
  if (root.has("early_stopping")) {
    loaded.early_stopping() = read_early_stopping(root["early_stopping"], loaded);
  }
  net = loaded;
}

}  // namespace detail

/// Saves all that training needs to go on exactly: weights, the optimizer's settings and state, the
/// frozen layers, the progress of early stopping, and the seed and age on which shuffles and
/// schedules depend. As safe as `save`.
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
  detail::read_checkpoint(net, detail::read_all(path, max_document_bytes), detail::path_text(path));
}

/// The same from the rest of a stream.
template <class... Parts>
void load_checkpoint(Network<Parts...>& net, std::istream& in) {
  detail::read_checkpoint(net, detail::read_all(in, "stream", max_document_bytes), "stream");
}

}  // namespace bpnn
