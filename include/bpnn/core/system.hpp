#pragma once

// What the operating system tells of this process.

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace bpnn::detail {

inline bool stderr_is_terminal() {
#ifdef _WIN32
  return ::_isatty(2) != 0;
#else
  return ::isatty(STDERR_FILENO) != 0;
#endif
}

}  // namespace bpnn::detail
