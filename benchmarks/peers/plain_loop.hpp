#pragma once

#include <array>
#include <bpnn/core/random.hpp>
#include <cmath>

/// The 1-5-1 network as one would write it by hand, with its sizes known to the compiler.
class PlainLoop {
 public:
  PlainLoop() {
    bpnn::Random random(1);
    for (std::size_t j = 0; j < units; ++j) {
      input_weights_[j] = random.uniform();
      biases_[j] = random.uniform();
      output_weights_[j] = random.uniform();
    }
  }

  double learn(double x, double target, double rate) {
    std::array<double, units> hidden{};
    double output = output_bias_;
    for (std::size_t j = 0; j < units; ++j) {
      hidden[j] = 1 / (1 + std::exp(-(input_weights_[j] * x + biases_[j])));
      output += output_weights_[j] * hidden[j];
    }
    const double error = output - target;
    for (std::size_t j = 0; j < units; ++j) {
      const double delta = error * output_weights_[j] * hidden[j] * (1 - hidden[j]);
      output_weights_[j] -= rate * error * hidden[j];
      input_weights_[j] -= rate * delta * x;
      biases_[j] -= rate * delta;
    }
    output_bias_ -= rate * error;
    return error * error / 2;
  }

 private:
  static constexpr std::size_t units = 5;
  std::array<double, units> input_weights_{};
  std::array<double, units> biases_{};
  std::array<double, units> output_weights_{};
  double output_bias_ = 0;
};
