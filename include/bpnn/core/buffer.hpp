#pragma once

#include <algorithm>
#include <array>
#include <bpnn/core/padding.hpp>
#include <cstddef>
#include <span>
#include <vector>

namespace bpnn::detail {

/// One sample is often a single value, for which a call to memmove is slow.
template <class Real>
BPNN_INLINE void copy_few(const Real* from, std::size_t count, Real* to) {
  if (count == 1) {
    *to = *from;
  } else {
    std::copy_n(from, count, to);
  }
}

/// Likewise for memset, whose masked store also holds up later loads of the memory beside it.
template <class Real>
BPNN_INLINE void zero_few(Real* values, std::size_t count) {
  if (count == 1) {
    *values = 0;
  } else {
    std::fill_n(values, count, Real{0});
  }
}

/// Copies the `chosen` rows of `width` values to `to`, and returns it.
template <class Real>
Real* gather(const Real* rows, std::size_t width, std::span<const std::size_t> chosen, Real* to) {
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    prefetch(rows + chosen[std::min(i + 4, chosen.size() - 1)] * width);
    copy_few(rows + chosen[i] * width, width, to + i * width);
  }
  return to;
}

template <class Real>
std::vector<Real> gathered(const Real* rows, std::size_t width,
                           std::span<const std::size_t> chosen) {
  std::vector<Real> values(chosen.size() * width);
  gather(rows, width, chosen, values.data());
  return values;
}

/// Zeroed, aligned storage. A whole SIMD vector may be read or written from any of its elements.
template <class Real>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t size) { resize(size); }

  /// Keeps its capacity, so that returning to an earlier size allocates nothing.
  BPNN_NOINLINE void resize(std::size_t size) {
    blocks_.resize(size / max_lanes + 2);
    size_ = size;
  }

  /// Makes room for at least `size` values.
  void grow(std::size_t size) {
    if (size > size_) {
      resize(size);
    }
  }

  std::size_t size() const { return size_; }
  Real* data() { return reinterpret_cast<Real*>(blocks_.data()); }
  const Real* data() const { return reinterpret_cast<const Real*>(blocks_.data()); }
  std::span<Real> span() { return {data(), size_}; }
  std::span<const Real> span() const { return {data(), size_}; }

 private:
  struct alignas(64) Block {
    std::array<Real, max_lanes> values;
  };
  std::vector<Block> blocks_;
  std::size_t size_ = 0;
};

}  // namespace bpnn::detail
