#pragma once

#include <bpnn/dynamics/checks.hpp>

// Between the user's units and the standardised ones of a dynamic model.
namespace bpnn::detail {

/// The derivative of a standardised signal by the raw one. A constant has none.
inline double standard_slope(const DynamicParts& parts, std::size_t signal) {
  return parts.scaling.scale[signal] > 0 ? 1 / parts.scaling.scale[signal] : 0;
}

/// Writes the `raw` values of the signals from `first` on. NaN stays NaN.
inline void standardise(const DynamicParts& parts, std::size_t first, std::span<const double> raw,
                        double* out) {
  for (std::size_t signal = first; const double value : raw) {
    const double limit =
        signal < parts.inputs ? DynamicParts::input_limit : DynamicParts::output_limit;
    const double scale = parts.scaling.scale[signal];
    *out++ = scale > 0 ? std::clamp((value - parts.scaling.offset[signal]) / scale, -limit, limit)
                       : 0 * value;
    ++signal;
  }
}

/// A row of inputs and outputs for each row of `y`.
inline std::vector<double> standard_rows(const DynamicParts& parts, const SignalRows& u,
                                         const SignalRows& y) {
  const std::size_t width = u.width + y.width;
  std::vector<double> rows(y.rows * width);
  for (std::size_t r = 0; r < y.rows; ++r) {
    standardise(parts, 0, {u.row(r), u.width}, &rows[r * width]);
    standardise(parts, u.width, {y.row(r), y.width}, &rows[r * width + u.width]);
  }
  return rows;
}

inline void restore_outputs(const DynamicParts& parts, std::span<const double> standard,
                            double* out) {
  for (std::size_t signal = parts.inputs; const double value : standard) {
    *out++ = parts.scaling.offset[signal] + parts.scaling.scale[signal] * value;
    ++signal;
  }
}

}  // namespace bpnn::detail
