// Mini-batch training in single precision, and what decides its speed.

#include "workload.hpp"

namespace {

using workload::Sizes;

template <class Activation, class Optimizer>
using FloatNetwork = bpnn::Network<Activation, Optimizer, bpnn::SquaredError<>, float>;

const Sizes sizes{8, 64, 64, 1};
constexpr std::size_t rows = 8192;

void count_flops(benchmark::State& state, double each_iteration) {
  state.counters["flops"] = {each_iteration, benchmark::Counter::kIsIterationInvariantRate};
}

void adam(benchmark::State& state) {
  FloatNetwork<bpnn::Tanh, bpnn::Adam> net(sizes);
  workload::time_epochs(state, net, workload::smooth<float>(rows, sizes),
                        {.batch_size = state.range(0)});
  // Three products for each layer, but the first needs no deltas for its inputs.
  count_flops(state, rows * 2.0 * (2 * 8 * 64 + 3 * 64 * 64 + 3 * 64));
}
BENCHMARK(adam)->Arg(32)->Arg(256)->UseRealTime();

void adam_restarts(benchmark::State& state) {
  FloatNetwork<bpnn::Tanh, bpnn::Adam> net(sizes);
  const auto data = workload::smooth<float>(rows, sizes);
  const bpnn::RestartOptions restarts{4, static_cast<std::size_t>(state.range(0))};
  for ([[maybe_unused]] auto iteration : state) {
    bpnn::train_restarts(net, data.x, data.y, {.max_epochs = 10, .batch_size = 256}, restarts);
  }
  workload::count_samples(state, rows * 10 * restarts.count);
}
BENCHMARK(adam_restarts)->ArgName("threads")->Arg(1)->Arg(2)->UseRealTime();

void sgemm(benchmark::State& state) {
  constexpr std::size_t size = 1024;
  const std::vector<float> a(size * size, 0.5F);
  std::vector<float> c(size * size);
  const bpnn::detail::SerialBlas serial;
  for ([[maybe_unused]] auto iteration : state) {
    bpnn::detail::multiply<float>({a.data(), size}, {a.data(), size}, size, size, size, 0, c.data(),
                                  size);
  }
  count_flops(state, 2.0 * size * size * size);
}
BENCHMARK(sgemm)->UseRealTime();

// Half the units die after some steps, so their state decays towards the subnormal numbers. The
// two arguments must cost the same.
template <class Optimizer>
void dead_units(benchmark::State& state) {
  FloatNetwork<bpnn::Relu, Optimizer> net(sizes, {.learning_rate = 0.001});
  const auto data = workload::smooth<float>(1024, sizes);
  bpnn::train(net, data.x, data.y, {.max_epochs = 1, .batch_size = 32});
  if (state.range(0) == 1) {
    xt::view(net.biases(0), xt::range(0, 32)) = -100;
    bpnn::train(net, data.x, data.y, {.max_epochs = 3000, .batch_size = 32});
  }
  workload::time_epochs(state, net, data, {.batch_size = 32});
}
BENCHMARK_TEMPLATE(dead_units, bpnn::Momentum)->ArgName("aged")->Arg(0)->Arg(1)->Iterations(50);
BENCHMARK_TEMPLATE(dead_units, bpnn::Adam)->ArgName("aged")->Arg(0)->Arg(1)->Iterations(50);

// The gradient of a few rows by either pass, for networks of 8-width-width-1.
void crossover(benchmark::State& state) {
  const auto width = static_cast<std::size_t>(state.range(0));
  const auto count = static_cast<std::size_t>(state.range(1));
  FloatNetwork<bpnn::Tanh, bpnn::Sgd> net({8, width, width, 1});
  const auto data = workload::smooth<float>(count, net.topology().sizes());
  bpnn::detail::Workspace<bpnn::Tanh, bpnn::SquaredError<>, float> workspace(net.topology(), {});
  const bpnn::detail::Rows<float> batch{data.x.data(), data.y.data(), nullptr, count};
  const float* const parameters = net.parameters().data();
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(
        state.range(2) == 1
            ? workspace.evaluate_blocks(parameters, batch, net.gradient().data(), false)
            : workspace.evaluate_samples(parameters, batch, net.gradient().data()));
  }
  workload::count_samples(state, count);
}
BENCHMARK(crossover)
    ->ArgNames({"width", "rows", "blas"})
    ->ArgsProduct({{8, 64, 256}, {2, 4, 8, 16}, {0, 1}});

}  // namespace
