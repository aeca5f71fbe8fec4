#pragma once

#include <cstddef>

/// What went through `operator new`.
struct Allocations {
  std::size_t count = 0;
  std::size_t bytes = 0;
};

Allocations allocations_so_far();

template <class Work>
Allocations allocations_in(Work work) {
  const Allocations before = allocations_so_far();
  work();
  const Allocations after = allocations_so_far();
  return {after.count - before.count, after.bytes - before.bytes};
}
