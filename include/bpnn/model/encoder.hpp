#pragma once

#include <algorithm>
#include <bpnn/kernels/simd.hpp>
#include <bpnn/model/embedding.hpp>
#include <cmath>
#include <vector>

namespace bpnn {

/// A piecewise-linear function with several outputs: linear between its knots, and constant beyond
/// them. It gives a network sharp thresholds (Gorishniy, Rubachev and Babenko, 2022).
struct LookupTable {
  std::vector<double> knots{};   ///< Strictly rising. At least two, or none for no lookup.
  std::size_t width = 0;         ///< Outputs.
  std::vector<double> values{};  ///< The outputs at the first knot, then at the second, and so on.

  /// A place between two neighbouring knots.
  struct Place {
    std::size_t knot;  ///< The lower one.
    double fraction;   ///< Of the way to the next, from 0 to 1.
  };

  /// Where `u` lies, or the nearer end if it is beyond the knots.
  Place locate(double u) const {
    std::size_t knot = 0;
    // A binary search without branches, which the processor could not predict.
    for (std::size_t left = knots.size() - 1; left > 1; left -= left / 2) {
      knot += knots[knot + left / 2] <= u ? left / 2 : 0;
    }
    return {knot, std::clamp((u - knots[knot]) / (knots[knot + 1] - knots[knot]), 0.0, 1.0)};
  }

  /// The value at `fraction` of the way from `low` to `high`.
  BPNN_INLINE static double between(double low, double high, double fraction) {
    return low + fraction * (high - low);
  }
};

/// How one input of a model becomes features, which are the inputs of a first layer: its scaled
/// value, then the gap marker if it has one, then the outputs of its lookup.
struct InputEncoding {
  /// The smooth clip u / sqrt(1 + (u / 3)²) stays within this bound (Holzmüller and others, 2024).
  static constexpr double clip_bound = 3;
  /// The clip first limits u to this, where it is already flat, so that u² cannot overflow.
  static constexpr double clip_saturation = 1e9;

  std::size_t input = 0;  ///< Which of the model's inputs.
  double centre = 0;      ///< u = (x - centre) / scale. A missing x gives u = 0.
  double scale = 1;       ///< Above zero.
  /// If above zero, x is first replaced by ln(x / log_from), or by x / log_from - 1 where x is
  /// below `log_from`. That continues the logarithm by its tangent, so every x has a value.
  double log_from = 0;
  bool clipped = false;     ///< Whether the first feature is the smooth clip of u, and not u.
  bool marks_gaps = false;  ///< Whether a feature is 1 for a missing x, and otherwise 0.
  LookupTable table{};      ///< A function of u.

  /// How many features it gives.
  std::size_t features() const { return (marks_gaps ? 2 : 1) + table.width; }

  /// The raw value `x` after the logarithm, if there is one.
  double warped(double x) const {
    return log_from <= 0 ? x : x > log_from ? std::log(x / log_from) : x / log_from - 1;
  }

  /// u for the raw value `x`.
  double scaled(double x) const { return std::isnan(x) ? 0 : (warped(x) - centre) / scale; }

  /// The raw value for `u`.
  double unscaled(double u) const {
    const double value = centre + scale * u;
    return log_from <= 0 ? value : log_from * (value > 0 ? std::exp(value) : value + 1);
  }

  /// The smooth clip of a `double`, or of a SIMD vector of them.
  template <class T>
  BPNN_INLINE static T clip(const T& unlimited) {
    const T u = simd::min(simd::max(unlimited, T(-clip_saturation)), T(clip_saturation));
    return u / simd::sqrt(T(1) + u * u * T(1 / (clip_bound * clip_bound)));
  }

  /// The first feature for `u`.
  double limited(double u) const { return clipped ? clip(u) : u; }

  /// Writes the features of `x`, and returns their end.
  double* encode(double x, double* out) const {
    const double u = scaled(x);
    *out++ = limited(u);
    if (marks_gaps) {
      *out++ = std::isnan(x) ? 1 : 0;
    }
    if (table.width > 0) {
      const auto [knot, fraction] = table.locate(u);
      const double* const low = &table.values[knot * table.width];
      for (std::size_t k = 0; k < table.width; ++k) {
        *out++ = LookupTable::between(low[k], low[table.width + k], fraction);
      }
    }
    return out;
  }

  /// Writes the derivatives of the features by `x`, and returns their end. They are zero for a
  /// missing `x`.
  double* slopes(double x, double* out) const {
    const double u = scaled(x);
    const double du = std::isnan(x) ? 0 : 1 / (scale * (log_from > 0 ? std::max(x, log_from) : 1));
    const double square = 1 + u * u * (1 / (clip_bound * clip_bound));
    *out++ = clipped ? du / (square * std::sqrt(square)) : du;
    if (marks_gaps) {
      *out++ = 0;
    }
    if (table.width == 0 || u < table.knots.front() || u >= table.knots.back()) {
      return std::fill_n(out, table.width, 0);
    }
    const std::size_t knot = table.locate(u).knot;
    const double* const low = &table.values[knot * table.width];
    const double factor = du / (table.knots[knot + 1] - table.knots[knot]);
    for (std::size_t k = 0; k < table.width; ++k) {
      *out++ = factor * (low[table.width + k] - low[k]);
    }
    return out;
  }

  /// The same as a list.
  std::vector<double> slopes(double x) const {
    std::vector<double> result(features());
    slopes(x, result.data());
    return result;
  }
};

/// How one output z of a network becomes an output of the model, in raw units.
struct TargetEncoding {
  /// Exponents are limited to this size, so that even a `float` stays finite and above zero.
  static constexpr double max_exponent = 40;

  std::size_t output = 0;  ///< Which of the model's outputs.
  double offset = 0;       ///< y = offset + scale * z.
  double scale = 1;        ///< Zero for a constant.
  bool logarithm = false;  ///< If so, y = offset * exp(scale * z) instead.

  /// y for `z`.
  double decode(double z) const {
    return logarithm ? offset * std::exp(std::clamp(scale * z, -max_exponent, max_exponent))
                     : offset + scale * z;
  }
  /// The derivative of y by `z`.
  double slope(double z) const {
    return !logarithm ? scale : std::abs(scale * z) < max_exponent ? scale * decode(z) : 0;
  }
  /// z for `y`.
  double encode(double y) const {
    return scale == 0 ? 0 * y : (logarithm ? std::log(y / offset) : y - offset) / scale;
  }
};

/// All that stands between the user's numbers and a network.
struct Encoder {
  std::vector<InputEncoding> inputs;    ///< Their features, in order, feed the first layer.
  std::vector<TargetEncoding> targets;  ///< One for each output of the network.
  std::vector<Embedding> embeddings{};  ///< Their features follow those of the `inputs`.

  /// How many values the first layer takes.
  std::size_t features() const {
    std::size_t count = 0;
    for (const InputEncoding& encoding : inputs) {
      count += encoding.features();
    }
    for (const Embedding& embedding : embeddings) {
      count += embedding.width;
    }
    return count;
  }

  /// Writes the features of one sample, and returns their end.
  double* encode(const double* x, double* out) const {
    for (const InputEncoding& encoding : inputs) {
      out = encoding.encode(x[encoding.input], out);
    }
    for (const Embedding& embedding : embeddings) {
      out = embedding.encode(x, out);
    }
    return out;
  }

  /// The numbers that it stores. Scaling that changes nothing is not stored.
  std::size_t parameter_count() const {
    std::size_t count = 0;
    for (const InputEncoding& one : inputs) {
      count += (one.centre != 0 || one.scale != 1 ? 2 : 0) + (one.log_from > 0 ? 1 : 0) +
               one.table.knots.size() + one.table.values.size();
    }
    for (const Embedding& one : embeddings) {
      count += one.values.size();
    }
    for (const TargetEncoding& one : targets) {
      count += one.offset != 0 || one.scale != 1 ? 2 : 0;
    }
    return count;
  }
};

}  // namespace bpnn
