#pragma once

#include <bpnn/kernels/blas.hpp>
#include <bpnn/kernels/vectors.hpp>
#include <span>
#include <vector>

// Only the declarations: all of xlapack.hpp would slow every program's build.
#include <xflens/cxxlapack/netlib/netlib.h>

namespace bpnn::detail {

/// The factors of a symmetric matrix plus a multiple of the identity. Matrices are row-major, and
/// only their upper triangle is read: to LAPACK that is the lower one.
template <class Real>
class Cholesky {
 public:
  explicit Cholesky(std::size_t size) : size_(size), n_(blas_index(size)), factor_(size * size) {}

  /// False if the sum is not positive definite, to working precision.
  bool factor(std::span<const Real> matrix, double shift) {
    std::ranges::copy(matrix, factor_.begin());
    for (std::size_t i = 0; i < size_; ++i) {
      factor_[i * size_ + i] += static_cast<Real>(shift);
    }
    int status = 0;
    pick(cxxlapack::spotrf_, cxxlapack::dpotrf_)("L", &n_, factor_.data(), &n_, &status);
    return status == 0;
  }

  /// Multiplies `values` by the inverse.
  void solve(std::span<Real> values) const {
    const int columns = 1;
    int status = 0;
    pick(cxxlapack::spotrs_, cxxlapack::dpotrs_)("L", &n_, &columns, factor_.data(), &n_,
                                                 values.data(), &n_, &status);
  }

  /// The trace of the inverse. This uses up the factors.
  double take_inverse_trace() {
    int status = 0;
    pick(cxxlapack::strtri_, cxxlapack::dtrtri_)("L", "N", &n_, factor_.data(), &n_, &status);
    double trace = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      const std::span<const Real> row(&factor_[i * size_ + i], size_ - i);
      trace += inner(row, row);
    }
    return trace;
  }

 private:
  template <class Single, class Double>
  static auto pick(Single single, Double twice) {
    return std::get<sizeof(Real) / 8>(std::pair(single, twice));
  }

  std::size_t size_;
  int n_;
  std::vector<Real> factor_;
};

}  // namespace bpnn::detail
