#pragma once

#include <bpnn/dynamics/checks.hpp>
#include <bpnn/dynamics/model.hpp>

#include "networks.hpp"

/// Random networks of different lags, one of them linear, with weights small enough to be stable.
inline bpnn::DynamicParts random_dynamics(std::size_t inputs, std::size_t outputs,
                                          std::size_t networks = 5) {
  bpnn::Random random(10 * inputs + outputs);
  bpnn::DynamicParts parts{.inputs = inputs, .outputs = outputs, .gain = 0.4};
  for (std::size_t signal = 0; signal < inputs + outputs; ++signal) {
    parts.scaling.offset.push_back(random.uniform(-1, 1));
    parts.scaling.scale.push_back(random.uniform(0.5, 2));
  }
  for (std::size_t k = 0; k < outputs; ++k) {
    parts.trust.push_back(random.uniform());
    parts.errors.push_back({{0.1, 0.2, 0.5}, {0.5, 1, 2}});
  }
  for (std::size_t n = 0; n < networks; ++n) {
    bpnn::DynamicNetwork& network = parts.networks.emplace_back();
    network.units = n == 1 ? 0 : 3 + 3 * n;
    for (std::size_t signal = 0; signal < inputs + outputs; ++signal) {
      for (std::size_t lag = signal < inputs ? 2 * signal : 1; lag <= 2 + n % 3; ++lag) {
        network.values.push_back({signal, lag});
      }
    }
    network.parameters.resize(
        bpnn::detail::dynamic_parameters(network.values.size(), network.units, outputs));
    std::ranges::generate(network.parameters, [&] { return random.uniform(-0.25, 0.25); });
  }
  return parts;
}

inline Matrix first_rows(const Matrix& all, std::size_t count) {
  Matrix part = Matrix::from_shape({count, all.shape(1)});
  std::copy_n(all.data(), part.size(), part.data());
  return part;
}
