#pragma once

#include <bpnn/training/report.hpp>
#include <bpnn/training/setup.hpp>

namespace bpnn::detail {

/// What happens between one network's epochs: the history, the reasons to stop, and the weights to
/// fall back on.
template <class Net>
class TrainingRun {
 public:
  TrainingRun(Net& net, const TrainingSetup<Net>& setup, const EpochCallback& on_epoch,
              std::size_t start = 0)
      : net_(net),
        setup_(setup),
        on_epoch_(on_epoch),
        start_(start),
        workspace_(net, setup.team()),
        stopping_(net.early_stopping()),
        active_(setup.options().max_epochs > 0) {
    // Enough that epochs allocate nothing, yet harmless when the limit means "no limit".
    const std::size_t room = std::min(setup.options().max_epochs, std::size_t{1} << 20U);
    report_.history.reserve(room);
    if (setup.validation() != nullptr) {
      report_.validation_history.reserve(room);
    }
    if (active_) {
      resume_early_stopping();
    }
    recent_[0].take(net);
    recent_[1] = recent_[0];
    report_.seed = net.seed();
  }

  bool active() const { return active_; }

  void end_epoch(const Iteration& outcome) {
    ++net_.age().epochs;
    Epoch epoch{.number = report_.epochs + 1, .loss = outcome.loss, .start = start_};
    if (std::isfinite(outcome.loss) && all_finite(std::as_const(net_).parameters())) {
      record(epoch);
      judge(outcome);
    } else {
      epoch.loss = std::numeric_limits<double>::infinity();
      fall_back();
    }
    if (on_epoch_) {
      epoch.fraction =
          static_cast<double>(epoch.number) / static_cast<double>(setup_.options().max_epochs);
      epoch.last = !active_;
      if (!on_epoch_(epoch) && active_) {
        stop(Stop::callback);
      }
    }
  }

  Report finish() {
    if (stopping_.has_best && setup_.options().max_epochs > 0) {
      return_best_weights();
    }
    report_.loss = measure(setup_.rows());
    if (!std::isfinite(report_.loss) && report_.stop != Stop::diverged) {
      fall_back();
      report_.loss = measure(setup_.rows());
    }
    report_.history.shrink_to_fit();
    report_.validation_history.shrink_to_fit();
    return std::move(report_);
  }

 private:
  double measure(const Rows<typename Net::Real>& rows) {
    return workspace_.evaluate(net_.parameters().data(), rows, nullptr);
  }

  void record(Epoch& epoch) {
    report_.history.push_back(epoch.loss);
    report_.epochs = epoch.number;
    recent_[report_.epochs % 2].take(net_);
    if (setup_.validation() == nullptr) {
      return;
    }
    const double loss = measure(*setup_.validation());
    epoch.validation_loss = loss;
    report_.validation_history.push_back(loss);
    stopping_.latest.take(net_);
    ++stopping_.epochs_since_best;
    if (!stopping_.has_best || loss < stopping_.best_loss) {
      stopping_.has_best = true;
      stopping_.best_loss = loss;
      stopping_.epochs_since_best = 0;
      stopping_.best = stopping_.latest;
      report_.best_epoch = report_.epochs;
    }
  }

  /// Continues an earlier call's early stopping, if the rows are the same and the network is as
  /// that call left it. A call that had run out of patience continues from its best weights.
  void resume_early_stopping() {
    stopping_.has_best = stopping_.has_best && setup_.validation() != nullptr &&
                         stopping_.data_hash == setup_.data_hash() &&
                         (stopping_.best.matches(net_) || stopping_.latest.matches(net_));
    stopping_.data_hash = setup_.data_hash();
    if (stopping_.has_best) {
      if (is_out_of_patience()) {
        forget_epochs_since_best();
      }
      stopping_.latest.restore(net_);
    } else if (setup_.validation() != nullptr) {
      stopping_.latest.take(net_);  // now, so that epochs allocate nothing
      stopping_.best = stopping_.latest;
    }
  }

  bool is_out_of_patience() const {
    return stopping_.has_best &&
           stopping_.epochs_since_best >= setup_.options().validation.patience;
  }

  void forget_epochs_since_best() {
    stopping_.latest = stopping_.best;
    stopping_.epochs_since_best = 0;
  }

  void return_best_weights() {
    // Weights that met the goal are returned as they are, or the report would not be true.
    if (report_.stop == Stop::goal) {
      report_.best_epoch = report_.epochs;
      report_.validation_loss = report_.validation_history.back();
      return;
    }
    stopping_.best.restore(net_);
    report_.validation_loss = stopping_.best_loss;
    if (report_.stop == Stop::diverged) {
      forget_epochs_since_best();
    }
  }

  void judge(const Iteration& outcome) {
    const TrainOptions& options = setup_.options();
    const bool running = options.goal_rule == GoalRule::running;
    if (options.goal > 0 && (running ? outcome.loss : measure(setup_.rows())) < options.goal) {
      stop(Stop::goal);
    } else if (outcome.converged) {
      stop(Stop::converged);
    } else if (is_out_of_patience()) {
      stop(Stop::patience);
    } else if (report_.epochs == options.max_epochs) {
      stop(Stop::epoch_limit);
    }
  }

  // The last finite weights may be so large that their loss is not: then take those before.
  void fall_back() {
    recent_[report_.epochs % 2].restore(net_);
    if (!std::isfinite(measure(setup_.rows()))) {
      recent_[(report_.epochs + 1) % 2].restore(net_);
    }
    stop(Stop::diverged);
  }

  void stop(Stop reason) {
    report_.stop = reason;
    active_ = false;
  }

  Net& net_;
  const TrainingSetup<Net>& setup_;
  const EpochCallback& on_epoch_;
  std::size_t start_;
  SharedWorkspace<Net> workspace_;
  ValidationProgress<typename Net::Real>& stopping_;
  std::array<Snapshot<typename Net::Real>, 2> recent_;
  Report report_;
  bool active_;
};

}  // namespace bpnn::detail
