#pragma once

#include <bpnn/core/xtensor.hpp>
#include <bpnn/optimizers/update_rule.hpp>
#include <functional>
#include <optional>
#include <vector>

namespace bpnn {

/// Which loss is held against the goal.
enum class GoalRule {
  measured,  ///< That of the weights after the epoch. Costs one more pass over the rows.
  running,   ///< The loss summed while the weights change. The final weights may do worse.
};

/// What `on_epoch` is told.
struct Epoch {
  std::size_t number = 0;                   ///< From 1, in this call.
  double loss = 0;                          ///< As in `Report::history`. Not finite on divergence.
  std::optional<double> validation_loss{};  ///< If there is a validation set.
  std::size_t start = 0;                    ///< Which start of `train_restarts`, from 0.
  double fraction = 0;                      ///< Of all the work, if nothing stops early.
  bool last = false;                        ///< No call follows this one.
};

/// Called after each epoch. Returns false to stop.
using EpochCallback = std::function<bool(const Epoch&)>;

/// A factor on the learning rate, given the epochs that the network has had in all calls so far.
using Schedule = std::function<double(std::uint64_t)>;

/// Rows that are not trained on. Training keeps the weights that did best on them.
struct Validation {
  Array<double> inputs{};     ///< Shaped like the training inputs.
  Array<double> targets{};    ///< Shaped like the training targets.
  std::size_t patience = 20;  ///< Stops after this many epochs without a new best.
};

/// Settings of `train`. Name them in this order.
struct TrainOptions {
  std::size_t max_epochs = 1000;  ///< Passes over the rows; for a solver, iterations.
  /// Rows in each step: 1 for online training, up to `full_batch`. By default 1, but 32 for `Adam`,
  /// 128 for `Muon`, and all for `Rprop` and the solvers, which allow nothing else.
  std::optional<std::size_t> batch_size{};
  bool shuffle = true;  ///< A new order in each epoch. Without it, sorted rows fit badly.
  double goal = 0;      ///< Stops once the mean loss is below this.
  GoalRule goal_rule = GoalRule::measured;  ///< Which loss must be below the goal.
  EpochCallback on_epoch{};                 ///< `Progress()` shows a bar.
  Schedule schedule{};                      ///< Such as `cosine_decay(epochs)`. Not for solvers.
  double weight_decay = 0;  ///< An L2 penalty: adds this times |parameters|² / 2 to the loss.
  std::vector<double> sample_weights{};  ///< One for each row. Only ratios count; 0 drops the row.
  Validation validation{};               ///< For early stopping.
  /// The most threads that share a batch. 0 allows every core. Small jobs take fewer, and the
  /// weights do not depend on the number. `train_restarts` has a setting of its own.
  std::size_t threads = 0;
  /// Scales each batch's gradient down to this norm, as `clip_gradient` does. Not for solvers.
  std::optional<double> max_gradient_norm{};
};

}  // namespace bpnn
