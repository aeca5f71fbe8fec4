// The cost of one epoch of the heart's 1-5-1 network. The argument is the number of samples.

#include "peers/plain_loop.hpp"
#include "workload.hpp"

#ifdef BPNN_HAVE_FANN
#include <doublefann.h>

#include "peers/fann.hpp"
#endif

namespace {

constexpr double rate = 0.05;

auto heart_network() {
  return bpnn::Network<bpnn::Sigmoid, bpnn::Sgd>({1, 5, 1}, {.learning_rate = rate},
                                                 {.initializer = bpnn::Uniform{}});
}

workload::Data<double> samples(const benchmark::State& state) {
  return workload::heart(static_cast<std::size_t>(state.range(0)));
}

void heart_train(benchmark::State& state) {
  auto net = heart_network();
  workload::time_epochs(state, net, samples(state), {.shuffle = false});
  state.SetComplexityN(state.range(0));
}
BENCHMARK(heart_train)->RangeMultiplier(10)->Range(100, 1'000'000)->Complexity(benchmark::oN);

void heart_primitives(benchmark::State& state) {
  auto net = heart_network();
  const auto data = samples(state);
  for ([[maybe_unused]] auto iteration : state) {
    for (std::size_t r = 0; r < data.rows(); ++r) {
      net.forward(std::span(data.x.data() + r, 1));
      net.backward(std::span(data.y.data() + r, 1));
      net.step();
    }
  }
  workload::count_samples(state, data.rows());
}
BENCHMARK(heart_primitives)->Arg(100)->Arg(10'000);

void heart_fixed(benchmark::State& state) {
  bpnn::FixedNetwork<bpnn::Widths<1, 5, 1>, bpnn::Sigmoid, bpnn::Sgd> net(heart_network());
  const auto data = samples(state);
  for ([[maybe_unused]] auto iteration : state) {
    for (std::size_t r = 0; r < data.rows(); ++r) {
      net.forward({data.x.data()[r]});
      net.backward({data.y.data()[r]});
      net.step();
    }
    benchmark::DoNotOptimize(net);
  }
  workload::count_samples(state, data.rows());
}
BENCHMARK(heart_fixed)->Arg(100)->Arg(10'000);

void heart_restarts(benchmark::State& state) {
  auto net = heart_network();
  const auto data = samples(state);
  constexpr std::size_t epochs = 100;
  const bpnn::RestartOptions restarts{64, static_cast<std::size_t>(state.range(1))};
  for ([[maybe_unused]] auto iteration : state) {
    bpnn::train_restarts(net, data.x, data.y, {.max_epochs = epochs, .shuffle = false}, restarts);
  }
  workload::count_samples(state, data.rows() * epochs * restarts.count);
}
BENCHMARK(heart_restarts)
    ->ArgNames({"", "threads"})
    ->ArgsProduct({{10'000}, {1, 2}})
    ->UseRealTime();

void heart_plain_loop(benchmark::State& state) {
  PlainLoop net;
  const auto data = samples(state);
  for ([[maybe_unused]] auto iteration : state) {
    double loss = 0;
    for (std::size_t r = 0; r < data.rows(); ++r) {
      loss += net.learn(data.x.data()[r], data.y.data()[r], rate);
    }
    benchmark::DoNotOptimize(loss);
  }
  workload::count_samples(state, data.rows());
}
BENCHMARK(heart_plain_loop)->Arg(100)->Arg(10'000);

#ifdef BPNN_HAVE_FANN
void heart_fann(benchmark::State& state) {
  Fann({1, 5, 1}, static_cast<float>(rate), 0).time_epochs(state, samples(state));
}
BENCHMARK(heart_fann)->Arg(100)->Arg(10'000);
#endif

}  // namespace
