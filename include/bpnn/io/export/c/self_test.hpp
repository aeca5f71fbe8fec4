#pragma once

#include <bpnn/io/export/c/arrays.hpp>

// The code, the samples and the tolerances with which an exported header tests itself.
namespace bpnn::detail {

namespace c_runtime {

inline constexpr const char* self_test = R"(
@FUNCTION int @passes(@reader* from, $_real* x, $_real* y) {
  /* volatile, so that the device computes the result, and not the compiler */
  for (size_t i = 0; i < $_INPUTS; ++i) ((volatile $_real*)x)[i] = @next(from);
  const @code gap = @next_code(from);
  if (gap < $_INPUTS) @set_missing(x + gap);
  $_predict(x, y);
  for (size_t k = 0; k < $_OUTPUTS; ++k) {
    if (@is_missing(y + k)) return 0;
    const $_real error = @math(fabs)(@next(from) - y[k]);
    if (error > @next(from)) return 0;
  }
  return 1;
}

/* 1 if $_predict gives the expected outputs for a few made-up samples, and for a NaN.
   Otherwise 0. */
@FUNCTION int $_self_test(void) {
  $_real x[$_INPUTS], y[$_OUTPUTS];
  @reader from;
  from.codes = @self_test_codes;
  from.numbers = @self_test_numbers;
  for (@code samples = @next_code(&from); samples > 0; --samples)
    if (!@passes(&from, x, y)) return 0;
  const @code required = @next_code(&from);
  if (required >= $_INPUTS) return 1;
  @set_missing(x + required);
  $_predict(x, y);
  return @is_missing(y);
}
)";

}  // namespace c_runtime

/// Each sample's inputs, then each output's expected value and tolerance. The last sample has a
/// gap, if the model takes one. A code gives its place, since NAN is no constant for every
/// compiler. The last code is an input whose gap must give NaN, if there is one.
inline CArrays self_test_arrays(const Model& model, bool single_precision) {
  constexpr std::size_t samples = 3;
  // The tolerance allows for a small maths library, and for many times the simulated rounding.
  constexpr double library_error = 1e-4;
  constexpr double margin = 64;
  const double rounding =
      single_precision ? float_rounding : std::numeric_limits<double>::epsilon() / 2;

  Array<double> rows = telling_probe_rows(model, samples);
  for (double& value : rows.storage()) {
    value = single_precision ? narrowed(value) : value;
  }
  const std::vector<bool> takes_gaps = model.parts().inputs_that_take_gaps();
  if (const auto gap = std::find(takes_gaps.begin(), takes_gaps.end(), true);
      gap != takes_gaps.end()) {
    rows(samples - 1, gap - takes_gaps.begin()) = std::numeric_limits<double>::quiet_NaN();
  }

  const Array<double> expected = model.predict(rows);
  const Array<double> variation = typical_variation(model.parts(), expected);
  Random random(0);
  Array<double> moved = rows;
  jitter(moved, 2 * rounding, random);
  const Model unbounded = without_bounds(model);
  const Array<double> exact = unbounded.predict(rows);
  const Array<double> rounded = jittered(unbounded, 2 * rounding).predict(moved);

  CArrays arrays;
  arrays.codes.push_back(samples);
  for (std::size_t r = 0; r < samples; ++r) {
    const std::span<double> x(&rows(r, 0), model.inputs());
    const auto gap = std::ranges::find_if(x, [](double value) { return std::isnan(value); });
    arrays.codes.push_back(static_cast<std::size_t>(gap - x.begin()));
    if (gap != x.end()) {
      *gap = 0;
    }
    arrays.add_numbers(x);
    for (std::size_t k = 0; k < model.outputs(); ++k) {
      double error = rounding * std::abs(expected(r, k));
      for (std::size_t other = 0; other < samples; ++other) {
        error = std::max(error, std::abs(rounded(other, k) - exact(other, k)));
      }
      arrays.add_numbers(
          std::array{expected(r, k), library_error * variation(r, k) + margin * error});
    }
  }
  arrays.codes.push_back(static_cast<std::size_t>(
      std::find(takes_gaps.begin(), takes_gaps.end(), false) - takes_gaps.begin()));
  return arrays;
}

}  // namespace bpnn::detail
