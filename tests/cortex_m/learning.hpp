#pragma once

#include <bpnn/fixed_network.hpp>

template <class Optimizer>
using Learner =
    bpnn::FixedNetwork<bpnn::Widths<2, 8, 1>, bpnn::Tanh, Optimizer, bpnn::SquaredError<>, float>;

/// Learns x0 * x1 from 2000 samples, of which every hundredth is broken. Returns the skipped steps.
template <class Net>
unsigned learn_product(Net& net) {
  bpnn::Random random(1);
  const auto next = [&] { return static_cast<float>(random.bits() >> 48U) / 32768 - 1; };
  unsigned skipped = 0;
  for (int i = 0; i < 2000; ++i) {
    const std::array x{next(), next()};
    net.forward(x);
    net.backward({i % 100 == 0 ? std::numeric_limits<float>::quiet_NaN() : x[0] * x[1]});
    skipped += net.step() ? 0 : 1;
  }
  return skipped;
}
