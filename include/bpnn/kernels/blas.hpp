#pragma once

#include <bpnn/core/threads.hpp>
#include <bpnn/kernels/product.hpp>

#ifndef BPNN_USE_BLAS
#define BPNN_USE_BLAS 1
#endif

namespace bpnn::detail {

#if BPNN_USE_BLAS

template <class Real>
BPNN_API void multiply_by_blas(const Product<Real>& p);

#endif

/// BLAS copies its operands into a cache-friendly order. That pays once b or c has as many values
/// as a layer of 512 by 512, unless a side is very short. The `crossover` benchmark measures it.
inline constexpr std::size_t blas_least_values = std::size_t{512} * 512;
inline constexpr std::size_t blas_least_side = 16;

/// `multiply`, or BLAS for a large product. Jobs keep off BLAS, whose builds differ in whether they
/// are safe from several threads and in how many threads they start.
template <class Real>
BPNN_NOINLINE void multiply_any_size(const Product<Real>& p) {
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

#if BPNN_USE_BLAS && !defined(BPNN_COMPILED)
#include <bpnn/kernels/blas_impl.hpp>
#endif
