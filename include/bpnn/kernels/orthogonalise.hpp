#pragma once

#include <bpnn/kernels/transpose.hpp>
#include <bpnn/kernels/vectors.hpp>

namespace bpnn::detail {

/// The working memory of `orthogonalise`, with its padding.
constexpr std::size_t orthogonalise_memory(std::size_t rows, std::size_t columns) {
  const std::size_t side = std::min(rows, columns);
  return round_up(rows * columns, max_lanes) + 3 * round_up(side * side, max_lanes) + max_lanes;
}

/// Moves every singular value of `matrix`, which is padded like a `Buffer`, to about 1, and keeps
/// the singular vectors. A Newton-Schulz step is X <- X (a + b XᵀX + c (XᵀX)²). These coefficients
/// raise small values quickly, and leave large ones between 0.68 and 1.2 (Jordan and others, 2024).
template <class Real>
BPNN_NOINLINE BPNN_API void orthogonalise(Real* matrix, std::size_t rows, std::size_t columns,
                                          Real* memory) {
  constexpr int steps = 4;
  constexpr double a = 3.4445;
  constexpr double b = -4.775;
  constexpr double c = 2.0315;
  const std::size_t size = rows * columns;
  const std::size_t side = std::min(rows, columns);
  const std::size_t length = size / side;
  Real* x = matrix;
  Real* spare = memory;
  Real* const gram = memory + round_up(size, max_lanes);
  Real* const inner_factor = gram + round_up(side * side, max_lanes);
  Real* const factor = inner_factor + round_up(side * side, max_lanes);
  const auto add_to_diagonal = [side](Real* square, double value) {
    for (std::size_t i = 0; i < side; ++i) {
      square[i * (side + 1)] += static_cast<Real>(value);
    }
  };

  const double norm = norm_of<Real>({x, size});
  scale_values(x, size, static_cast<Real>(1 / (norm + 1e-20)), x);
  if (rows < columns) {  // XᵀX is then the smaller square
    transpose<Real>({x, columns}, rows, columns, {spare, rows});
    std::swap(x, spare);
  }
  for (int step = 0; step < steps; ++step) {
    multiply<Real>({side, side, length, {x, side}, true, {x, side}, {gram, side}});
    scale_values(gram, side * side, static_cast<Real>(c), inner_factor);
    add_to_diagonal(inner_factor, b);
    multiply<Real>({side, side, side, {gram, side}, false, {inner_factor, side}, {factor, side}});
    add_to_diagonal(factor, a);
    multiply<Real>({length, side, side, {x, side}, false, {factor, side}, {spare, side}});
    std::swap(x, spare);
  }
  static_assert(steps % 2 == 0, "the result must end where the first step began");
  if (rows < columns) {
    transpose<Real>({x, rows}, columns, rows, {matrix, columns});
  }
}

BPNN_PREBUILT(void orthogonalise(float*, std::size_t, std::size_t, float*));
BPNN_PREBUILT(void orthogonalise(double*, std::size_t, std::size_t, double*));

}  // namespace bpnn::detail
