#pragma once

#include <bpnn/core/system.hpp>
#include <chrono>
#include <future>
#include <iostream>

namespace example {

/// While it lives, a terminal shows what the program is doing and for how long. It has a thread of
/// its own, so the line moves even while the program waits for a pipe.
class Activity {
 public:
  explicit Activity(const char* doing) {
    if (bpnn::detail::stderr_is_terminal()) {
      display_ = std::async(std::launch::async, show, doing, end_.get_future());
    }
  }
  ~Activity() { end_.set_value(); }
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;

 private:
  static void show(const char* doing, const std::future<void>& end) {
    using namespace std::chrono_literals;
    const auto began = std::chrono::steady_clock::now();
    do {
      const auto tenths = (std::chrono::steady_clock::now() - began) / 100ms;
      std::cerr << '\r' << doing << "  " << tenths / 10 << '.' << tenths % 10 << " s\033[K";
    } while (end.wait_for(200ms) == std::future_status::timeout);
    std::cerr << "\r\033[K";
  }

  std::promise<void> end_;
  std::future<void> display_;  // its destructor waits for the line to be cleared
};

}  // namespace example
