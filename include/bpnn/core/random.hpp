#pragma once

#include <bpnn/core/compiler.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <span>
#include <utility>

namespace bpnn {

/// Seeded random numbers (SplitMix64, by Steele, Lea and Flood, 2014). Unlike the standard
/// distributions, these are the same with every standard library.
class Random {
 public:
  /// Each `stream` of one seed is an unrelated sequence.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : state_(scramble(scramble(seed + increment) + stream)) {}

  /// 64 random bits.
  std::uint64_t bits() { return scramble(state_ += increment); }

  /// Uniform on [low, high).
  double uniform(double low = 0, double high = 1) {
    return low + (high - low) * (static_cast<double>(bits() >> 11U) * 0x1p-53);
  }

  /// Normal with mean 0 and standard deviation 1, by the Box-Muller transform.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  /// A whole number below `count`.
  std::size_t below(std::size_t count) {
    return static_cast<std::size_t>(detail::multiply_high(bits(), count));
  }

  /// Fills `order` with 0, 1, 2... in random order (the Fisher-Yates shuffle).
  void permutation(std::span<std::size_t> order) {
    for (std::size_t i = 0; i < order.size(); ++i) {
      const std::size_t other = below(i + 1);
      order[i] = order[other];
      order[other] = i;
    }
  }

 private:
  static constexpr std::uint64_t increment = 0x9e3779b97f4a7c15;

  static constexpr std::uint64_t scramble(std::uint64_t x) {
    x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27U)) * 0x94d049bb133111eb;
    return x ^ (x >> 31U);
  }

  std::uint64_t state_;
};

}  // namespace bpnn
