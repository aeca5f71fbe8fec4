// Teaches: `PerLayer`, and finding anomalies with an autoencoder. Eight sensors watch a machine
// that has only two degrees of freedom. A network learns to copy their readings through a layer of
// two units, which it can do only for readings that agree with each other.
//
//     autoencoder
//
// Expect alarms for about 1% of healthy readings, and for nearly all in which one sensor is off by
// 0.3. This file needs nothing but bpnn.

#include <algorithm>
#include <bpnn/network.hpp>
#include <iostream>

namespace {

constexpr std::size_t sensors = 8;

/// A row for each reading. One sensor in each row is off by `fault`.
bpnn::Array<double> readings(std::size_t rows, double fault, bpnn::Random& random) {
  auto values = bpnn::Array<double>::from_shape({rows, sensors});
  for (std::size_t r = 0; r < rows; ++r) {
    const double load = random.uniform(-1, 1);
    const double speed = random.uniform(-1, 1);
    for (std::size_t s = 0; s < sensors; ++s) {
      const auto angle = static_cast<double>(s);
      values(r, s) = std::sin(load * std::cos(angle) + speed * std::sin(angle) + angle / 8) +
                     0.02 * random.normal();
    }
    values(r, random.below(sensors)) += fault;
  }
  return values;
}

}  // namespace

int main() {
  // The narrow layer is linear, so that it does not saturate.
  bpnn::Network<bpnn::PerLayer<bpnn::Tanh, bpnn::Linear, bpnn::Tanh>, bpnn::Adam> coder(
      {sensors, 16, 2, 16, sensors}, {.learning_rate = 0.01});
  bpnn::Random random(1);
  const bpnn::Array<double> healthy = readings(2000, 0, random);
  bpnn::train(coder, healthy, healthy, {.max_epochs = 200, .schedule = bpnn::cosine_decay(200)});

  // The squared error of each row's copy, from the least to the greatest.
  const auto sorted_errors = [&](const bpnn::Array<double>& rows) {
    const bpnn::Array<double> copies = coder.predict(rows);
    std::vector<double> errors(rows.shape(0));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      errors[i / sensors] += std::pow(copies.flat(i) - rows.flat(i), 2);
    }
    std::ranges::sort(errors);
    return errors;
  };

  // The limit comes from healthy readings that the network has not learned from.
  const double limit = sorted_errors(readings(1000, 0, random))[990];
  const auto alarms = [&](double fault) {
    const std::vector<double> errors = sorted_errors(readings(1000, fault, random));
    return static_cast<double>(errors.end() - std::ranges::upper_bound(errors, limit)) / 10;
  };
  std::cout << "alarms: healthy " << alarms(0) << "%, faulty " << alarms(0.3) << "%\n";
}
