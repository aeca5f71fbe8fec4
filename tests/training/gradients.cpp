#include "../support/networks.hpp"

namespace {

/// A loss written for scalars only.
struct LogCosh {
  using Output = Softsign;
  static constexpr std::string_view name = "log_cosh";
  static double value(double y, double target) { return std::log(std::cosh(y - target)); }
  static double slope(double y, double target) { return std::tanh(y - target); }
};

/// Widths on both sides of every SIMD width, and lone units.
template <class Net>
std::vector<std::size_t> random_sizes(bpnn::Random& random) {
  constexpr std::array<std::size_t, 9> widths{1, 1, 2, 3, 5, 8, 9, 16, 19};
  std::vector<std::size_t> sizes(std::same_as<Net, MixedNet<bpnn::Sgd>> ? 5 : 2 + random.below(3));
  std::ranges::generate(sizes, [&] { return widths.at(random.below(widths.size())); });
  return sizes;
}

Matrix random_probabilities(std::size_t rows, std::size_t columns, bpnn::Random& random) {
  Matrix values = random_matrix(rows, columns, random);
  for (std::size_t r = 0; r < rows; ++r) {
    double total = columns == 1 ? 1 : 0;
    for (std::size_t k = 0; k < columns; ++k) {
      total += values(r, k) = std::abs(values(r, k));
    }
    std::for_each_n(&values(r, 0), columns, [=](double& value) { value /= total; });
  }
  return values;
}

template <class Net>
double loss_of(Net& net, const Matrix& x, const Matrix& y) {
  net.forward(x);
  return net.backward(y);
}

template <class Activation, class Loss>
using Primitives = bpnn::Network<Activation, bpnn::Sgd, Loss>;

template <class Net>
void check_gradients(const typename Net::Loss& loss = {}) {
  bpnn::Random random(7);
  for (std::uint64_t trial = 0; trial < 24; ++trial) {
    const auto sizes = random_sizes<Net>(random);
    const std::size_t rows = std::array<std::size_t, 4>{1, 3, 7, 18}.at(trial % 4);
    CAPTURE(trial);
    Net net(sizes, {}, {.seed = trial, .initializer = bpnn::Uniform{-0.7, 0.7}}, loss);
    const Matrix x = random_matrix(rows, sizes.front(), random);
    const Matrix y = random_probabilities(rows, sizes.back(), random);

    std::vector<double> differences;
    for (double& weight : net.parameters()) {
      const double centre = std::exchange(weight, weight + 1e-6);
      const double above = loss_of(net, x, y);
      weight = centre - 1e-6;
      differences.push_back((above - loss_of(net, x, y)) / 2e-6);
      weight = centre;
    }
    loss_of(net, x, y);
    CHECK(gap(net.gradient(), differences) < 1e-7);
  }
}

template <class Net>
void check_batch_against_samples() {
  bpnn::Random random(3);
  for (const std::size_t rows : {2, 4, 5, 16, 17, 128, 129, 300}) {
    const auto sizes = random_sizes<Net>(random);
    Net net(sizes, {}, {.initializer = bpnn::Uniform{-1, 1}});
    const Matrix x = random_matrix(rows, sizes.front(), random);
    const Matrix y = random_probabilities(rows, sizes.back(), random);
    std::vector<double> outputs;
    std::vector<double> gradient(net.gradient().size());
    double loss = 0;
    for (std::size_t r = 0; r < rows; ++r) {
      std::ranges::copy(net.forward(row_of(x, r)).storage(), std::back_inserter(outputs));
      loss += net.backward(row_of(y, r)) / static_cast<double>(rows);
      for (std::size_t i = 0; i < gradient.size(); ++i) {
        gradient[i] += net.gradient()[i] / static_cast<double>(rows);
      }
    }
    CAPTURE(rows);
    CHECK(gap(net.predict(x), outputs) < 1e-13);
    CHECK(gap(net.forward(x), outputs) < 1e-13);
    CHECK(net.backward(y) == doctest::Approx(loss).epsilon(1e-13));
    CHECK(gap(net.gradient(), gradient) < 1e-13);
  }
}

}  // namespace

TEST_CASE("gradients match finite differences for every activation and loss") {
  using Squared = bpnn::SquaredError<>;
  check_gradients<SgdNet>();
  check_gradients<MomentumNet>();
  check_gradients<ClassNet>();
  check_gradients<RpropNet>({.delta = 0.3});
  check_gradients<Primitives<bpnn::Relu, Squared>>();
  check_gradients<Primitives<bpnn::Gelu, Squared>>();
  check_gradients<Primitives<bpnn::LeakyRelu, Squared>>();
  check_gradients<Primitives<bpnn::Silu, bpnn::SquaredError<bpnn::Tanh>>>();
  check_gradients<Primitives<bpnn::Linear, bpnn::SquaredError<bpnn::Sigmoid>>>();
  check_gradients<Primitives<Softsign, LogCosh>>();
}

TEST_CASE("a batch gives the mean of its samples") {
  check_batch_against_samples<MomentumNet>();
  check_batch_against_samples<ClassNet>();
}

TEST_CASE("float follows double") {
  const Problem data(50, 3, 2);
  for (const std::size_t batch : {1, 3, 20}) {
    SgdNet wide({3, 19, 5, 2}, {0.05});
    FloatNet narrow({3, 19, 5, 2}, {0.05});
    const bpnn::TrainOptions options{.max_epochs = 5, .batch_size = batch};
    const double loss = bpnn::train(wide, data.x, data.y, options).loss;
    CHECK(std::abs(bpnn::train(narrow, data.x, data.y, options).loss - loss) < 1e-5);
    CHECK(gap(wide.parameters(), narrow.parameters()) < 1e-5);
  }
}

TEST_CASE("cross-entropy is exact at large logits") {
  ClassNet softmax({1, 3});
  std::ranges::copy(std::array{1000, 0, -1000, 0, 0, 0}, softmax.parameters().begin());
  CHECK(gap(softmax.forward({1}), std::array{1, 0, 0}) == 0);
  CHECK(softmax.backward({0, 0, 1}) == 2000);
  CHECK(gap(softmax.bias_gradient(0), std::array{1, 0, -1}) == 0);

  ClassNet logistic({1, 1});
  logistic.weights(0)(0, 0) = -1000;
  logistic.forward({1});
  CHECK(logistic.backward({1}) == 1000);
  CHECK(logistic.backward({0}) == 0);
}

TEST_CASE("the curvature is the product of Jacobians by finite differences") {
  using Loss = bpnn::SquaredError<bpnn::Sigmoid>;
  Primitives<bpnn::Linear, Loss> net({2, 3, 2}, {}, {.initializer = bpnn::Uniform{-1, 1}});
  const Problem data(150, 2, 2);
  const std::vector<double> weights = values_of(xt::linspace(0.5, 1.5, 150));
  std::vector<Matrix> slopes;
  for (double& weight : net.parameters()) {
    const double centre = std::exchange(weight, weight + 1e-6);
    const Matrix above = net.predict(data.x);
    weight = centre - 1e-6;
    slopes.emplace_back((above - net.predict(data.x)) / 2e-6);
    weight = centre;
  }
  const std::size_t size = slopes.size();
  std::vector<double> expected(size * size);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = i; j < size; ++j) {
      for (std::size_t e = 0; e < 300; ++e) {
        expected[i * size + j] += weights[e / 2] * slopes[i].flat(e) * slopes[j].flat(e) / 150;
      }
    }
  }
  std::vector<double> curvature(size * size);
  bpnn::detail::Curvature<bpnn::Linear, Loss, double>(net.topology())
      .measure(net.parameters().data(), {data.x.data(), data.y.data(), weights.data(), 150},
               curvature.data());
  CHECK(gap(curvature, expected) < 1e-9);
}

TEST_CASE("with an activation for each layer, both passes give the true gradient") {
  check_gradients<MixedNet<bpnn::Sgd>>();
  check_batch_against_samples<MixedNet<bpnn::Sgd>>();
}
