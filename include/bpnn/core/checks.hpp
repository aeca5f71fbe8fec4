#pragma once

#include <bpnn/core/errors.hpp>
#include <bpnn/core/samples.hpp>
#include <cmath>
#include <limits>
#include <numeric>

namespace bpnn {

/// Rows in one call. BLAS counts in `int`.
inline constexpr std::size_t max_rows = 2'000'000'000;

namespace detail {

[[noreturn]] BPNN_COLD inline void reject_inputs(const char* name, Shape shape, std::size_t inputs,
                                                 const char* remedy = "") {
  const bool column = shape.rank == 1 && inputs == 1 && shape.columns > 1;
  const bool transposed = shape.rank == 2 && shape.rows == inputs && shape.columns != inputs;
  reject(name, ": expected shape (", inputs, ") for one sample or (rows, ", inputs, ") with 1 to ",
         max_rows, " rows, got ", shape.describe(),
         column       ? "; for many samples pass xt::view(x, xt::all(), xt::newaxis())"
         : transposed ? "; each sample is a row, so try xt::transpose"
                      : remedy);
}

inline void check_inputs(const char* name, Shape shape, std::size_t inputs) {
  if (shape.columns != inputs || shape.rows == 0 || shape.rows > max_rows) {
    reject_inputs(name, shape, inputs);
  }
}

/// Rank 1 is one sample's targets, or the only column.
inline void check_targets(const char* name, Shape shape, std::size_t rows, std::size_t outputs) {
  const bool matches = (shape.rows == rows && shape.columns == outputs) ||
                       (shape.rank == 1 && outputs == 1 && shape.columns == rows);
  if (!matches) {
    reject(
        name, ": expected shape (", rows, ", ", outputs,
        "), a row for each row of the inputs and a column for each output, got ", shape.describe(),
        outputs > 1 && shape.size() == rows ? "; for class labels pass bpnn::one_hot(labels)" : "");
  }
}

inline void check_output_size(std::size_t size, std::size_t rows, std::size_t outputs) {
  if (size != rows * outputs) {
    reject("out: expected room for ", rows * outputs, " values, got ", size);
  }
}

/// x * 0 is zero for a finite x and otherwise NaN. Compilers turn these sums into SIMD.
template <class Real>
BPNN_NOINLINE BPNN_API bool all_finite(std::span<const Real> values) {
  constexpr std::size_t chunk = 128 / sizeof(Real);
  Real total = 0;
  std::size_t i = 0;
  if (values.size() >= 2 * chunk) {
    std::array<Real, chunk> sums{};
    for (; i + chunk <= values.size(); i += chunk) {
      BPNN_UNROLL
      for (std::size_t k = 0; k < chunk; ++k) {
        sums[k] += values[i + k] * 0;
      }
    }
    total = std::accumulate(sums.begin(), sums.end(), total);
  }
  return total == 0 && std::all_of(values.begin() + static_cast<std::ptrdiff_t>(i), values.end(),
                                   [](Real value) { return std::isfinite(value); });
}

template <class Real>
BPNN_COLD void reject_non_finite(const char* name, const Real* values, std::size_t columns) {
  std::size_t i = 0;
  while (std::isfinite(values[i])) {
    ++i;
  }
  reject(name, ": expected finite numbers, got ", values[i], " at row ", i / columns, ", column ",
         i % columns, " (counting from 0)");
}

template <class Real>
BPNN_INLINE void check_finite(const char* name, const Real* values, std::size_t rows,
                              std::size_t columns) {
  const std::size_t count = rows * columns;
  if (count == 1 ? !std::isfinite(*values) : !all_finite<Real>({values, count})) {
    reject_non_finite(name, values, columns);
  }
}

/// Gives `array` the shape of a result for inputs of shape `given`.
template <class Real>
BPNN_NOINLINE BPNN_API void shape_result(Array<Real>& array, Shape given, std::size_t outputs) {
  typename Array<Real>::shape_type shape(given.rank, given.rows);
  shape.back() = outputs;
  array.resize(shape);
}

BPNN_PREBUILT(bool all_finite(std::span<const float>));
BPNN_PREBUILT(bool all_finite(std::span<const double>));
BPNN_PREBUILT(void shape_result(Array<float>&, Shape, std::size_t));
BPNN_PREBUILT(void shape_result(Array<double>&, Shape, std::size_t));

}  // namespace detail
}  // namespace bpnn
