#pragma once

#include <benchmark/benchmark.h>

#include <bpnn/bpnn.hpp>

namespace workload {

using Sizes = std::vector<std::size_t>;

template <class Real>
struct Data {
  bpnn::Array<Real> x;
  bpnn::Array<Real> y;

  std::size_t rows() const { return x.shape(0); }
};

inline Data<double> heart(std::size_t rows) {
  bpnn::Array<double> x = xt::linspace(-1.81659, 1.81659, rows);
  x.reshape({rows, 1});
  return {x, xt::cbrt(x * x) + 0.9 * xt::sqrt(3.3 - x * x) * xt::sin(10 * std::numbers::pi * x)};
}

/// Inputs on [-1, 1), and targets that are smooth in them.
template <class Real>
Data<Real> smooth(std::size_t rows, const Sizes& sizes) {
  Data<Real> data{xt::zeros<Real>({rows, sizes.front()}), xt::zeros<Real>({rows, sizes.back()})};
  bpnn::Random random(1);
  std::ranges::generate(data.x.storage(), [&] { return static_cast<Real>(random.uniform(-1, 1)); });
  for (std::size_t r = 0; r < rows; ++r) {
    for (std::size_t k = 0; k < sizes.back(); ++k) {
      data.y(r, k) = std::sin(2 * data.x(r, k % sizes.front())) * data.x(r, sizes.front() - 1);
    }
  }
  return data;
}

/// Reports samples a second, as `items_per_second`.
inline void count_samples(benchmark::State& state, std::size_t each_iteration) {
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(each_iteration));
}

/// Reports floating-point operations a second, as `flops`.
inline void count_flops(benchmark::State& state, double each_iteration) {
  state.counters["flops"] = {each_iteration, benchmark::Counter::kIsIterationInvariantRate};
}

/// Makes each iteration of the benchmark one epoch of a single call to `train`.
template <class Net, class Real>
void time_epochs(benchmark::State& state, Net& net, const Data<Real>& data,
                 bpnn::TrainOptions options) {
  while (state.KeepRunningBatch(state.max_iterations)) {
    options.max_epochs = static_cast<std::size_t>(state.max_iterations);
    if (bpnn::train(net, data.x, data.y, options).stop != bpnn::Stop::epoch_limit) {
      state.SkipWithError("training stopped early");
    }
  }
  count_samples(state, data.rows());
}

}  // namespace workload
