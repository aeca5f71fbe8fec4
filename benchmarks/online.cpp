// Online training of other shapes, with sigmoid units in double precision.

#include "workload.hpp"

#ifdef BPNN_HAVE_FANN
#include <doublefann.h>

#include "peers/fann.hpp"
#endif

namespace {

using workload::Sizes;
constexpr std::size_t rows = 1000;

template <class Optimizer>
void online(benchmark::State& state, const Sizes& sizes, Optimizer optimizer) {
  bpnn::Network<bpnn::Sigmoid, Optimizer> net(sizes, optimizer);
  workload::time_epochs(state, net, workload::smooth<double>(rows, sizes), {.shuffle = false});
}
BENCHMARK_CAPTURE(online, 2_4_1, Sizes{2, 4, 1}, bpnn::Momentum{0.01, 0.05});
BENCHMARK_CAPTURE(online, 8_32_1, Sizes{8, 32, 1}, bpnn::Sgd{0.01});
BENCHMARK_CAPTURE(online, 8_32_32_4, Sizes{8, 32, 32, 4}, bpnn::Sgd{0.01});

#ifdef BPNN_HAVE_FANN
void online_fann(benchmark::State& state, const Sizes& sizes, float momentum) {
  Fann(sizes, 0.01F, momentum).time_epochs(state, workload::smooth<double>(rows, sizes));
}
BENCHMARK_CAPTURE(online_fann, 2_4_1, Sizes{2, 4, 1}, 0.05F);
BENCHMARK_CAPTURE(online_fann, 8_32_1, Sizes{8, 32, 1}, 0);
BENCHMARK_CAPTURE(online_fann, 8_32_32_4, Sizes{8, 32, 32, 4}, 0);
#endif

}  // namespace
