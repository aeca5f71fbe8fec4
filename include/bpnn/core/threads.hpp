#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <future>
#include <thread>
#include <vector>

namespace bpnn::detail {

/// Zero asks for every core.
inline std::size_t thread_count(std::size_t requested) {
  return requested > 0 ? requested : std::max(1U, std::thread::hardware_concurrency());
}

/// Runs `job(0)` to `job(count - 1)`. An exception cancels the jobs not yet begun, and is rethrown.
inline void run_jobs(std::size_t count, std::size_t threads,
                     const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    try {
      for (std::size_t i = next++; i < count; i = next++) {
        job(i);
      }
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t t = 1; t < std::min(count, threads); ++t) {
    helpers.push_back(std::async(std::launch::async, work));
  }
  work();
  for (auto& helper : helpers) {
    helper.get();
  }
}

}  // namespace bpnn::detail
