#include <bpnn/functions/activations.hpp>

#include "../support/checks.hpp"

TEST_CASE("sigmoid and tanh stay right when the compiler may reorder arithmetic") {
  for (int i = -3000; i <= 3000; ++i) {
    const volatile double x = i / 100.0;
    const bpnn::simd::Pack<double> pack(x);
    CHECK(std::abs(bpnn::Sigmoid::value(pack).get(0) - 1 / (1 + std::exp(-x))) < 1e-14);
    CHECK(std::abs(bpnn::Tanh::value(pack).get(0) - std::tanh(x)) < 1e-14);
  }
}
