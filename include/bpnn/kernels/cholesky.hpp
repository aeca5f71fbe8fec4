#pragma once

#include <bpnn/kernels/symmetric.hpp>
#include <bpnn/kernels/vectors.hpp>
#include <span>

namespace bpnn::detail {

/// The Cholesky factorisation A + shift I = UᵀU of a symmetric matrix, by blocks of rows (Golub and
/// Van Loan, Matrix Computations, section 4.2). A is row-major, and only its upper triangle counts.
template <class Real>
class Cholesky {
 public:
  explicit Cholesky(std::size_t size)
      : size_(size),
        stride_(padded_stride<Real>(size)),
        factor_(size * stride_),
        multipliers_(size * block) {}

  /// False if the sum is not positive definite, to working precision. Row i of U is
  /// (A[i] - Σ U[p][i] U[p]) / U[i][i], summed over the rows p above it.
  bool factor(std::span<const Real> matrix, double shift) {
    for (std::size_t first = 0; first < size_; first += block) {
      const std::size_t end = std::min(first + block, size_);
      for (std::size_t i = first; i < end; ++i) {
        std::fill(row(i) + first, row(i) + i, Real{0});
        std::copy_n(&matrix[i * size_ + i], size_ - i, row(i) + i);
        row(i)[i] += static_cast<Real>(shift);
      }
      take_multipliers(0, first, first);
      subtract_rows({0, first}, {first, end}, {first, size_});
      for (std::size_t i = first; i < end; ++i) {
        subtract_rows({first, i}, {i, i + 1}, {first, size_});
        if (!(row(i)[i] > 0)) {
          return false;
        }
        scale_values(row(i) + first, size_ - first, 1 / std::sqrt(row(i)[i]), row(i) + first);
        take_multipliers(i, i + 1, first);
      }
    }
    return true;
  }

  /// Multiplies `values` by the inverse: forward substitution with Uᵀ, then backward with U.
  void solve(std::span<Real> values) const {
    for (std::size_t i = 0; i < size_; ++i) {
      values[i] /= row(i)[i];
      add_scaled<Real>(values.subspan(i + 1), -values[i], after_diagonal(i), values.subspan(i + 1));
    }
    for (std::size_t i = size_; i-- > 0;) {
      values[i] -= static_cast<Real>(inner<Real>(after_diagonal(i), values.subspan(i + 1)));
      values[i] /= row(i)[i];
    }
  }

  /// The trace of the inverse, which is the sum of the squares of V = U⁻ᵀ. Row i of V is
  /// (I[i] - Σ U[p][i] V[p]) / U[i][i]. V is lower triangular, and replaces the factor.
  double take_inverse_trace() {
    double trace = 0;
    for (std::size_t first = 0; first < size_; first += block) {
      const std::size_t end = std::min(first + block, size_);
      take_multipliers(0, end, first);
      for (std::size_t i = 0; i < end; ++i) {
        std::fill(row(i) + (i < first ? first : 0), row(i) + end, Real{0});
      }
      // In each strip of columns, the rows above the strip are zero.
      for (std::size_t left = 0; left < first; left += 2 * block) {
        subtract_rows({left, first}, {first, end}, {left, std::min(left + 2 * block, first)});
      }
      for (std::size_t i = first; i < end; ++i) {
        row(i)[i] = 1;
        subtract_rows({first, i}, {i, i + 1}, {0, end});
        scale_values(row(i), end, -1 / multipliers_.data()[i * block + i - first], row(i));
        trace += inner<Real>({row(i), end}, {row(i), end});
      }
    }
    return trace;
  }

 private:
  /// Rows that are finished together. More would leave more work for the slower row-by-row part.
  static constexpr std::size_t block = 16;

  struct Range {
    std::size_t begin;
    std::size_t end;
    std::size_t size() const { return end - begin; }
  };

  Real* row(std::size_t i) { return factor_.data() + i * stride_; }
  const Real* row(std::size_t i) const { return factor_.data() + i * stride_; }
  std::span<const Real> after_diagonal(std::size_t i) const {
    return {row(i) + i + 1, size_ - i - 1};
  }

  /// Copies -U[p][i] for these rows p, and for the block of columns i that begins at `first`.
  void take_multipliers(std::size_t begin, std::size_t end, std::size_t first) {
    for (std::size_t p = begin; p < end; ++p) {
      std::array<Real, block> values;
      std::copy_n(row(p) + first, block, values.begin());
      std::ranges::transform(values, multipliers_.data() + p * block, std::negate());
    }
  }

  /// Subtracts U[p][i] times row p from row i, for p in `sources` and i in `targets`.
  void subtract_rows(Range sources, Range targets, Range columns) {
    Real* const corner = row(targets.begin) + columns.begin;
    multiply<Real>(
        {.rows = targets.size(),
         .columns = columns.size(),
         .depth = sources.size(),
         .a = {multipliers_.data() + sources.begin * block + targets.begin % block, block},
         .a_transposed = true,
         .b = {row(sources.begin) + columns.begin, stride_},
         .c = {corner, stride_},
         .addend = {corner, stride_}});
  }

  std::size_t size_;
  std::size_t stride_;
  Buffer<Real> factor_;
  Buffer<Real> multipliers_;
};

}  // namespace bpnn::detail
