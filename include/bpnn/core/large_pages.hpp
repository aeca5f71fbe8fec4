#pragma once

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <cstddef>
#include <cstdint>

namespace bpnn::detail {

/// Asks for large pages for memory that is about to be filled. Touching small ones for the first
/// time is a fifth of the time that a large table takes. A refusal does no harm.
template <class Value>
void ask_for_large_pages([[maybe_unused]] Value* first, [[maybe_unused]] std::size_t count) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = 2U << 20U;
  const std::size_t before = -reinterpret_cast<std::uintptr_t>(first) % page;
  if (const std::size_t bytes = count * sizeof(Value); bytes >= before + page) {
    ::madvise(reinterpret_cast<char*>(first) + before, (bytes - before) / page * page,
              MADV_HUGEPAGE);
  }
#endif
}

/// Room in a vector or a string that will be filled.
template <class Container>
void reserve_large(Container& values, std::size_t count) {
  values.reserve(count);
  ask_for_large_pages(values.data(), count);
}

}  // namespace bpnn::detail
