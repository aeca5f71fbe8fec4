// Reading a table, making a dataset of it and predicting it. The arguments are the rows, and
// whether there are categories, dates and gaps beside the numbers.

#include <benchmark/benchmark.h>

#include <bpnn/bpnn.hpp>
#include <bpnn/io/table.hpp>
#include <random>
#include <sstream>

namespace {

std::string simulated(const benchmark::State& state) {
  const bool is_mixed = state.range(1) != 0;
  std::mt19937 random(1);
  const auto below = [&](unsigned limit) { return random() % limit; };
  std::ostringstream out;
  out << (is_mixed ? "time,city,wood,count,e,f,g,h,i,y\n" : "a,b,c,d,e,f,g,h,i,y\n") << std::fixed;
  for (std::int64_t r = 0; r < state.range(0); ++r) {
    if (is_mixed) {
      out << 2015 + below(8) << "-0" << 1 + below(9) << '-' << 10 + below(19) << ' '
          << 10 + below(14) << ':' << 10 + below(50) << ",city "
          << static_cast<char>('a' + below(26)) << static_cast<char>('a' + below(12)) << ','
          << (below(2) == 0 ? "oak" : "\"fir, red\"") << ','
          << (below(10) == 0 ? "NA" : std::to_string(below(50))) << ',';
    }
    for (int c = is_mixed ? 4 : 0; c < 10; ++c) {
      out << static_cast<double>(below(4'000'000)) / 1e6 - 2 << (c < 9 ? ',' : '\n');
    }
  }
  return out.str();
}

/// It is linear, so that the time is that of the table and not of the networks.
bpnn::Model linear_model(const bpnn::Dataset& data) {
  const bpnn::Mlp::Layer ones{xt::ones<double>({std::size_t{1}, data.inputs.shape(1)}),
                              xt::zeros<double>({1}), bpnn::Linear{}};
  return bpnn::Model(bpnn::Mlp{{ones}}).with_names(data.schema);
}

template <class Work>
void time_rows(benchmark::State& state, Work work) {
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(work());
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

void table_read(benchmark::State& state) {
  const std::string content = simulated(state);
  time_rows(state, [&] { return bpnn::Table(content, "simulated").rows(); });
}

void table_dataset(benchmark::State& state) {
  const bpnn::Table table(simulated(state), "simulated");
  time_rows(state, [&] { return bpnn::dataset(table, {.targets = {"y"}}).rows(); });
}

void table_predict(benchmark::State& state) {
  const bpnn::Table table(simulated(state), "simulated");
  const bpnn::Model model = linear_model(bpnn::dataset(table, {.targets = {"y"}}));
  time_rows(state, [&] { return bpnn::predict(model, table).rows(); });
}

/// This one includes the reading.
void table_predict_stream(benchmark::State& state) {
  const std::string content = simulated(state);
  const bpnn::Model model =
      linear_model(bpnn::dataset(bpnn::Table(content, "simulated"), {.targets = {"y"}}));
  time_rows(state, [&] {
    std::istringstream in(content);
    std::size_t rows = 0;
    const auto count = [&](const bpnn::Table&, const bpnn::Predictions& all) {
      return [&] { rows += all.rows(); };
    };
    bpnn::predict_stream(model, in, count, {.threads = 1});
    return rows;
  });
}

void sizes(benchmark::internal::Benchmark* one) {
  one->ArgsProduct({{1000, 1'000'000}, {0, 1}})
      ->ArgNames({"rows", "mixed"})
      ->Unit(benchmark::kMillisecond);
}

BENCHMARK(table_read)->Apply(sizes);
BENCHMARK(table_dataset)->Apply(sizes);
BENCHMARK(table_predict)->Apply(sizes);
BENCHMARK(table_predict_stream)->Apply(sizes);

}  // namespace
