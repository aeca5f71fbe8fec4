#pragma once

#include <algorithm>
#include <chrono>

namespace bpnn::detail {

/// Measures time against an allowance in seconds, which is 0 for no limit.
class Stopwatch {
 public:
  explicit Stopwatch(double allowance = 0) : allowance_(allowance) {}

  double seconds() const { return std::chrono::duration<double>(Clock::now() - began_).count(); }
  bool is_limited() const { return allowance_ > 0; }
  double share_spent() const { return is_limited() ? seconds() / allowance_ : 0; }
  /// As an allowance: 0 for no limit, and otherwise above zero even when it is spent.
  double seconds_left() const { return is_limited() ? std::max(allowance_ - seconds(), 1e-9) : 0; }

 private:
  using Clock = std::chrono::steady_clock;
  double allowance_;
  Clock::time_point began_ = Clock::now();
};

}  // namespace bpnn::detail
