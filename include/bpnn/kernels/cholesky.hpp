#pragma once

#include <bpnn/kernels/blas.hpp>
#include <bpnn/kernels/vectors.hpp>
#include <span>
#include <vector>
#include <xtensor-blas/xlapack.hpp>

namespace bpnn::detail {

/// The factors of a symmetric matrix plus a multiple of the identity. Matrices are row-major, and
/// only their upper triangle is read: to LAPACK that is the lower one.
template <class Real>
class Cholesky {
 public:
  explicit Cholesky(std::size_t size) : size_(size), factor_(size * size) {}

  /// False if the sum is not positive definite, to working precision.
  bool factor(std::span<const Real> matrix, double shift) {
    std::ranges::copy(matrix, factor_.begin());
    for (std::size_t i = 0; i < size_; ++i) {
      factor_[i * size_ + i] += static_cast<Real>(shift);
    }
    return cxxlapack::potrf<xt::blas_index_t>('L', n(), factor_.data(), n()) == 0;
  }

  /// Multiplies `values` by the inverse.
  void solve(std::span<Real> values) const {
    cxxlapack::potrs<xt::blas_index_t>('L', n(), 1, factor_.data(), n(), values.data(), n());
  }

  /// The trace of the inverse. This uses up the factors.
  double take_inverse_trace() {
    cxxlapack::trtri<xt::blas_index_t>('L', 'N', n(), factor_.data(), n());
    double trace = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      const std::span<const Real> row(&factor_[i * size_ + i], size_ - i);
      trace += inner(row, row);
    }
    return trace;
  }

 private:
  xt::blas_index_t n() const { return blas_index(size_); }

  std::size_t size_;
  std::vector<Real> factor_;
};

}  // namespace bpnn::detail
