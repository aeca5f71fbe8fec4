#pragma once

#include <bpnn/bpnn.hpp>
#include <numbers>

// The functions that the experiments learn. Each sample is a row.
namespace example {

using Array = bpnn::Array<double>;

/// `count` even points, as one column.
inline Array column(double low, double high, std::size_t count) {
  Array x = xt::linspace(low, high, count);
  x.reshape({count, 1});
  return x;
}

/// `side` by `side` even points on a square about the origin, with x varying fastest.
inline Array grid(double reach, std::size_t side) {
  const Array ticks = xt::linspace(-reach, reach, side);
  Array points = xt::zeros<double>({side * side, std::size_t{2}});
  for (std::size_t i = 0; i < side * side; ++i) {
    points(i, 0) = ticks(i % side);
    points(i, 1) = ticks(i / side);
  }
  return points;
}

inline constexpr double heart_reach = 1.81659;

inline Array heart(const Array& x) {
  return xt::cbrt(x * x) + 0.9 * xt::sqrt(3.3 - x * x) * xt::sin(10 * std::numbers::pi * x);
}

inline Array two_peaks(const Array& points) {
  Array z = xt::zeros<double>({points.shape(0), std::size_t{1}});
  for (std::size_t i = 0; i < z.size(); ++i) {
    const double x = points(i, 0);
    const double y = points(i, 1);
    z(i, 0) = 0.9 * std::exp(-((x + 5) * (x + 5) + (y + 5) * (y + 5)) / 10) +
              0.99996 * std::exp(-((x - 5) * (x - 5) + (y - 5) * (y - 5)) / 20);
  }
  return z;
}

}  // namespace example
