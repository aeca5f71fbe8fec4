#pragma once

#include <bpnn/core/compiler.hpp>
#include <cmath>
#include <initializer_list>
#include <ostream>
#include <stdexcept>
#include <string>

namespace bpnn::detail {

/// Refers to anything that a stream can write. Messages are then built by one function, where a
/// template would be compiled again for each list of types.
class Printable {
 public:
  template <class Value>
  Printable(const Value& value) : value_(&value), write_(write<Value>) {}
  Printable(const char* letters) : value_(letters), write_(write_letters) {}

  void write_to(std::ostream& out) const { write_(out, value_); }

 private:
  template <class Value>
  static void write(std::ostream& out, const void* value) {
    out << *static_cast<const Value*>(value);
  }
  static void write_letters(std::ostream& out, const void* letters) {
    out << static_cast<const char*>(letters);
  }

  const void* value_;
  void (*write_)(std::ostream&, const void*);
};

BPNN_API std::string joined(std::initializer_list<Printable> parts);
[[noreturn]] BPNN_API void reject_with(std::initializer_list<Printable> parts);

template <class... Parts>
std::string text(const Parts&... parts) {
  return joined({parts...});
}

// By value, so that string literals of all lengths share one instantiation.
template <class... Parts>
[[noreturn]] BPNN_COLD void reject(Parts... parts) {
  reject_with({parts...});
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

#ifndef BPNN_COMPILED
#include <bpnn/core/errors_impl.hpp>
#endif
