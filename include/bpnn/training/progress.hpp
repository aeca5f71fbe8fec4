#pragma once

#include <bpnn/core/linkage.hpp>
#include <bpnn/training/options.hpp>
#include <chrono>
#include <iostream>
#include <string>

namespace bpnn {

/// A ready `on_epoch` callback: a bar with the time spent and left, or for a log a plain line every
/// few seconds.
class Progress {
 public:
  /// Draws the bar on standard error if that is a terminal, and otherwise writes nothing.
  BPNN_API Progress();
  /// Writes plain lines, or the bar if `terminal` is set. `out` must outlive the training.
  explicit Progress(std::ostream& out, bool terminal = false) : out_(&out), terminal_(terminal) {}

  /// Never stops the training.
  BPNN_API bool operator()(const Epoch& epoch);

  /// The same display for `FitOptions::progress`.
  BPNN_API void operator()(double fraction);

 private:
  using Clock = std::chrono::steady_clock;

  BPNN_API void update(double fraction, bool last, const std::function<std::string()>& status);

  BPNN_API void show(std::string line, double fraction, bool last, double seconds) const;

  std::ostream* out_;  // or null
  bool terminal_;
  bool begun_ = false;
  double first_fraction_ = 0;
  Clock::time_point began_;
  Clock::time_point shown_;
};

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/training/progress_impl.hpp>
#endif
