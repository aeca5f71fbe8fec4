#pragma once

#include <bpnn/kernels/blas.hpp>

#if BPNN_USE_BLAS
#include <complex>
#include <mutex>

// Without this, xtensor-blas 0.23 silently multiplies in plain loops, 40 times slower.
#ifndef HAVE_CBLAS
#define HAVE_CBLAS 1
#endif
#include <xtensor-blas/xblas_config.hpp>
// The configuration must come first. The rest of xtensor-blas would only slow the build.
#include <xflens/cxxblas/drivers/drivers.tcc>
#include <xflens/cxxblas/level3/gemm.tcc>

namespace bpnn::detail {

/// The serial build of OpenBLAS has no locks, and users may train on threads of their own.
inline std::mutex blas_mutex;

template <class Real>
void multiply_by_blas(const Product<Real>& p) {
  const bool adds = p.addend.data != nullptr;
  for (std::size_t r = 0; adds && p.addend.data != p.c.data && r < p.rows; ++r) {
    std::copy_n(p.addend.row(r), p.columns, p.c.row(r));
  }
  {
    const auto index = [](std::size_t size) { return static_cast<xt::blas_index_t>(size); };
    const std::scoped_lock lock(blas_mutex);
    cxxblas::gemm<xt::blas_index_t>(
        cxxblas::RowMajor, p.a_transposed ? cxxblas::Trans : cxxblas::NoTrans, cxxblas::NoTrans,
        index(p.rows), index(p.columns), index(p.depth), Real{1}, p.a.data, index(p.a.stride),
        p.b.data, index(p.b.stride), Real(adds), p.c.data, index(p.c.stride));
  }
  for (std::size_t r = 0; p.factors != nullptr && r < p.rows; ++r) {
    for (std::size_t at = r * p.c.stride; at < r * p.c.stride + p.columns; ++at) {
      p.c.data[at] *= p.factors[at];
    }
  }
}

BPNN_PREBUILT(void multiply_by_blas(const Product<float>&));
BPNN_PREBUILT(void multiply_by_blas(const Product<double>&));

}  // namespace bpnn::detail

#endif
