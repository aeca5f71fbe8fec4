#pragma once

#include <bpnn/core/threads.hpp>
#include <condition_variable>
#include <exception>
#include <mutex>

namespace bpnn::detail {

/// Takes items from `next()` until it gives an empty optional, and lets the threads `work` on one
/// each. `work(item)` returns a function, and those are called one at a time, in the order of the
/// items. An exception waits for its item's turn too, so the threads never change what happens.
template <class Next, class Work>
void work_in_order(std::size_t threads, Next next, Work work) {
  std::mutex taking;
  std::size_t taken = 0;
  bool has_ended = false;

  std::mutex finishing;
  std::condition_variable turn_passed;
  std::size_t turn = 0;
  std::exception_ptr failure;

  run_jobs(threads, threads, [&](std::size_t) {
    for (std::unique_lock take(taking); !has_ended; take.lock()) {
      const std::size_t own_turn = taken++;
      std::function<void()> finish;
      std::exception_ptr own_failure;
      try {
        has_ended = true;  // if `next` throws
        auto item = next();
        has_ended = !item;
        take.unlock();
        if (item) {
          finish = work(std::move(*item));
        }
      } catch (...) {
        own_failure = std::current_exception();
      }
      if (take) {
        take.unlock();
      }
      std::unique_lock lock(finishing);
      turn_passed.wait(lock, [&] { return turn == own_turn; });
      try {
        failure = failure ? failure : own_failure;
        if (finish && !failure) {
          finish();
        }
      } catch (...) {
        failure = std::current_exception();
      }
      ++turn;
      turn_passed.notify_all();
      if (failure) {
        return;
      }
    }
  });
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace bpnn::detail
