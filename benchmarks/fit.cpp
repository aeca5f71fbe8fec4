// One call to `fit` with its defaults, on one thread.

#include <cstdlib>
#include <fstream>

#include "workload.hpp"

namespace {

/// The CSV that BPNN_BENCHMARK_TABLE names, or else a simulated table of 1030 rows and 8 inputs.
workload::Data<double> table_to_fit() {
  const char* const path = std::getenv("BPNN_BENCHMARK_TABLE");
  if (path == nullptr) {
    auto data = workload::smooth<double>(1030, {8, 1});
    bpnn::Random random(2);
    std::ranges::for_each(data.y, [&](double& y) { y += 0.1 * random.normal(); });
    return data;
  }
  std::ifstream file(path);
  std::string header;
  std::getline(file, header);
  const auto inputs = static_cast<std::size_t>(std::ranges::count(header, ','));
  std::vector<double> x;
  std::vector<double> y;
  for (double value = 0; file >> value; file.ignore()) {
    (x.size() == (y.size() + 1) * inputs ? y : x).push_back(value);
  }
  if (!file.eof() || y.empty() || x.size() != y.size() * inputs) {
    throw std::runtime_error(
        "BPNN_BENCHMARK_TABLE: expected a header, then only numbers and commas");
  }
  return {xt::adapt(x, {y.size(), inputs}), xt::adapt(y)};
}

void fit(benchmark::State& state) {
  const auto data = table_to_fit();
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(bpnn::fit(data.x, data.y, {.threads = 1}));
  }
}
BENCHMARK(fit)->Iterations(1)->Repetitions(3)->Unit(benchmark::kMillisecond);

}  // namespace
