#pragma once

#include <bpnn/training/report.hpp>
#include <bpnn/training/task.hpp>

namespace bpnn::detail {

/// All that training changes in a network.
template <class Net>
class Snapshot {
 public:
  explicit Snapshot(const Net& net)
      : values_(net.parameters().size() + net.optimizer_state().size()) {
    take(net);
  }

  void take(const Net& net) {
    std::ranges::copy(net.optimizer_state(),
                      std::ranges::copy(net.parameters(), values_.begin()).out);
    age_ = net.age();
  }

  void restore(Net& net) const {
    const std::size_t count = net.parameters().size();
    std::copy_n(values_.data(), count, net.parameters().data());
    std::copy(values_.data() + count, values_.data() + values_.size(),
              net.optimizer_state().data());
    net.age() = age_;
  }

 private:
  std::vector<typename Net::Real> values_;
  Age age_;
};

/// What happens between one network's epochs: the history, the reasons to stop, and the weights to
/// fall back on.
template <class Net>
class Run {
 public:
  Run(Net& net, const Task<Net>& task, const EpochCallback& on_epoch, std::size_t start = 0)
      : net_(net),
        task_(task),
        on_epoch_(on_epoch),
        start_(start),
        workspace_(net.topology(), net.loss()),
        recent_{Snapshot(net), Snapshot(net)},
        active_(task.options().max_epochs > 0) {
    // Enough that epochs allocate nothing, yet harmless when the limit means "no limit".
    const std::size_t room = std::min(task.options().max_epochs, std::size_t{1} << 20U);
    report_.history.reserve(room);
    if (task.validation() != nullptr) {
      report_.validation_history.reserve(room);
      best_.emplace(net);
    }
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
          static_cast<double>(epoch.number) / static_cast<double>(task_.options().max_epochs);
      epoch.last = !active_;
      if (!on_epoch_(epoch) && active_) {
        stop(Stop::callback);
      }
    }
  }

  Report finish() {
    // Weights that met the goal are returned as they are, or the report would not be true.
    if (best_ && report_.epochs > 0 && report_.stop != Stop::goal) {
      best_->restore(net_);
    } else if (best_ && report_.epochs > 0) {
      report_.best_epoch = report_.epochs;
      report_.validation_loss = report_.validation_history.back();
    }
    report_.loss = measure(task_.rows());
    if (!std::isfinite(report_.loss) && report_.stop != Stop::diverged) {
      fall_back();
      report_.loss = measure(task_.rows());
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
    if (best_) {
      const double loss = measure(*task_.validation());
      epoch.validation_loss = loss;
      report_.validation_history.push_back(loss);
      if (report_.best_epoch == 0 || loss < report_.validation_loss) {
        report_.best_epoch = report_.epochs;
        report_.validation_loss = loss;
        best_->take(net_);
      }
    }
  }

  void judge(const Iteration& outcome) {
    const TrainOptions& options = task_.options();
    const bool running = options.goal_rule == GoalRule::running;
    if (options.goal > 0 && (running ? outcome.loss : measure(task_.rows())) < options.goal) {
      stop(Stop::goal);
    } else if (outcome.converged) {
      stop(Stop::converged);
    } else if (best_ && report_.epochs - report_.best_epoch >= options.validation.patience) {
      stop(Stop::patience);
    } else if (report_.epochs == options.max_epochs) {
      stop(Stop::epoch_limit);
    }
  }

  // The last finite weights may be so large that their loss is not: then take those before.
  void fall_back() {
    recent_[report_.epochs % 2].restore(net_);
    if (!std::isfinite(measure(task_.rows()))) {
      recent_[(report_.epochs + 1) % 2].restore(net_);
    }
    stop(Stop::diverged);
  }

  void stop(Stop reason) {
    report_.stop = reason;
    active_ = false;
  }

  Net& net_;
  const Task<Net>& task_;
  const EpochCallback& on_epoch_;
  std::size_t start_;
  WorkspaceFor<Net> workspace_;
  std::array<Snapshot<Net>, 2> recent_;
  std::optional<Snapshot<Net>> best_;
  Report report_;
  bool active_;
};

}  // namespace bpnn::detail
