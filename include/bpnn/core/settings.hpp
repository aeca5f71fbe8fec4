#pragma once

// Checks of settings. They throw unless they are given another way to `fail`, so that
// `FixedNetwork` can make the same checks without exceptions, and without errors.hpp.

#include <bpnn/core/compiler.hpp>
#include <cmath>

namespace bpnn::detail {

/// Throws `std::invalid_argument`. It is defined in errors.hpp.
template <class... Parts>
[[noreturn]] BPNN_COLD void reject(Parts... parts);

/// A way to fail is called with the name of the setting, and then the rest of the message.
struct Reject {
  template <class... Parts>
  [[noreturn]] void operator()(Parts... parts) const {
    reject(parts...);
  }
};

template <class Fail = Reject>
void require_positive(const char* name, double value, Fail fail = {}) {
  if (!std::isfinite(value) || value <= 0) {
    fail(name, ": expected a positive, finite number, got ", value);
  }
}

template <class Fail = Reject>
void require_non_negative(const char* name, double value, Fail fail = {}) {
  if (!std::isfinite(value) || value < 0) {
    fail(name, ": expected a finite number, zero or more, got ", value);
  }
}

template <class Fail = Reject>
void require_fraction(const char* name, double value, Fail fail = {}) {
  if (std::isnan(value) || value < 0 || value >= 1) {
    fail(name, ": expected a number in [0, 1), got ", value);
  }
}

template <class Fail = Reject>
void require_count(const char* name, std::size_t value, std::size_t limit, Fail fail = {}) {
  if (value == 0 || value > limit) {
    fail(name, ": expected 1 to ", limit, ", got ", value);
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

/// The name of a bad setting, or null. A user's own `validate()` can only throw, so it is not
/// asked.
template <class Settings>
BPNN_INLINE const char* bad_setting_of([[maybe_unused]] const Settings& settings) {
  const char* bad = nullptr;
  if constexpr (requires { settings.validate(Reject{}); }) {
    settings.validate([&](const char* name, auto... /*rest*/) { bad = name; });
  }
  return bad;
}

}  // namespace bpnn::detail
