// Matrix products in single precision: the best speed of BLAS, and where it overtakes our kernels.

#include "workload.hpp"

namespace {

using bpnn::detail::Buffer;
using bpnn::detail::Product;

Buffer<float> halves(std::size_t count) {
  Buffer<float> values(count);
  std::ranges::fill(values.span(), 0.5F);
  return values;
}

void sgemm(benchmark::State& state) {
  constexpr std::size_t n = 1024;
  const Buffer<float> a = halves(n * n);
  Buffer<float> c(n * n);
  for ([[maybe_unused]] auto iteration : state) {
    bpnn::detail::multiply_by_blas<float>(
        {n, n, n, {a.data(), n}, false, {a.data(), n}, {c.data(), n}});
  }
  workload::count_flops(state, 2.0 * n * n * n);
}
BENCHMARK(sgemm);

// The products of a square layer for 128 rows: its outputs, then the gradient of its weights.
void crossover(benchmark::State& state) {
  constexpr std::size_t block = bpnn::detail::block_rows;
  const auto n = static_cast<std::size_t>(state.range(0));
  const Buffer<float> x = halves(block * n);
  const Buffer<float> weights = halves(n * n);
  Buffer<float> y(block * n);
  Buffer<float> gradient(n * n);
  void (*const multiply)(const Product<float>&) =
      state.range(1) == 1 ? bpnn::detail::multiply_by_blas<float> : bpnn::detail::multiply<float>;
  for ([[maybe_unused]] auto iteration : state) {
    multiply({block, n, n, {x.data(), n}, false, {weights.data(), n}, {y.data(), n}});
    multiply({n, n, block, {x.data(), n}, true, {y.data(), n}, {gradient.data(), n}});
  }
  workload::count_flops(state, 4.0 * static_cast<double>(block * n * n));
}
BENCHMARK(crossover)->ArgNames({"width", "blas"})->ArgsProduct({{64, 256, 512, 1024}, {0, 1}});

}  // namespace
