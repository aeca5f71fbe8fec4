#pragma once

#include <algorithm>
#include <bpnn/training/options.hpp>
#include <cmath>
#include <numbers>

namespace bpnn {

namespace detail {

/// Falls from 1 to 0 as `done` goes from 0 to 1, and stays there.
inline double half_cosine(double done) {
  return (1 + std::cos(std::numbers::pi * std::min(done, 1.0))) / 2;
}

}  // namespace detail

/// Half a cosine from 1 down to `floor` over `epochs`, and `floor` after that: the cosine
/// annealing of Loshchilov and Hutter (2017).
inline Schedule cosine_decay(std::size_t epochs, double floor = 0.01) {
  detail::require_positive("cosine_decay epochs", static_cast<double>(epochs));
  detail::require_fraction("cosine_decay floor", floor);
  return [=](std::uint64_t epoch) {
    return floor + (1 - floor) * detail::half_cosine(static_cast<double>(epoch) /
                                                     static_cast<double>(epochs));
  };
}

/// Multiplies the rate by `factor` every `epochs`. With `epochs` 1 that is exponential decay.
inline Schedule step_decay(std::size_t epochs, double factor) {
  detail::require_positive("step_decay epochs", static_cast<double>(epochs));
  detail::require_positive("step_decay factor", factor);
  return [=](std::uint64_t epoch) {
    const std::uint64_t drops = epoch / epochs;
    return std::pow(factor, static_cast<double>(drops));
  };
}

/// Rises in equal steps to 1 over `epochs`; then the schedule `after`, if any, begins.
inline Schedule warm_up(std::size_t epochs, Schedule after = {}) {
  return [epochs, after = std::move(after)](std::uint64_t epoch) {
    if (epoch < epochs) {
      return static_cast<double>(epoch + 1) / static_cast<double>(epochs + 1);
    }
    return after ? after(epoch - epochs) : 1.0;
  };
}

}  // namespace bpnn
