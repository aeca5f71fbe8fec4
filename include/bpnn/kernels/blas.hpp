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

/// Multiply-adds that take about ten times as long as handing a job to another thread.
inline constexpr std::size_t least_job_work = std::size_t{1} << 19U;

/// Each value of the result is summed in the same order however the rows are shared.
template <class Real>
void multiply_in_team(const Product<Real>& whole, Team& team) {
  team.split(
      whole.rows, least_job_work / (whole.columns * whole.depth),
      [&](std::size_t first, std::size_t count) { multiply(whole.some_rows(first, count)); });
}

/// `multiply`, shared by the `team` if there is one, or BLAS for a large product. Jobs keep off
/// BLAS, whose builds differ in whether they are safe from several threads and in how many threads
/// they start.
template <class Real>
BPNN_NOINLINE void multiply_any_size(const Product<Real>& p, Team* team = nullptr) {
#if BPNN_USE_BLAS
  if (std::min({p.rows, p.columns, p.depth}) >= blas_least_side &&
      std::max(p.rows, p.depth) * p.columns >= blas_least_values && !inside_job &&
      !kernel_choice().limited) {
    multiply_by_blas(p);
    return;
  }
#endif
  if (team != nullptr) {
    multiply_in_team(p, *team);
  } else {
    multiply(p);
  }
}

}  // namespace bpnn::detail

#if BPNN_USE_BLAS && !defined(BPNN_COMPILED)
#include <bpnn/kernels/blas_impl.hpp>
#endif
