// Prediction of one row by an 8-32-32-1 sigmoid network.

#include "workload.hpp"

#ifdef BPNN_HAVE_FANN
#include <floatfann.h>

#include "peers/fann.hpp"
#endif

namespace {

const workload::Sizes widths{8, 32, 32, 1};

template <class Real, class Predict>
void time_rows(benchmark::State& state, Predict predict) {
  auto data = workload::smooth<Real>(256, widths);
  for ([[maybe_unused]] auto iteration : state) {
    for (std::size_t r = 0; r < data.rows(); ++r) {
      benchmark::DoNotOptimize(predict(std::span(data.x.data() + r * widths[0], widths[0])));
    }
  }
  workload::count_samples(state, data.rows());
}

template <class Real, class Predictor>
void time_predictor(benchmark::State& state, const Predictor& predictor) {
  time_rows<Real>(state, [&](std::span<Real> x) {
    Real y = 0;
    predictor.predict(x, {&y, 1});
    return y;
  });
}

template <class Real>
using SigmoidNetwork = bpnn::Network<bpnn::Sigmoid, bpnn::Sgd, bpnn::SquaredError<>, Real>;

void predict_row(benchmark::State& state) {
  time_predictor<float>(state, SigmoidNetwork<float>(widths));
}
BENCHMARK(predict_row);

void predict_row_fixed(benchmark::State& state) {
  using Net = bpnn::FixedNetwork<bpnn::Widths<8, 32, 32, 1>, bpnn::Sigmoid, bpnn::Sgd,
                                 bpnn::SquaredError<>, float>;
  Net net;
  benchmark::DoNotOptimize(net);
  time_rows<float>(state, [&](std::span<float> row) {
    Net::Inputs x;
    std::copy_n(row.begin(), x.size(), x.begin());
    return net.predict(x)[0];
  });
}
BENCHMARK(predict_row_fixed);

void predict_row_double(benchmark::State& state) {
  time_predictor<double>(state, SigmoidNetwork<double>(widths));
}
BENCHMARK(predict_row_double);

void predict_row_model(benchmark::State& state) {
  time_predictor<double>(state, bpnn::Model(SigmoidNetwork<double>(widths)));
}
BENCHMARK(predict_row_model);

#ifdef BPNN_HAVE_FANN
void predict_row_fann(benchmark::State& state) {
  Fann net(widths, 0, 0);
  time_rows<float>(state, [&](std::span<float> x) { return *fann_run(net.get(), x.data()); });
}
BENCHMARK(predict_row_fann);
#endif

}  // namespace
