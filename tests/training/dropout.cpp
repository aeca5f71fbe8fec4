#include "../support/instruction_sets.hpp"
#include "../support/networks.hpp"

namespace {

/// Its outputs are its hidden units, each of which is 1 unless it is dropped.
template <class Net>
Net showing_its_mask(std::size_t units, std::uint64_t seed) {
  Net net({1, units, units}, {},
          {.seed = seed, .initializer = bpnn::Uniform{0, 0}, .dropout = 0.25});
  for (std::size_t j = 0; j < units; ++j) {
    net.biases(0)(j) = 50;
    net.weights(1)(j, j) = 1;
  }
  return net;
}

}  // namespace

TEST_CASE("dropout zeroes its share of the units independently, and keeps their mean") {
  auto net = showing_its_mask<SgdNet>(20, 0);
  const Matrix x = xt::zeros<double>({2000, 1});
  CHECK(gap(net.predict(x), std::vector(40'000, 1.0)) < 1e-15);
  const Matrix first = net.forward(x);
  const Matrix second = net.forward(x);
  const auto share = [&](auto holds) {
    double count = 0;
    for (std::size_t i = 20; i < first.size(); ++i) {
      count += holds(i) ? 1 : 0;
    }
    return count / static_cast<double>(first.size() - 20);
  };
  const double* const y = first.data();
  CHECK(share([&](std::size_t i) { return y[i] == 0 || std::abs(y[i] - 4.0 / 3) < 1e-15; }) == 1);
  CHECK(std::abs(share([&](std::size_t i) { return y[i] == 0; }) - 0.25) < 0.01);
  for (const double* const other : {y + 19, y, second.data() + 20}) {  // next unit, row and call
    CHECK(std::abs(share([&](std::size_t i) { return y[i] + other[i - 20] == 0; }) - 0.0625) <
          0.005);
  }
}

TEST_CASE("the dropped units depend on the seed, and not on the instructions or the batches") {
  const Matrix x = xt::zeros<double>({300, 1});
  const Matrix wanted = showing_its_mask<SgdNet>(7, 3).forward(x);
  CHECK(gap(showing_its_mask<SgdNet>(7, 4).forward(x), wanted) > 1);
  for_each_instruction_set([&] {
    auto net = showing_its_mask<FloatNet>(7, 3);
    std::vector<double> outputs = values_of(net.forward({0}));
    std::ranges::copy(net.forward(rows_of(x, 1, 299)), std::back_inserter(outputs));
    CHECK(gap(outputs, wanted) < 1e-6);
  });
}

TEST_CASE("with dropout, gradients match finite differences") {
  // The last has too many rows for their units to be kept from `forward`.
  for (const std::size_t rows : {1, 9, 9000}) {
    const Problem data(rows, 2, 2);
    const AdamNet start({2, 25, 4, 2}, {}, {.dropout = 0.3});
    const auto loss_after = [&](auto change) {
      AdamNet net = start;  // which drops the same units
      Matrix x = data.x;
      change(net, x);
      net.forward(x);
      return net.backward(data.y);
    };
    AdamNet net = start;
    net.forward(data.x);
    net.backward(data.y);
    for (std::size_t p = 0; p<net.parameters().size(); p += rows> 9 ? 60 : 3) {
      const auto moved = [&](double by) {
        return loss_after([&](AdamNet& copy, Matrix&) { copy.parameters()[p] += by; });
      };
      CHECK(std::abs((moved(1e-5) - moved(-1e-5)) / 2e-5 - net.gradient()[p]) < 1e-8);
    }
    const auto moved = [&](double by) {
      return loss_after([&](AdamNet&, Matrix& x) { x(rows - 1, 1) += by; });
    };
    CHECK(std::abs((moved(1e-4) - moved(-1e-4)) / 2e-4 * static_cast<double>(rows) -
                   net.input_gradient()(rows - 1, 1)) < 1e-6);
  }
}

TEST_CASE(
    "train drops the units that a loop of steps drops, and reports the loss with none dropped") {
  const Problem data(12);
  for (const std::size_t batch : {1, 4}) {
    SgdNet trained({2, 9, 1}, {}, {.dropout = 0.5});
    SgdNet looped = trained;
    const bpnn::Report report = bpnn::train(
        trained, data.x, data.y, {.max_epochs = 1, .batch_size = batch, .shuffle = false});
    for (std::size_t r = 0; r < 12; r += batch) {
      looped.forward(rows_of(data.x, r, batch));
      looped.backward(rows_of(data.y, r, batch));
      looped.step();
    }
    CHECK(gap(trained.parameters(), looped.parameters()) < 1e-15);
    CHECK(std::sqrt(2 * report.loss) == doctest::Approx(rmse(trained.predict(data.x), data.y)));
  }
  CHECK_REFUSES("solver", LbfgsNet({2, 3, 1}, {}, {.dropout = 0.1}));
  CHECK_REFUSES("dropout", SgdNet({2, 3, 1}, {}, {.dropout = 1}));
}
