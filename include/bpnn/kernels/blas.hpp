#pragma once

#include <bpnn/core/threads.hpp>
#include <bpnn/kernels/product.hpp>

#ifndef BPNN_USE_BLAS
#define BPNN_USE_BLAS 1
#endif

#if BPNN_USE_BLAS
#include <bpnn/core/xtensor.hpp>
#include <mutex>

// Without this, xtensor-blas 0.23 silently multiplies in plain loops, 40 times slower.
#ifndef HAVE_CBLAS
#define HAVE_CBLAS 1
#endif
#include <xtensor-blas/xblas_config.hpp>
// The configuration must come first.
#include <xtensor-blas/xblas.hpp>
#endif

namespace bpnn::detail {

#if BPNN_USE_BLAS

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

#endif

/// BLAS copies its operands into a cache-friendly order. That pays once b or c has as many values
/// as a layer of 512 by 512, unless a side is very short. The `crossover` benchmark measures it.
inline constexpr std::size_t blas_least_values = std::size_t{512} * 512;
inline constexpr std::size_t blas_least_side = 16;

/// `multiply`, or BLAS for a large product. Jobs keep off BLAS, whose builds differ in whether they
/// are safe from several threads and in how many threads they start.
template <class Real>
void multiply_any_size(const Product<Real>& p) {
#if BPNN_USE_BLAS
  if (std::min({p.rows, p.columns, p.depth}) >= blas_least_side &&
      std::max(p.rows, p.depth) * p.columns >= blas_least_values && !inside_job &&
      !kernel_choice().limited) {
    multiply_by_blas(p);
    return;
  }
#endif
  multiply(p);
}

}  // namespace bpnn::detail
