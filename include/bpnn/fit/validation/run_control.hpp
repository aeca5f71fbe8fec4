#pragma once

#include <algorithm>
#include <bpnn/fit/options.hpp>
#include <chrono>
#include <limits>
#include <memory>
#include <mutex>

namespace bpnn::detail {

/// Carries the deadline, the progress and the request to stop into every loop of a fit. Each piece
/// of work gets a `part` of its caller's control. Threads may share one.
class RunControl {
 public:
  /// For a whole fit.
  RunControl() : RunControl(FitOptions{}) {}
  explicit RunControl(const FitOptions& options)
      : run_(std::make_shared<Run>()), work_(std::make_shared<Work>()) {
    if (options.time_budget > 0) {
      ends_ = options.time_budget;
    }
    run_->progress = options.progress;
    run_->should_stop = options.should_stop;
    run_->ends = ends_;
  }

  /// For a `share` of this one's work, which may take the `time_share` of the time that is left.
  RunControl part(double share, double time_share = 1) const {
    RunControl part = *this;
    part.work_ = std::make_shared<Work>(Work{work_, share});
    part.began_ = now();
    part.ends_ = is_limited() ? part.began_ + time_share * (ends_ - part.began_) : never;
    return part;
  }

  /// The same work with all the time that the fit has left, for a step that cannot be shortened.
  RunControl unhurried() const {
    RunControl whole = *this;
    whole.ends_ = run_->ends;
    return whole;
  }

  /// Reports that this share of the work is `done`, and returns whether there is time for more.
  /// Throws `Stopped` if the user asks.
  bool proceed(double done = 0) const {
    const double time = now();
    const std::scoped_lock lock(run_->mutex);
    const double of_all = work_->reach(done);
    if (time >= run_->next_report && !run_->stopped) {
      run_->next_report = time + report_period;
      run_->stopped = run_->should_stop && run_->should_stop();
      run_->report(std::min(of_all, nearly_all));
    }
    if (run_->stopped) {
      throw Stopped();
    }
    run_->cut_short = run_->cut_short || (time >= ends_ && done < 1);
    return time < ends_;
  }

  /// Whether work of this many seconds would end in time. If not, the fit counts as cut short.
  bool affords(double seconds) const {
    const std::scoped_lock lock(run_->mutex);
    const bool fits = now() + seconds < ends_;
    run_->cut_short = run_->cut_short || !fits;
    return fits;
  }

  void finish() const { run_->report(1); }

  /// Seconds since the fit began.
  double now() const { return std::chrono::duration<double>(Clock::now() - run_->began).count(); }
  bool is_limited() const { return ends_ < never; }
  /// The share of its time that has passed, which is 0 without a limit.
  double time_spent() const { return ends_ > began_ ? (now() - began_) / (ends_ - began_) : 1; }
  /// Whether any work of the whole fit has ended early for lack of time.
  bool was_cut_short() const {
    const std::scoped_lock lock(run_->mutex);
    return run_->cut_short;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr double never = std::numeric_limits<double>::infinity();
  static constexpr double report_period = 0.1;  // seconds
  static constexpr double nearly_all = 0.999;   // since only `finish` reports 1

  struct Run {
    std::function<void(double)> progress;
    std::function<bool()> should_stop;
    Clock::time_point began = Clock::now();
    double ends = never;
    std::mutex mutex;
    double next_report = 0;
    bool stopped = false;
    bool cut_short = false;

    void report(double done) const {
      if (progress) {
        progress(done);
      }
    }
  };

  struct Work {
    std::shared_ptr<Work> parent;
    double share = 1;  // of the parent's work
    double done = 0;

    /// Returns the share of the whole fit that is done.
    double reach(double reached) {
      const double gain = std::clamp(reached, done, 1.0) - done;
      done = std::min(1.0, done + gain);
      return parent ? parent->reach(parent->done + gain * share) : done;
    }
  };

  std::shared_ptr<Run> run_;
  std::shared_ptr<Work> work_;
  double began_ = 0;  // in seconds since the fit began
  double ends_ = never;
};

}  // namespace bpnn::detail
