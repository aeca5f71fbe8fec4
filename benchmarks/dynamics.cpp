// `fit_dynamics` on simulated plants, and the calls of its model. Times are those of all threads
// together. With BPNN_BENCHMARK_DYNAMICS, it also fits the records in that folder.

#include <benchmark/benchmark.h>

#include <bpnn/dynamics/fit_dynamics.hpp>
#include <bpnn/io/table.hpp>

#include "../tests/support/plants.hpp"

namespace {

using Array = bpnn::Array<double>;

bpnn::Samples<double> start_of(const plants::Run& log, const bpnn::DynamicModel& system) {
  return {log.outputs.data(), {2, system.lags(), system.outputs()}};
}

/// The argument is the seed.
void fit_and_test(benchmark::State& state, const plants::Run& train, const plants::Run& test) {
  std::optional<bpnn::DynamicsFit> fit;
  for ([[maybe_unused]] auto iteration : state) {
    fit = bpnn::fit_dynamics({train}, {.seed = static_cast<std::uint64_t>(state.range(0))});
  }
  const auto& [system, summary] = fit.value();
  const Array run = system.simulate(test.inputs, start_of(test, system));
  const auto [lower, upper] = system.interval(test.inputs, start_of(test, system));
  double squares = 0;
  double covered = 0;
  const std::size_t first = system.lags() * system.outputs();
  for (std::size_t at = first; at < run.size(); ++at) {
    const double y = test.outputs.flat(at);
    squares += std::pow(run.flat(at) - y, 2);
    covered += lower.flat(at) <= y && y <= upper.flat(at) ? 1 : 0;
  }
  const auto count = static_cast<double>(run.size() - first);
  state.counters = {{"test", std::sqrt(squares / count)},
                    {"claimed", summary.error.free_run},
                    {"linear", summary.error.linear_free_run},
                    {"covered", covered / count}};
}

void add_fit(const std::string& name, const plants::Run& train, const plants::Run& test) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps it
  benchmark::RegisterBenchmark(("fit_dynamics/" + name).c_str(), fit_and_test, train, test)
      ->DenseRange(0, 1)
      ->Iterations(1)
      ->MeasureProcessCPUTime()
      ->Unit(benchmark::kSecond);
}

void add_plant(const std::string& name, const plants::Plant& plant, std::size_t rows) {
  constexpr double noise = 0.02;
  add_fit(name, plants::run(plant, rows, noise, 11), plants::run(plant, 2000, noise, 12));
}

/// Each NAME_train.csv has a NAME_test.csv, and both have the columns of one input and one output.
void add_records(const std::filesystem::path& folder) {
  const auto read = [&](const std::string& name) {
    const bpnn::Table table = bpnn::read_table(folder / name);
    return plants::Run{{table.numbers({0}), table.numbers({1})}, {}};
  };
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (const std::string name = file.path().filename().string(); name.ends_with("_train.csv")) {
      const std::string stem = name.substr(0, name.rfind('_'));
      add_fit(stem, read(name), read(stem + "_test.csv"));
    }
  }
}

bpnn::DynamicState fitted_state() {
  static const bpnn::DynamicModel system =
      bpnn::fit_dynamics({plants::run(plants::saturation(), 1000, 0.02, 11)}).model;
  return system.start({0}, {0});
}

void dynamics_step(benchmark::State& state) {
  bpnn::DynamicState now = fitted_state();
  bpnn::Random random(1);
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(now.step({random.uniform(-1, 1)}));
  }
}

/// The argument is the number of steps.
void dynamics_jacobian(benchmark::State& state) {
  const bpnn::DynamicState now = fitted_state();
  const std::vector<double> plan(static_cast<std::size_t>(state.range(0)), 0.1);
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(now.jacobian(plan));
  }
}

BENCHMARK(dynamics_step);
BENCHMARK(dynamics_jacobian)->Arg(30)->Arg(300)->Unit(benchmark::kMicrosecond);

}  // namespace

int main(int count, char** arguments) {
  benchmark::Initialize(&count, arguments);
  if (benchmark::ReportUnrecognizedArguments(count, arguments)) {
    return 1;
  }
  add_plant("linear", plants::linear(30), 1000);
  add_plant("saturation", plants::saturation(), 1000);
  add_plant("saturation_10000", plants::saturation(), 10'000);
  add_plant("backlash", plants::backlash(), 1000);
  add_plant("coupled", plants::coupled(), 1000);
  if (const char* const folder = std::getenv("BPNN_BENCHMARK_DYNAMICS")) {
    add_records(folder);
  }
  benchmark::RunSpecifiedBenchmarks();
}
