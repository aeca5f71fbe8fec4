#pragma once

#include <bpnn/io/c_export.hpp>
#include <bpnn/io/export/integer/model.hpp>

#include "evaluations.hpp"

using IntegerRows = std::vector<std::vector<std::int32_t>>;

/// Usual samples, and then some whose inputs are often as far out as an int32_t goes.
inline IntegerRows integer_rows(const bpnn::detail::IntegerModel& fixed, std::size_t count) {
  using Limits = std::numeric_limits<std::int32_t>;
  const bpnn::detail::IntegerSamples samples = fixed.integers().samples(count, 99);
  bpnn::Random random(1);
  IntegerRows rows;
  for (std::size_t r = 0; r < count; ++r) {
    rows.emplace_back(samples.row(r), samples.row(r) + fixed.program().inputs);
    for (std::int32_t& x : rows.back()) {
      const std::array others{Limits::min(), Limits::min() + 1, Limits::max(), -1,
                              static_cast<std::int32_t>(random.bits())};
      x = 2 * r >= count && random.uniform() < 0.3 ? others[random.below(others.size())] : x;
    }
  }
  return rows;
}

/// As the initialiser of a C array.
inline std::string c_rows(const IntegerRows& rows) {
  std::string code = "{";
  for (const auto& row : rows) {
    code += '{';
    for (const std::int32_t x : row) {
      code += (x == bpnn::detail::IntegerRuntime::Missing ? "INT32_MIN" : std::to_string(x)) + ',';
    }
    code += "},\n";
  }
  return code + '}';
}

/// For each row, the outputs and then the ends of any interval, as the export computes them.
inline std::vector<double> integer_results(const bpnn::detail::IntegerModel& fixed,
                                           const IntegerRows& rows) {
  std::vector<double> results;
  for (const auto& row : rows) {
    std::ranges::copy(fixed.predict(row.data()), std::back_inserter(results));
    if (!fixed.program().interval.empty()) {
      std::ranges::copy(fixed.interval(row.data()), std::back_inserter(results));
    }
  }
  return results;
}

/// A thermistor on a 10-bit ADC: a smooth curve that is steep at both ends, from 60 units.
inline bpnn::Model calibration_model() {
  constexpr std::size_t units = 60;
  bpnn::Random random(1);
  bpnn::Mlp mlp = random_mlp({1, units, 1}, bpnn::Tanh{}, random);
  for (std::size_t j = 0; j < units; ++j) {
    const double place = 1.75 * std::sin(3 * (static_cast<double>(j) / (units - 1) - 0.5));
    mlp.layers[0].weights(j, 0) = 1 + std::pow(place, 6);
    mlp.layers[0].biases(j) = -place * mlp.layers[0].weights(j, 0);
    mlp.layers[1].weights(0, j) = -0.04;
  }
  bpnn::ModelParts parts = bpnn::Model(mlp, {{512}, {295}}, {{25}, {30}}).parts();
  parts.domain = {{.low = -12.5, .middle = 512, .high = 1035.5, .is_whole = true}};
  parts.monotonic = {-1};
  parts.uncertainty = {{{false, 0.1, 0, {30}, {0.5, 1, 2}}}, {}, 1};
  return bpnn::Model(parts);
}
