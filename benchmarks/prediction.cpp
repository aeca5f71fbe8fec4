// Prediction of one row by an 8-32-32-1 sigmoid network in single precision.

#include "workload.hpp"

#ifdef BPNN_HAVE_FANN
#include <floatfann.h>

#include "peers/fann.hpp"
#endif

namespace {

const workload::Sizes widths{8, 32, 32, 1};

template <class Predict>
void time_rows(benchmark::State& state, Predict predict) {
  auto data = workload::smooth<float>(256, widths);
  for ([[maybe_unused]] auto iteration : state) {
    for (std::size_t r = 0; r < data.rows(); ++r) {
      benchmark::DoNotOptimize(predict(std::span(data.x.data() + r * widths[0], widths[0])));
    }
  }
  workload::count_samples(state, data.rows());
}

void predict_row(benchmark::State& state) {
  const bpnn::Network<bpnn::Sigmoid, bpnn::Sgd, bpnn::SquaredError<>, float> net(widths);
  time_rows(state, [&](std::span<float> x) {
    float y = 0;
    net.predict(x, {&y, 1});
    return y;
  });
}
BENCHMARK(predict_row);

#ifdef BPNN_HAVE_FANN
void predict_row_fann(benchmark::State& state) {
  Fann net(widths, 0, 0);
  time_rows(state, [&](std::span<float> x) { return *fann_run(net.get(), x.data()); });
}
BENCHMARK(predict_row_fann);
#endif

}  // namespace
