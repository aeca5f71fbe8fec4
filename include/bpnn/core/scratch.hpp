#pragma once

#include <array>
#include <bpnn/core/buffer.hpp>

namespace bpnn::detail {

// Not inlined, or the caller's frame would have room for the largest size whichever is needed.
template <class Real, std::size_t Size, class Use>
BPNN_NOINLINE void use_stack(const Use& use) {
  alignas(64) std::array<Real, Size + max_lanes> memory;
  use(memory.data());
}

/// Calls `use(memory)` with uninitialised working memory, padded like a `Buffer`. It is on the
/// stack unless it is very large, and a small request takes little of the stack.
template <class Real, class Use>
void with_scratch(std::size_t size, const Use& use) {
  constexpr std::size_t little = 256;
  constexpr std::size_t medium = 1280;
  constexpr std::size_t large = 6144;
  if (size <= little) {
    use_stack<Real, little>(use);
  } else if (size <= medium) {
    use_stack<Real, medium>(use);
  } else if (size <= large) {
    use_stack<Real, large>(use);
  } else {
    use(Buffer<Real>(size).data());
  }
}

}  // namespace bpnn::detail
