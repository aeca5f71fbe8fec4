#pragma once

#include <bpnn/core/hide_macros.inc>

#include <bpnn/io/files.hpp>
#include <bpnn/io/json/checkpoint_content.hpp>
#include <bpnn/io/json/limits.hpp>
#include <bpnn/network/network.hpp>
#include <bpnn/optimizers/adam.hpp>
#include <bpnn/optimizers/lbfgs.hpp>
#include <bpnn/optimizers/levenberg_marquardt.hpp>
#include <bpnn/optimizers/momentum.hpp>
#include <bpnn/optimizers/muon.hpp>
#include <bpnn/optimizers/rprop.hpp>
#include <bpnn/optimizers/sgd.hpp>

namespace bpnn {

namespace detail {

/// Calls `visit(key, setting)` for each setting of a built-in optimizer or loss.
template <class Type, class Visit>
void visit_settings(Type& part, Visit visit) {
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
  } else if constexpr (std::same_as<Type, Muon>) {
    visit("learning_rate", part.learning_rate);
    visit("momentum", part.momentum);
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
std::vector<std::pair<const char*, std::string>> type_names() {
  static_assert(
      requires { Net::Optimizer::name; },
      "bpnn: checkpoints need `static constexpr std::string_view name` in the optimizer");
  std::string_view output = "probabilities";
  if constexpr (requires { Net::Loss::Output::name; }) {
    output = Net::Loss::Output::name;
  }
  using Activations = Hidden<typename Net::Activation>;
  std::string hidden;
  for (std::size_t l = 0; l < Activations::size; ++l) {
    hidden += l > 0 ? ", " : "";
    hidden += Activations::visit(l, []<class Own>() { return std::string_view(Own::name); });
  }
  return {{"activation", hidden},
          {"optimizer", std::string(Net::Optimizer::name)},
          {"loss", std::string(Net::Loss::name)},
          {"output", std::string(output)},
          {"real", sizeof(typename Net::Real) == 8 ? "double" : "float"}};
}

template <class To, class From>
Snapshot<To> converted(const Snapshot<From>& snapshot) {
  return {{snapshot.parameters.begin(), snapshot.parameters.end()},
          {snapshot.state.begin(), snapshot.state.end()},
          snapshot.age};
}

template <class To, class From>
ValidationProgress<To> converted(const ValidationProgress<From>& progress) {
  return {progress.has_best,          progress.data_hash,           progress.best_loss,
          progress.epochs_since_best, converted<To>(progress.best), converted<To>(progress.latest)};
}

/// The type and layers of `net`. The settings point into `optimizer` and `loss`.
template <class Net>
CheckpointContent content_of(const Net& net, typename Net::Optimizer& optimizer,
                             typename Net::Loss& loss) {
  const auto check_settings = [&] {
    validated(loss);
    return state_size(validated(optimizer), net.parameters().size());
  };
  CheckpointContent content{type_names<Net>(),
                            net.topology().sizes(),
                            {},
                            check_settings,
                            std::numeric_limits<typename Net::Real>::max(),
                            UpdateRule<typename Net::Optimizer, typename Net::Real>};
  const auto add = [&](const char* key, auto& value) {
    content.settings.emplace_back(key, &value);
  };
  visit_settings(optimizer, add);
  visit_settings(loss, add);
  return content;
}

BPNN_API void write_checkpoint(const CheckpointContent& content, const std::filesystem::path& path);
BPNN_API void write_checkpoint(const CheckpointContent& content, std::ostream& out);
BPNN_API void read_checkpoint(CheckpointContent& content, const std::filesystem::path& path);
BPNN_API void read_checkpoint(CheckpointContent& content, std::istream& in);

template <class Net, class File>
void save_network(const Net& net, File& file) {
  auto optimizer = net.optimizer();
  auto loss = net.loss();
  CheckpointContent content = content_of(net, optimizer, loss);
  content.seed = net.seed();
  content.dropout = net.options().dropout;
  content.rows_since_step = net.rows_since_step();
  content.present.take(net);
  for (std::size_t l = 0; l < net.topology().depth(); ++l) {
    content.frozen.push_back(net.frozen(l));
  }
  content.early_stopping = converted<double>(net.early_stopping());
  write_checkpoint(content, file);
}

template <class Net, class File>
void load_network(Net& net, File& file) {
  auto optimizer = net.optimizer();
  auto loss = net.loss();
  CheckpointContent content = content_of(net, optimizer, loss);
  read_checkpoint(content, file);
  Net loaded(net.topology(), optimizer, {content.seed, net.options().initializer, content.dropout},
             loss);
  loaded.rows_since_step() = content.rows_since_step;
  for (std::size_t l = 0; l < content.frozen.size(); ++l) {
    if (content.frozen[l]) {
      loaded.freeze(l);  // first, since freezing clears a solver's state
    }
  }
  converted<typename Net::Real>(content.present).restore(loaded);
  loaded.early_stopping() = converted<typename Net::Real>(content.early_stopping);
  net = loaded;
}

}  // namespace detail

/// Saves all that training needs to go on exactly: weights, the optimizer's settings and state, the
/// dropout, the frozen layers, the progress of early stopping, and the seed and age on which
/// shuffles and schedules depend. As safe as `save`.
template <class... Parts>
void save_checkpoint(const Network<Parts...>& net, const std::filesystem::path& path) {
  detail::save_network(net, path);
}

/// The same to a stream.
template <class... Parts>
void save_checkpoint(const Network<Parts...>& net, std::ostream& out) {
  detail::save_network(net, out);
}

/// Restores a checkpoint into a network of the same type and layers. Otherwise throws `FileError`
/// and changes nothing. An optimizer or loss of your own keeps the settings that it has in `net`.
template <class... Parts>
void load_checkpoint(Network<Parts...>& net, const std::filesystem::path& path) {
  detail::load_network(net, path);
}

/// The same from the rest of a stream.
template <class... Parts>
void load_checkpoint(Network<Parts...>& net, std::istream& in) {
  detail::load_network(net, in);
}

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/io/checkpoint_impl.hpp>
#endif

#include <bpnn/core/restore_macros.inc>
