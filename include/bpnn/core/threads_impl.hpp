#pragma once

#include <algorithm>
#include <atomic>
#include <bpnn/core/compiler.hpp>
#include <bpnn/core/system.hpp>
#include <bpnn/core/threads.hpp>
#include <exception>
#include <thread>
#include <utility>
#include <vector>

namespace bpnn::detail {

std::size_t thread_count(std::size_t requested) {
  return requested > 0 ? requested : usable_cores();
}

void run_jobs(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> next = 0;
  std::atomic_flag failed;
  std::exception_ptr failure;
  const auto work = [&] {
    const bool was_inside = std::exchange(inside_job, true);
    try {
      for (std::size_t i = next++; i < count; i = next++) {
        job(i);
      }
    } catch (...) {
      next = count;
      if (!failed.test_and_set()) {
        failure = std::current_exception();
      }
    }
    inside_job = was_inside;
  };
  std::vector<std::thread> helpers;
  if constexpr (has_threads) {
    try {
      for (std::size_t t = 1; t < std::min(count, threads); ++t) {
        helpers.emplace_back(work);
      }
    } catch (const std::exception&) {
      // The system has no more threads to give, and those that did start share the jobs.
    }
  }
  work();
  for (std::thread& helper : helpers) {
    helper.join();
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace bpnn::detail
