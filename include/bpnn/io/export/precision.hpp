#pragma once

#include <bpnn/core/statistics.hpp>
#include <bpnn/data/dataset.hpp>
#include <bpnn/io/export/input_names.hpp>
#include <bpnn/io/export/probes.hpp>

// What a float can and cannot hold of a model.
namespace bpnn::detail {

/// The greatest relative error of rounding to a float.
inline constexpr double float_rounding = std::numeric_limits<float>::epsilon() / 2;
/// A float export should agree with `predict` within this share of a target's variation.
inline constexpr double float_tolerance = 1e-3;
/// Rounding a column that varies by this share of its size already uses most of that tolerance.
inline constexpr double finest_float_variation = 1e-4;
/// Differences within a column of this size are still far from the smallest normal float.
inline constexpr double smallest_float_variation = 1e-30;

template <class... Parts>
[[noreturn]] void reject_float(Parts... parts) {
  reject("float cannot hold this model: ", parts..., ", or export in double to C");
}

[[noreturn]] inline void reject_not_finite(double value) {
  reject("expected finite numbers to export, got ", value, "; has the training diverged?");
}

/// The nearest float. Subnormal numbers, which some processors lack, become zero.
inline float narrowed(double value) {
  if (!std::isfinite(value)) {
    reject_not_finite(value);
  }
  if (std::abs(value) > std::numeric_limits<float>::max()) {
    reject_float("it contains the number ", value, "; use larger units");
  }
  return std::abs(value) < std::numeric_limits<float>::min() ? 0 : static_cast<float>(value);
}

/// The least float that is not below `low`, and is not subnormal.
inline float narrowed_upward(double low) {
  using Limits = std::numeric_limits<float>;
  if (low < Limits::lowest()) {
    return -Limits::infinity();  // which no finite float can tell from `low`
  }
  const float nearest = narrowed(low);
  if (nearest >= low) {
    return nearest;
  }
  return nearest == 0 ? Limits::min() : std::nextafter(nearest, Limits::infinity());
}

/// The bounds as floats, rounded inward so that no limited value falls outside the true ones.
inline std::vector<Bounds> float_bounds(const std::vector<Bounds>& bounds) {
  std::vector<Bounds> inner;
  for (const auto& [low, high] : bounds) {
    inner.push_back({narrowed_upward(low), -narrowed_upward(-high)});
    if (inner.back().low > inner.back().high) {
      reject_float("no float lies between the bounds of output ", inner.size() - 1, "; widen them");
    }
  }
  return inner;
}

inline std::string column_text(const char* kind, std::size_t index,
                               const std::vector<std::string>& names) {
  return index < names.size() ? text(kind, " \"", names[index], '"') : text(kind, ' ', index);
}

inline void check_variation(const std::string& column, double centre, double variation) {
  if (variation > 0 && variation < finest_float_variation * std::abs(centre)) {
    reject_float(column, " varies by only ", variation, " about ", centre,
                 "; subtract a constant from it before fitting");
  }
  if (variation > 0 && variation < smallest_float_variation) {
    reject_float(column, " varies by only ", variation, "; use smaller units");
  }
  if (std::abs(centre) + variation > std::numeric_limits<float>::max()) {
    reject_float(column, " reaches ", std::abs(centre) + variation, "; use larger units");
  }
}

/// Checks the mean and standard deviation of each column, leaving out its gaps.
inline void check_columns_fit_float(const char* kind, const Array<double>& values,
                                    const std::vector<std::string>& names) {
  const std::size_t columns = values.dimension() == 2 ? values.shape()[1] : 1;
  std::vector<Moments> moments(columns);
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (const double value = values.data()[at]; std::isfinite(value)) {
      moments[at % columns].add(value);
    }
  }
  for (std::size_t c = 0; c < columns; ++c) {
    const double mean = moments[c].mean();
    const double deviation = moments[c].deviation();
    // A column that differs only by the rounding of a double is a constant.
    if (deviation > 4 * std::numeric_limits<double>::epsilon() * std::abs(mean)) {
      check_variation(column_text(kind, c, names), mean, deviation);
    }
  }
}

inline void check_fits_float(const Dataset& data) {
  if (data.rows() == 0) {
    return;
  }
  check_columns_fit_float("input", data.inputs, exported_input_names(data.schema));
  if (data.schema.classes.empty()) {
    check_columns_fit_float("target", data.targets, data.schema.targets);
  }
}

/// Whether any of `count` features from `first` has a weight.
inline bool has_weights(const Mlp::Layer& layer, std::size_t first, std::size_t count) {
  for (std::size_t j = 0; j < layer.outputs(); ++j) {
    const double* const row = layer.weights.data() + j * layer.inputs() + first;
    if (std::any_of(row, row + count, [](double weight) { return weight != 0; })) {
      return true;
    }
  }
  return false;
}

inline void check_inputs_fit_float(const Member& member, std::size_t inputs,
                                   const std::vector<std::string>& names) {
  std::size_t feature = 0;
  for (const InputEncoding& one : member.encoder.inputs) {
    // Beyond `inputs` are the predictions that a noise network reads, which are checked as targets.
    if (one.input < inputs && has_weights(member.mlp.layers.front(), feature, one.features())) {
      const bool logarithm = one.log_from > 0;
      const double centre = logarithm ? one.log_from * std::exp(one.centre) : one.centre;
      check_variation(column_text("input", one.input, names), centre,
                      logarithm ? one.scale * centre : one.scale);
    }
    if (narrowed(one.scale) == 0 || (one.log_from > 0 && narrowed(one.log_from) == 0)) {
      reject_float(column_text("input", one.input, names), " is too small; use smaller units");
    }
    feature += one.features();
  }
}

/// Large weights that cancel each other lose their digits.
inline void check_weights_fit_float(const Model& model) {
  constexpr std::size_t probes = 16;
  const Array<double> rows = probe_rows(model.parts(), probes);
  const Array<double> exact = model.predict(rows);
  const Array<double> rounded = jittered(model, float_rounding).predict(rows);
  const Array<double> variation = typical_variation(model.parts(), exact);
  for (std::size_t at = 0; at < exact.size(); ++at) {
    const double error = std::abs(rounded.data()[at] - exact.data()[at]);
    if (error > float_tolerance * variation.data()[at]) {
      reject_float("its weights are so large that rounding them moves output ",
                   at % model.outputs(), " by ", error, "; train with weight decay");
    }
  }
}

inline void check_fits_float(const Model& model) {
  const ModelParts& parts = model.parts();
  const std::vector<std::string> names = exported_input_names(parts.schema);
  for (const auto* networks : {&parts.members, &parts.uncertainty.networks}) {
    for (const Member& member : *networks) {
      check_inputs_fit_float(member, parts.inputs, names);
    }
  }
  for (const Member& member : parts.members) {
    for (const TargetEncoding& one : member.encoder.targets) {
      check_variation(column_text("target", one.output, parts.schema.targets), one.offset,
                      one.logarithm ? one.scale * std::abs(one.offset) : one.scale);
    }
  }
  check_weights_fit_float(without_bounds(model));
}

/// The lookup, moved by about a rounding error so that interpolation in `Real` is safe. No two
/// knots are equal. Each output's values lie on a grid on which their differences are exact, so
/// that low + fraction * (high - low) cannot pass `high`, and a monotonic lookup stays so.
template <class Real>
LookupTable interpolable(LookupTable table) {
  using Limits = std::numeric_limits<Real>;
  for (std::size_t i = 1; i < table.knots.size(); ++i) {
    const double before = table.knots[i - 1];
    const double least_step =
        std::max<double>(std::abs(before) * 2 * Limits::epsilon(), 4 * Limits::min());
    table.knots[i] = std::max(table.knots[i], before + least_step);
  }
  for (std::size_t k = 0; k < table.width; ++k) {
    double largest = Limits::min() / Limits::epsilon();
    for (std::size_t at = k; at < table.values.size(); at += table.width) {
      largest = std::max(largest, std::abs(table.values[at]));
    }
    const double grid = std::ldexp(2.0 * Limits::epsilon(), std::ilogb(largest));
    for (std::size_t at = k; at < table.values.size(); at += table.width) {
      table.values[at] = std::round(table.values[at] / grid) * grid;
    }
  }
  return table;
}

}  // namespace bpnn::detail
