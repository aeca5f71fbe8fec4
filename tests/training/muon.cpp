#include "../support/instruction_sets.hpp"
#include "../support/networks.hpp"

namespace {

using MuonNet = MixedNet<bpnn::Muon>;

/// What the Newton-Schulz steps make of one singular value.
double after_newton_schulz(double value) {
  for (int step = 0; step < 4; ++step) {
    value = 3.4445 * value - 4.775 * std::pow(value, 3) + 2.0315 * std::pow(value, 5);
  }
  return value;
}

/// A matrix of rank 2 with these singular values, whose singular vectors are cosines.
std::vector<double> with_singular_values(std::size_t rows, std::size_t columns,
                                         std::array<double, 2> values) {
  const auto wave = [](std::size_t k, std::size_t i, std::size_t size) {
    const auto n = static_cast<double>(size);
    return std::sqrt(2 / n) * std::cos(std::numbers::pi * static_cast<double>(k + 1) *
                                       (static_cast<double>(i) + 0.5) / n);
  };
  std::vector<double> matrix(rows * columns);
  for (std::size_t at = 0; at < matrix.size(); ++at) {
    for (std::size_t k = 0; k < 2; ++k) {
      matrix[at] += values[k] * wave(k, at / columns, rows) * wave(k, at % columns, columns);
    }
  }
  return matrix;
}

}  // namespace

TEST_CASE(
    "Muon evens out the singular values of Nesterov's momentum, and leaves the rest to Adam") {
  for_each_instruction_set([] {
    for (const auto [rows, columns] : {std::array<std::size_t, 2>{3, 21}, {21, 3}, {17, 17}}) {
      MuonNet net({rows, columns, 2, 2, 1},
                  {.learning_rate = 0.1, .momentum = 0.5, .weight_decay = 2});
      MixedNet<bpnn::Adam> adam(net.topology(), {.learning_rate = 0.1, .weight_decay = 2});
      std::vector<double> wanted = values_of(net.parameters().first(rows * columns));
      // The means are (2, 0) and then (1, 0.5), and so the directions are (3, 0) and (0.5, 0.75).
      for (const auto [gradient, direction] :
           {std::array<std::array<double, 2>, 2>{{{4, 0}, {3, 0}}}, {{{0, 1}, {0.5, 0.75}}}}) {
        const auto step = [&, rows = rows, columns = columns, gradient = gradient](auto& any) {
          any.forward(std::vector<double>(rows));
          any.backward({0});
          std::ranges::fill(any.gradient(), gradient[0] + 1);
          std::ranges::copy(with_singular_values(rows, columns, gradient), any.gradient().begin());
          any.step();
        };
        step(net);
        step(adam);
        const double norm = std::hypot(direction[0], direction[1]);
        const auto even = with_singular_values(
            rows, columns,
            {after_newton_schulz(direction[0] / norm), after_newton_schulz(direction[1] / norm)});
        for (std::size_t i = 0; i < wanted.size(); ++i) {
          wanted[i] = 0.8 * wanted[i] - 0.1 * 0.2 * std::sqrt(std::max(rows, columns)) * even[i];
        }
      }
      CHECK(gap(net.parameters().first(wanted.size()), wanted) < 1e-12);
      CHECK(gap(net.biases(0), adam.biases(0)) < 1e-14);
      CHECK(gap(net.weights(3), adam.weights(3)) < 1e-14);
      CHECK(gap(net.weights(2), adam.weights(2)) > 0.01);
    }
  });
}

TEST_CASE("Muon keeps a frozen layer, and refuses bad settings") {
  const Problem data(20);
  MuonNet net({2, 5, 4, 3, 1});
  const MuonNet start = net;
  net.freeze(1);
  CHECK(bpnn::train(net, data.x, data.y, {.max_epochs = 5}).stop == bpnn::Stop::epoch_limit);
  CHECK(net.weights(1) == start.weights(1));
  CHECK(net.weights(0) != start.weights(0));
  CHECK_REFUSES("momentum", MuonNet({2, 5, 4, 3, 1}, {.momentum = 1}));
}
