#pragma once

#include <bpnn/network/network.hpp>
#include <bpnn/training/checked_rows.hpp>
#include <bpnn/training/options.hpp>
#include <bpnn/training/shared_workspace.hpp>
#include <optional>

namespace bpnn::detail {

template <class Optimizer, class Real>
constexpr std::size_t default_batch_size() {
  if constexpr (requires { Optimizer::default_batch_size; }) {
    return Optimizer::default_batch_size;
  } else {
    return UpdateRule<Optimizer, Real> ? 1 : full_batch;
  }
}

template <class Net>
void require_trainable(const Net& net) {
  if (net.frozen_layers().layers().count() == net.topology().depth()) {
    reject("net: every layer is frozen, so there is nothing to train; call unfreeze(layer)");
  }
}

/// The data and options of one call to `train`, all checked before any weight changes.
template <class Net>
class TrainingSetup {
 public:
  using Real = typename Net::Real;
  using Optimizer = typename Net::Optimizer;

  TrainingSetup(const Net& net, const Samples<Real>& x, const Samples<Real>& y,
                const TrainOptions& options)
      : options_(options),
        training_(net.topology().inputs(), net.topology().outputs(), x, y, "X", "Y") {
    validated(net.optimizer());
    require_trainable(net);
    require_non_negative("goal", options.goal);
    require_non_negative("weight_decay", options.weight_decay);
    check_targets_of("Y", training_, net);
    if (!options.sample_weights.empty()) {
      training_.weigh(options.sample_weights);
    }
    choose_batch_size();
    if (options.schedule && !UpdateRule<Optimizer, Real>) {
      reject("schedule: expected none, since a solver has no learning rate");
    }
    if (options.max_gradient_norm) {
      require_positive("max_gradient_norm", *options.max_gradient_norm);
      if (!UpdateRule<Optimizer, Real>) {
        reject("max_gradient_norm: expected none, since a solver needs the true gradient");
      }
    }
    const Validation& held = options.validation;
    if (held.inputs.dimension() > 0 || held.targets.dimension() > 0) {
      require_positive("validation.patience", static_cast<double>(held.patience));
      validation_.emplace(net.topology().inputs(), net.topology().outputs(), held.inputs,
                          held.targets, "validation.inputs", "validation.targets");
      check_targets_of("validation.targets", *validation_, net);
      data_hash_ = validation_->hash(training_.hash(0));
    }
  }

  /// Lets other threads help, unless the whole call is too short to repay starting them.
  void allow_threads(const Net& net) {
    const double work = static_cast<double>(options_.max_epochs) *
                        static_cast<double>(rows().count) *
                        static_cast<double>(row_work(net.topology().layout()));
    if (work > 32.0 * least_job_work && thread_count(options_.threads) > 1) {
      team_ = make_team(thread_count(options_.threads));
    }
  }

  /// Null if the caller's thread works alone.
  Team* team() const { return team_.get(); }
  const TrainOptions& options() const { return options_; }
  const Rows<Real>& rows() const { return training_.rows(); }
  const Rows<Real>* validation() const { return validation_ ? &validation_->rows() : nullptr; }
  std::size_t batch_size() const { return batch_size_; }
  /// Tells whether another call had the same training and validation rows.
  std::uint64_t data_hash() const { return data_hash_; }

  /// One sample a step, with nothing added to its gradient or held back from it: the fused loops
  /// can run it.
  bool is_plain_online(const Net& net) const {
    return batch_size_ == 1 && options_.weight_decay == 0 && rows().weights == nullptr &&
           !net.frozen_layers().any() && !options_.max_gradient_norm && net.options().dropout == 0;
  }

  double rate_factor(const Net& net) const {
    const double factor = options_.schedule ? options_.schedule(net.age().epochs) : 1;
    require_non_negative("schedule", factor);
    return factor;
  }

  /// Each epoch's order follows from the seed and the age alone, so there is no state to save.
  static void shuffle(const Net& net, std::span<std::size_t> order) {
    Random(net.seed(), net.age().epochs + 1).permutation(order);
  }

 private:
  static void check_targets_of(const char* name, const CheckedRows<Real>& data, const Net& net) {
    check_target_values<typename Net::Loss>(name, data.rows().targets, data.rows().count,
                                            net.topology().outputs());
  }

  void choose_batch_size() {
    constexpr std::size_t usual = default_batch_size<Optimizer, Real>();
    batch_size_ = std::min(options_.batch_size.value_or(usual), rows().count);
    if (batch_size_ == 0) {
      reject("batch_size: expected 1 or more, or bpnn::full_batch, got 0");
    }
    if (usual == full_batch && batch_size_ < rows().count) {
      reject("batch_size: expected bpnn::full_batch for this optimizer, got ", batch_size_,
             "; for mini-batches use bpnn::Adam");
    }
  }

  const TrainOptions& options_;
  CheckedRows<Real> training_;
  std::optional<CheckedRows<Real>> validation_;
  std::size_t batch_size_ = 0;
  std::uint64_t data_hash_ = 0;
  std::unique_ptr<Team> team_;
};

}  // namespace bpnn::detail
