#pragma once

#include <bpnn/core/errors.hpp>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace bpnn::detail {

template <class... Parts>
[[noreturn]] void reject_integer(Parts... parts) {
  reject("integers cannot hold this model: ", parts..., ", or export it in floating point");
}

/// The constants of an integer header. Each number is rounded, and refused if it does not fit.
struct Words : std::vector<std::uint16_t> {
  /// One word, which the code may read with a sign or without.
  template <class Number>
  void add(Number value) {
    push_back(static_cast<std::uint16_t>(checked(static_cast<double>(value), -32768, 65535)));
  }

  /// An int32_t as two words, the low one first.
  void add_long(double value) {
    using Limits = std::numeric_limits<std::int32_t>;
    const auto bits = static_cast<std::uint32_t>(checked(value, Limits::min(), Limits::max()));
    push_back(static_cast<std::uint16_t>(bits));
    push_back(static_cast<std::uint16_t>(bits >> 16U));
  }

  /// A factor as the step for `grown`.
  void add_factor(double factor) {
    constexpr double octaves = 64;  // far beyond those at which it saturates
    add_long(65536 * std::fmin(std::fmax(std::log2(factor), -octaves), octaves));
  }

  std::size_t bytes() const { return 2 * size(); }

 private:
  static long long checked(double value, double low, double high) {
    if (!(std::round(value) >= low && std::round(value) <= high)) {
      reject_integer("it needs the constant ", value,
                     ", which is too large; limit its size with max_parameters");
    }
    return std::llround(value);
  }
};

}  // namespace bpnn::detail
