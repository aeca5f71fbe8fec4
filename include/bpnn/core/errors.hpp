#pragma once

#include <bpnn/core/settings.hpp>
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

}  // namespace bpnn::detail

#ifndef BPNN_COMPILED
#include <bpnn/core/errors_impl.hpp>
#endif
