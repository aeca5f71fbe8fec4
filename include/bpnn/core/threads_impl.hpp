#pragma once

#include <atomic>
#include <bpnn/core/system.hpp>
#include <bpnn/core/threads.hpp>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace bpnn::detail {

/// Whichever thread is free takes the next job, so one that the system has paused holds up no job
/// that it has not begun.
class ThreadTeam final : public Team {
 public:
  using Team::Team;

  ~ThreadTeam() override {
    dismissed_ = true;
    wake();
    for (std::thread& helper : helpers_) {
      helper.join();
    }
  }

 private:
  // Not inlined, or the compiler would guess it for any `Team`, and compile it where none is made.
  BPNN_NOINLINE void run_erased(std::size_t count, const void* job, Call call) override {
    if (count == 1) {
      call(job, 0);
      return;
    }
    job_ = job;
    call_ = call;
    count_ = count;
    unfinished_ = count;
    waiting_ = count;
    recruit(std::min(count, size()));
    wake();
    work();
    await([this] { return unfinished_ == 0; });
    if (failed_.exchange(false)) {
      std::rethrow_exception(failure_);
    }
  }

  void recruit([[maybe_unused]] std::size_t threads) {
    if constexpr (has_threads) {
      try {
        while (helpers_.size() + 1 < threads && !refused_) {
          helpers_.emplace_back([this] { help(); });
        }
      } catch (const std::exception&) {
        refused_ = true;  // the system has no more threads, and those that did start share the jobs
      }
    }
  }

  void help() {
    while (!dismissed_) {
      work();
      await([this] { return waiting_ > 0 || dismissed_; });
    }
  }

  void work() {
    for (std::size_t left = waiting_; left > 0;) {
      if (!waiting_.compare_exchange_weak(left, left - 1)) {
        continue;
      }
      try {
        if (!failed_) {
          call_(job_, count_ - left);
        }
      } catch (...) {
        if (!failed_.exchange(true)) {
          failure_ = std::current_exception();
        }
      }
      if (--unfinished_ == 0) {
        wake();
      }
      left = waiting_;
    }
  }

  /// Waking from sleep takes longer than many jobs do, so a thread first keeps looking for a while.
  template <class Condition>
  void await(Condition holds) {
    constexpr int looks = 1000;
    for (int look = 0; look < looks; ++look) {
      if (holds()) {
        return;
      }
      std::this_thread::yield();
    }
    std::unique_lock lock(mutex_);
    ++sleepers_;
    changed_.wait(lock, holds);
    --sleepers_;
  }

  void wake() {
    if (sleepers_ > 0) {
      const std::scoped_lock lock(mutex_);
      changed_.notify_all();
    }
  }

  const void* job_ = nullptr;
  Call call_ = nullptr;
  std::size_t count_ = 0;
  std::atomic<std::size_t> waiting_ = 0;  // jobs that no thread has taken
  std::atomic<std::size_t> unfinished_ = 0;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;

  std::vector<std::thread> helpers_;
  bool refused_ = false;
  std::atomic<bool> dismissed_ = false;
  std::atomic<std::size_t> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
};

std::size_t thread_count(std::size_t requested) {
  return requested > 0 ? requested : usable_cores();
}

std::unique_ptr<Team> make_team(std::size_t threads) {
  return std::make_unique<ThreadTeam>(threads);
}

void run_jobs(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& job) {
  struct Inside {
    bool before = std::exchange(inside_job, true);
    ~Inside() { inside_job = before; }
  };
  ThreadTeam(threads).run(count, [&](std::size_t i) {
    const Inside inside;
    job(i);
  });
}

}  // namespace bpnn::detail
