#pragma once

#include <algorithm>
#include <bpnn/core/xtensor.hpp>
#include <cstddef>

// Without this, xtensor-blas 0.23 silently multiplies in plain loops, 40 times slower.
#ifndef HAVE_CBLAS
#define HAVE_CBLAS 1
#endif
#include <xtensor-blas/xblas_config.hpp>
// The configuration must come first.
#include <xtensor-blas/xblas.hpp>

namespace bpnn::detail {

/// A row-major matrix as BLAS takes it, to be used as it is or transposed.
template <class Real>
struct Operand {
  const Real* data;
  std::size_t stride;
  bool transposed = false;

  Operand transpose() const { return {data, stride, !transposed}; }
  cxxblas::Transpose flag() const { return transposed ? cxxblas::Trans : cxxblas::NoTrans; }
};

inline xt::blas_index_t blas_index(std::size_t size) { return static_cast<xt::blas_index_t>(size); }

/// c = a * b + keep * c, where a is `rows` by `depth` and b is `depth` by `columns`.
template <class Real>
void multiply(Operand<Real> a, Operand<Real> b, std::size_t rows, std::size_t columns,
              std::size_t depth, Real keep, Real* c, std::size_t c_stride) {
  cxxblas::gemm<xt::blas_index_t>(cxxblas::RowMajor, a.flag(), b.flag(), blas_index(rows),
                                  blas_index(columns), blas_index(depth), Real{1}, a.data,
                                  blas_index(a.stride), b.data, blas_index(b.stride), keep, c,
                                  blas_index(c_stride));
}

/// The upper triangle of c = scale * a * aᵀ + keep * c, where a is `size` by `depth`.
template <class Real>
void multiply_by_transpose(const Real* a, std::size_t size, std::size_t depth, std::size_t stride,
                           Real scale, Real keep, Real* c) {
  cxxblas::syrk<xt::blas_index_t>(cxxblas::RowMajor, cxxblas::Upper, cxxblas::NoTrans,
                                  blas_index(size), blas_index(depth), scale, a, blas_index(stride),
                                  keep, c, blas_index(size));
}

}  // namespace bpnn::detail
