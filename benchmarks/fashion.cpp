// Fashion-MNIST (H. Xiao, K. Rasul and R. Vollgraf, 2017) with 784-128-10, ReLU and Adam.

#include <zlib.h>

#include "workload.hpp"

namespace {

/// The bytes after an IDX file's header, or none if the file is absent.
std::vector<unsigned char> read_idx(const std::string& name, std::size_t header, std::size_t size) {
  std::vector<unsigned char> bytes(header + size);
  gzFile file = gzopen((BPNN_FASHION_MNIST "/" + name).c_str(), "rb");
  const int read = gzread(file, bytes.data(), static_cast<unsigned>(bytes.size()));
  gzclose(file);
  bytes.erase(bytes.begin(), std::cmp_equal(read, bytes.size())
                                 ? bytes.begin() + static_cast<std::ptrdiff_t>(header)
                                 : bytes.end());
  return bytes;
}

std::optional<workload::Data<float>> read_set(const std::string& part, std::size_t count) {
  const auto pixels = read_idx(part + "-images-idx3-ubyte.gz", 16, count * 784);
  const auto labels = read_idx(part + "-labels-idx1-ubyte.gz", 8, count);
  if (pixels.empty() || labels.empty()) {
    return std::nullopt;
  }
  workload::Data<float> data{xt::zeros<float>({count, std::size_t{784}}),
                             xt::zeros<float>({count, std::size_t{10}})};
  std::ranges::transform(pixels, data.x.data(), [](float pixel) { return pixel / 255; });
  for (std::size_t r = 0; r < count; ++r) {
    data.y.at(r, labels[r]) = 1;
  }
  return data;
}

void fashion(benchmark::State& state) {
  const auto seen = read_set("train", 60'000);
  const auto test = read_set("t10k", 10'000);
  if (!seen || !test) {
    state.SkipWithError("install dataset-fashion-mnist");
    return;
  }
  bpnn::Network<bpnn::Relu, bpnn::Adam, bpnn::CrossEntropy, float> net({784, 128, 10});
  workload::time_epochs(state, net, *seen, {.batch_size = 128, .schedule = bpnn::cosine_decay(15)});
  const auto chances = net.predict(test->x);
  double right = 0;
  for (std::size_t r = 0; r < test->rows(); ++r) {
    const float* const row = &chances(r, 0);
    right += test->y(r, std::max_element(row, row + 10) - row);
  }
  state.counters["accuracy"] = right / static_cast<double>(test->rows());
}
BENCHMARK(fashion)->Iterations(15)->Repetitions(1);

}  // namespace
