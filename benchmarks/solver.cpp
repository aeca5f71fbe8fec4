// Solvers. First, the time to RMSE 0.01 on 2000 points of the heart, with 1-60-1 and tanh: a mean
// over five starts.

#include "workload.hpp"

namespace {

template <class Solver>
void heart_solved(benchmark::State& state) {
  auto data = workload::heart(2000);
  data.x /= 1.81659;
  bpnn::Network<bpnn::Tanh, Solver> net({1, 60, 1}, {}, {.initializer = bpnn::NguyenWidrow{}});
  // The running loss of a solver is exact, and saves measuring it again.
  const bpnn::TrainOptions options{
      .max_epochs = 20'000, .goal = 0.01 * 0.01 / 2, .goal_rule = bpnn::GoalRule::running};
  double worst = 0;
  for ([[maybe_unused]] auto iteration : state) {
    worst = std::max(worst, bpnn::train(net, data.x, data.y, options).loss);
    net.reset(net.seed() + 1);
  }
  state.counters["rmse"] = std::sqrt(2 * worst);
}

void five_starts(benchmark::internal::Benchmark* run) {
  run->Iterations(5)->Repetitions(1)->Unit(benchmark::kMillisecond);
}
BENCHMARK(heart_solved<bpnn::LevenbergMarquardt>)->Name("heart_solved_lm")->Apply(five_starts);
BENCHMARK(heart_solved<bpnn::Lbfgs>)->Name("heart_solved_lbfgs")->Apply(five_starts);

// An iteration with 397 weights on 10,000 rows. The argument is the threads.
void marquardt_shared(benchmark::State& state) {
  const workload::Sizes sizes{9, 36, 1};
  const auto data = workload::smooth<double>(10'000, sizes);
  constexpr std::size_t iterations = 5;
  for ([[maybe_unused]] auto iteration : state) {
    bpnn::Network<bpnn::Tanh, bpnn::LevenbergMarquardt> net(sizes);
    bpnn::train(net, data.x, data.y,
                {.max_epochs = iterations, .threads = static_cast<std::size_t>(state.range(0))});
  }
  workload::count_samples(state, data.rows() * iterations);
}
BENCHMARK(marquardt_shared)->Arg(1)->Arg(2)->UseRealTime();

}  // namespace
