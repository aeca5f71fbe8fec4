#pragma once

// What the operating system tells of this process.

#ifdef _WIN32
#include <io.h>
#else
#include <sched.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <thread>

namespace bpnn::detail {

inline bool is_terminal(int descriptor) {
#ifdef _WIN32
  return ::_isatty(descriptor) != 0;
#else
  return ::isatty(descriptor) != 0;
#endif
}

inline bool stdout_is_terminal() { return is_terminal(1); }
inline bool stderr_is_terminal() { return is_terminal(2); }

/// The cores that this thread may run on. `hardware_concurrency` can ignore the affinity mask,
/// which `taskset`, containers and batch systems set.
inline std::size_t usable_cores() {
#ifdef __linux__
  if (cpu_set_t mask; ::sched_getaffinity(0, sizeof(mask), &mask) == 0) {
    return static_cast<std::size_t>(CPU_COUNT(&mask));
  }
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace bpnn::detail
