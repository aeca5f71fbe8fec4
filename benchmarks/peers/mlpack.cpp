// mlpack on the work of the `adam` benchmark.

#include <benchmark/benchmark.h>

#include <mlpack.hpp>

namespace {

void adam_mlpack(benchmark::State& state) {
  using arma::fmat;
  constexpr std::size_t rows = 8192;
  const fmat x = 2 * fmat(8, rows, arma::fill::randu) - 1;
  const fmat y = arma::sin(2 * x.row(0)) % x.row(7);
  mlpack::FFN<mlpack::MeanSquaredErrorType<fmat>, mlpack::GlorotInitialization, fmat> net;
  for (int layer = 0; layer < 2; ++layer) {
    net.Add<mlpack::Linear<fmat>>(64);
    net.Add<mlpack::TanH<fmat>>();
  }
  net.Add<mlpack::Linear<fmat>>(1);
  while (state.KeepRunningBatch(state.max_iterations)) {
    const auto samples = rows * static_cast<std::size_t>(state.max_iterations);
    ens::Adam adam(0.001, static_cast<std::size_t>(state.range(0)), 0.9, 0.999, 1e-8, samples, -1);
    net.Train(x, y, adam);
  }
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(rows));
}
BENCHMARK(adam_mlpack)->Arg(32)->Arg(256);

}  // namespace
