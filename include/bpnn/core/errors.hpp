#pragma once

#include <bpnn/core/compiler.hpp>
#include <cmath>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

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
[[noreturn]] BPNN_COLD void reject(Parts... parts) {
  throw std::invalid_argument(text("bpnn: ", parts...));
}

/// For calls that come in the wrong order.
template <class... Parts>
[[noreturn]] BPNN_COLD void reject_order(Parts... parts) {
  throw std::logic_error(text("bpnn: ", parts...));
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
