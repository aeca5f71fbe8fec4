// Mini-batch training in single precision, and what decides its speed.

#include "workload.hpp"

namespace {

using workload::Sizes;

template <class Activation, class Optimizer>
using FloatNetwork = bpnn::Network<Activation, Optimizer, bpnn::SquaredError<>, float>;

const Sizes sizes{8, 64, 64, 1};
constexpr std::size_t rows = 8192;

void adam(benchmark::State& state) {
  FloatNetwork<bpnn::Tanh, bpnn::Adam> net(sizes);
  workload::time_epochs(state, net, workload::smooth<float>(rows, sizes),
                        {.batch_size = state.range(0), .threads = 1});
  // Three products for each layer, but the first needs no deltas for its inputs.
  workload::count_flops(state, rows * 2.0 * (2 * 8 * 64 + 3 * 64 * 64 + 3 * 64));
}
BENCHMARK(adam)->Arg(32)->Arg(256);

void muon(benchmark::State& state) {
  FloatNetwork<bpnn::Tanh, bpnn::Muon> net(sizes);
  workload::time_epochs(state, net, workload::smooth<float>(rows, sizes),
                        {.batch_size = state.range(0), .threads = 1});
}
BENCHMARK(muon)->Arg(256);

void adam_dropout(benchmark::State& state) {
  FloatNetwork<bpnn::Tanh, bpnn::Adam> net(sizes, {}, {.dropout = 0.1});
  workload::time_epochs(state, net, workload::smooth<float>(rows, sizes),
                        {.batch_size = state.range(0)});
}
BENCHMARK(adam_dropout)->Arg(32);

// `forward`, `backward` and `step` on very few rows. The items are steps.
void adam_step(benchmark::State& state) {
  const Sizes widths{9, 64, 64, 1};
  FloatNetwork<bpnn::Tanh, bpnn::Adam> net(widths);
  const auto count = static_cast<std::size_t>(state.range(0));
  const auto data = workload::smooth<float>(256 * count, widths);
  for ([[maybe_unused]] auto iteration : state) {
    for (std::size_t r = 0; r < data.rows(); r += count) {
      net.forward({&data.x(r, 0), {2, count, widths[0]}});
      net.backward({&data.y(r, 0), {2, count, 1}});
      net.step();
    }
  }
  workload::count_samples(state, data.rows() / count);
}
BENCHMARK(adam_step)->ArgName("rows")->Arg(1)->Arg(2);

// One network on several threads. The arguments are the batch size and the threads.
void adam_shared(benchmark::State& state, const Sizes& widths) {
  FloatNetwork<bpnn::Relu, bpnn::Adam> net(widths);
  workload::time_epochs(
      state, net, workload::smooth<float>(rows, widths),
      {.batch_size = state.range(0), .threads = static_cast<std::size_t>(state.range(1))});
}
BENCHMARK_CAPTURE(adam_shared, 784_256_10, Sizes{784, 256, 10})
    ->ArgsProduct({{128}, {1, 2}})
    ->UseRealTime();
BENCHMARK_CAPTURE(adam_shared, 8_64_64_1, sizes)
    ->ArgsProduct({{32, 256, rows}, {1, 2}})
    ->UseRealTime();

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

}  // namespace
