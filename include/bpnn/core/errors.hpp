#pragma once

#include <cmath>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

// These flags delete the checks for NaN, and cancel the rounding step of the fast exp.
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || __FINITE_MATH_ONLY__
#error "bpnn needs IEEE arithmetic: add -fno-fast-math after -ffast-math or -Ofast for this file"
#endif

namespace bpnn::detail {

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  (out << ... << parts);
  return out.str();
}

// By value, so that string literals of all lengths share one instantiation.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void reject(Parts... parts) {
  throw std::invalid_argument(text("bpnn: ", parts...));
}

inline void require_positive(const char* name, double value) {
  if (!std::isfinite(value) || value <= 0) {
    reject(name, ": expected a positive, finite number, got ", value);
  }
}

inline void require_non_negative(const char* name, double value) {
  if (!std::isfinite(value) || value < 0) {
    reject(name, ": expected a finite number, zero or more, got ", value);
  }
}

inline void require_fraction(const char* name, double value) {
  if (std::isnan(value) || value < 0 || value >= 1) {
    reject(name, ": expected a number in [0, 1), got ", value);
  }
}

inline void require_count(const char* name, std::size_t value, std::size_t limit) {
  if (value == 0 || value > limit) {
    reject(name, ": expected 1 to ", limit, ", got ", value);
  }
}

/// Calls the optional `validate()` of an optimizer, loss or initializer.
template <class Settings>
const Settings& validated(const Settings& settings) {
  if constexpr (requires { settings.validate(); }) {
    settings.validate();
  }
  return settings;
}

}  // namespace bpnn::detail
