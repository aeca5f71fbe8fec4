#pragma once

#include <atomic>

namespace bpnn::detail {

/// A flag that stays set, even when a clear one is assigned to it. Many threads may set it at once.
class Latch {
 public:
  Latch() = default;
  Latch(const Latch& other) noexcept : set_(other.is_set()) {}
  Latch& operator=(const Latch& other) noexcept {
    if (other.is_set()) {
      set();
    }
    return *this;
  }

  bool is_set() const { return set_.load(std::memory_order_relaxed); }
  void set() { set_.store(true, std::memory_order_relaxed); }

 private:
  std::atomic<bool> set_ = false;
};

}  // namespace bpnn::detail
