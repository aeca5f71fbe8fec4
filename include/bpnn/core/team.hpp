#pragma once

#include <algorithm>
#include <bpnn/core/padding.hpp>

namespace bpnn::detail {

/// Threads that stay at hand, so that jobs of some microseconds are worth sharing. `make_team` in
/// threads.hpp gives one. Code that is merely lent a team then compiles nothing of threads.
class Team {
 public:
  explicit Team(std::size_t size) : size_(size) {}
  virtual ~Team() = default;

  /// The threads, counting the caller's.
  std::size_t size() const { return size_; }

  /// Runs `job(0)` to `job(count - 1)`, and allocates nothing. An exception cancels the jobs not
  /// yet begun, and is rethrown.
  template <class Job>
  void run(std::size_t count, const Job& job) {
    run_erased(count, &job,
               [](const void* erased, std::size_t i) { (*static_cast<const Job*>(erased))(i); });
  }

  /// Calls `job(first, count)` on parts of `total` items, one for each thread unless they would
  /// have fewer than `least` items. Each part begins at a multiple of `max_lanes`.
  template <class Job>
  void split(std::size_t total, std::size_t least, const Job& job) {
    const std::size_t parts = std::clamp<std::size_t>(total / std::max(least, max_lanes), 1, size_);
    const std::size_t each = round_up((total + parts - 1) / parts, max_lanes);
    run((total + each - 1) / each,
        [&](std::size_t part) { job(part * each, std::min(each, total - part * each)); });
  }

 protected:
  using Call = void (*)(const void* job, std::size_t i);

 private:
  virtual void run_erased(std::size_t count, const void* job, Call call) = 0;

  std::size_t size_;
};

}  // namespace bpnn::detail
