#pragma once

#include <algorithm>
#include <bpnn/io/export/integer/words.hpp>
#include <functional>
#include <numbers>

// Smooth functions as quadratic B-splines, which need a tenth of the points of straight lines.
namespace bpnn::detail {

/// The points of the spline that follows `f` from 0 to `segments`, and meets it at both ends. If
/// `f` is monotonic, so are they, and then so is the spline. Its values must leave room in a word.
inline Words spline_points(const std::function<double(double)>& f, std::size_t segments) {
  const double first = std::round(f(0));
  const double last = std::round(f(static_cast<double>(segments)));
  std::vector<double> samples{first};
  std::vector<double> points;
  for (std::size_t s = 0; s < segments; ++s) {
    const auto start = static_cast<double>(s);
    samples.push_back(std::round(f(start + 0.5)));
    points.push_back(std::round(2 * f(start + 0.5) - (f(start) + f(start + 1)) / 2));
  }
  samples.push_back(last);
  const bool rises = std::ranges::is_sorted(samples);
  if (rises || std::ranges::is_sorted(samples, std::greater())) {
    for (double before = first; double& point : points) {
      before = point = rises ? std::clamp(point, before, last) : std::clamp(point, last, before);
    }
  }
  points.insert(points.begin(), 2 * first - points.front());
  points.push_back(2 * last - points.back());
  Words words;
  for (const double point : points) {
    words.add(std::clamp(point, 0.0, 65535.0));
  }
  return words;
}

/// Functions of a fraction t, with values from 0 to 1 in 32768ths.
struct UnitCurves {
  static constexpr std::size_t segments = 32;
  /// The clip's bound, which must fit an int16_t.
  static constexpr double clip_height = 32'000;

  Words logarithm = of([](double t) { return std::log2(1 + t); });
  Words exponential = of([](double t) { return std::exp2(t) - 1; });
  /// The smooth clip, of t = |u| / (|u| + bound).
  Words clip = of([](double t) { return t / std::hypot(t, 1 - t) * clip_height / 32768; });
  Words hypotenuse = of([](double t) { return 2 * (std::hypot(1, t) - 1); });
  Words sine = of([](double t) { return std::sin(t * std::numbers::pi / 2); });

 private:
  /// The outer points lie beyond the values, so these keep to the middle of a word.
  static Words of(double (*f)(double)) {
    return spline_points([f](double s) { return 16384 + 32768 * f(s / segments); }, segments);
  }
};

inline const UnitCurves& unit_curves() {
  static const UnitCurves curves;
  return curves;
}

}  // namespace bpnn::detail
