#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

namespace bpnn::detail {

/// A function's value and slope, at some distance along a line.
struct LinePoint {
  double distance = 0;
  double value = 0;
  double slope = 0;
};

/// The minimum of the cubic through both points, kept well between them (Nocedal and Wright,
/// Numerical Optimization, equation 3.59).
inline double interpolate(const LinePoint& a, const LinePoint& b) {
  const double width = b.distance - a.distance;
  const double d1 = a.slope + b.slope - 3 * (b.value - a.value) / width;
  const double d2 = std::copysign(std::sqrt(d1 * d1 - a.slope * b.slope), width);
  const double share = 1 - (b.slope + d2 - d1) / (b.slope - a.slope + 2 * d2);
  return a.distance + width * (std::isfinite(share) ? std::clamp(share, 0.1, 0.9) : 0.25);
}

/// Finds a point that meets the strong Wolfe conditions, f(t) ≤ f(0) + c₁ t f′(0) and
/// |f′(t)| ≤ c₂ |f′(0)|, or failing that only the first (the same book, algorithms 3.5 and 3.6).
/// The last call to `probe(distance)` is always at the point returned.
template <class Probe>
std::optional<LinePoint> search_line(const LinePoint& origin, double distance, Probe probe) {
  constexpr double sufficient_decrease = 1e-4;  // c₁ and c₂ as the book advises
  constexpr double curvature_bound = 0.9;
  constexpr int max_probes = 40;

  LinePoint best = origin;
  std::optional<LinePoint> bound;  // once set, a minimum lies between it and `best`
  for (int i = 0; i < max_probes; ++i) {
    const LinePoint point = probe(distance);
    const bool low = point.value <= origin.value + sufficient_decrease * distance * origin.slope &&
                     point.value < best.value && std::isfinite(point.slope);
    if (!low) {
      bound = point;
    } else if (std::abs(point.slope) <= -curvature_bound * origin.slope) {
      return point;
    } else {
      if (point.slope * (point.distance - best.distance) >= 0) {
        bound = best;
      }
      best = point;
    }
    distance = bound ? interpolate(best, *bound) : 4 * distance;
  }
  return best.distance > 0 ? std::optional(probe(best.distance)) : std::nullopt;
}

}  // namespace bpnn::detail
