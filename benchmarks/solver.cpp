// The time to RMSE 0.01 on 2000 points of the heart, with 1-60-1 and tanh: a mean over five starts.

#include "workload.hpp"

namespace {

void heart_solved(benchmark::State& state) {
  auto data = workload::heart(2000);
  data.x /= 1.81659;
  bpnn::Network<bpnn::Tanh, bpnn::LevenbergMarquardt> net({1, 60, 1}, {},
                                                          {.initializer = bpnn::NguyenWidrow{}});
  double worst = 0;
  for ([[maybe_unused]] auto iteration : state) {
    worst = std::max(worst, bpnn::train(net, data.x, data.y, {.goal = 0.01 * 0.01 / 2}).loss);
    net.reset(net.seed() + 1);
  }
  state.counters["rmse"] = std::sqrt(2 * worst);
}
BENCHMARK(heart_solved)
    ->Iterations(5)
    ->Repetitions(1)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
