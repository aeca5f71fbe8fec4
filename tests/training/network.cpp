#include "../support/networks.hpp"

TEST_CASE("weights are [out, in], and share storage with the flat parameters") {
  SgdNet net({2, 3, 1});
  std::ranges::fill(net.parameters(), 0);
  net.weights(0)(2, 1) = 0.5;
  net.biases(0)(2) = 0.25;
  net.weights(1) = Matrix{{0, 0, 2}};
  net.biases(1)(0) = 1;
  CHECK(gap(net.parameters(), std::vector<double>{0, 0, 0, 0, 0, 0.5, 0, 0, 0.25, 0, 0, 2, 1}) ==
        0);
  CHECK(net.forward({7, 1})(0) == doctest::Approx(2 * std::tanh(0.75) + 1).epsilon(1e-15));
  net.backward({0});
  CHECK(net.weight_gradient(0)(2, 1) == net.gradient()[5]);

  SgdNet other({2, 3, 1});
  other.weights(0) = net.weights(0);
  other.biases(0) = net.biases(0);
  CHECK(gap(other.parameters().first(9), net.parameters().first(9)) == 0);
}

TEST_CASE("every form of the same samples gives the same outputs") {
  const SgdNet net({2, 3, 2});
  const Matrix x{{1, 2}, {3, 4}, {5, 6}};
  const Matrix wanted = net.predict(x);
  REQUIRE(values_of(wanted.shape()) == std::vector<double>{3, 2});
  const Matrix wide{{1, 9, 2}, {3, 9, 4}, {5, 9, 6}};
  const Matrix columns{{1, 3, 5}, {2, 4, 6}};
  const std::vector<float> flat{1, 2, 3, 4, 5, 6};

  CHECK(net.predict(xt::xtensor<double, 2, xt::layout_type::column_major>(x)) == wanted);
  CHECK(net.predict(xt::view(wide, xt::all(), xt::range(0, 3, 2))) == wanted);
  CHECK(net.predict(xt::transpose(columns)) == wanted);
  CHECK(net.predict(xt::adapt(flat, {3, 2})) == wanted);
  CHECK(net.predict(x * 2 - x) == wanted);
  CHECK(net.predict({{1, 2}, {3, 4}, {5, 6}}) == wanted);
  CHECK(net.predict(std::vector<std::vector<int>>{{1, 2}, {3, 4}, {5, 6}}) == wanted);
  CHECK(net.predict(xt::view(x, xt::range(1, 3))) == rows_of(wanted, 1, 2));

  const Matrix second = net.predict({3, 4.0});
  CHECK(second.dimension() == 1);
  CHECK(gap(second, row_of(wanted, 1)) == 0);
  CHECK(net.predict(xt::row(x, 1)) == second);
  CHECK(net.predict(xt::col(columns, 1)) == second);
  CHECK(net.predict(std::span(flat).subspan(2, 2)) == second);

  const Problem many(300);
  CHECK(net.predict(many.x * 1) == net.predict(many.x));
}

TEST_CASE("forward keeps its own copy of the inputs, which may be its last outputs") {
  SgdNet net({2, 3, 2});
  SgdNet twin = net;
  std::vector<double> x{1, 2};
  net.forward(x);
  x = {9, 9};
  net.backward({0, 1});
  twin.forward({1, 2});
  twin.backward({0, 1});
  CHECK(gap(net.gradient(), twin.gradient()) == 0);
  CHECK(net.forward(net.forward(x)) == net.predict(net.predict(x)));
}

TEST_CASE("a copy is independent, and carries the optimizer's state") {
  const Problem data(10);
  MomentumNet net({2, 3, 1});
  bpnn::train(net, data.x, data.y, {.max_epochs = 2});
  const auto before = values_of(net.parameters());
  MomentumNet copy = net;
  bpnn::train(copy, data.x, data.y, {.max_epochs = 2});
  CHECK(gap(net.parameters(), before) == 0);
  bpnn::train(net, data.x, data.y, {.max_epochs = 2});
  CHECK(gap(net.parameters(), copy.parameters()) == 0);
}

TEST_CASE("initializers draw what they state") {
  const auto deviation = [](const auto& weights) {
    const Matrix values = weights;
    return rmse(values, xt::zeros_like(values));
  };
  const bpnn::Topology sizes{100, 200, 1};
  CHECK(deviation(SgdNet(sizes).weights(0)) / std::sqrt(2.0 / 300) ==
        doctest::Approx(1).epsilon(0.01));
  CHECK(deviation(bpnn::Network<bpnn::Relu, bpnn::Sgd>(sizes).weights(0)) / std::sqrt(2.0 / 100) ==
        doctest::Approx(1).epsilon(0.01));

  const SgdNet classic(sizes, {}, {.initializer = bpnn::Uniform{0, 1, -1}});
  CHECK(std::ranges::min(values_of(classic.weights(0))) >= 0);
  CHECK(std::ranges::max(values_of(classic.biases(0))) < 0);

  const SgdNet spread({1, 10, 1}, {}, {.initializer = bpnn::NguyenWidrow{}});
  for (std::size_t j = 0; j < 10; ++j) {
    const double weight = spread.weights(0)(j, 0);
    CHECK(std::abs(weight) == doctest::Approx(7));
    CHECK(std::floor(5 * (spread.biases(0)(j) / weight + 1)) == static_cast<double>(j));
  }
  CHECK(gap(SgdNet(sizes).parameters(), SgdNet(sizes).parameters()) == 0);
  CHECK(gap(SgdNet(sizes).parameters(), SgdNet(sizes, {}, {.seed = 1}).parameters()) > 0.1);
}

TEST_CASE("huge inputs saturate, and predict passes a NaN on") {
  MomentumNet net({2, 5, 1});
  CHECK(std::isfinite(net.forward({1e300, -1e300})(0)));
  CHECK(std::isfinite(net.backward({1})));
  CHECK(gap(net.gradient(), net.gradient()) == 0);
  CHECK(std::isnan(net.predict({not_a_number, 1})(0)));

  Problem data(20);
  data.x(3, 1) = not_a_number;
  const Matrix outputs = net.predict(data.x);
  CHECK(std::isnan(outputs(3, 0)));
  CHECK(std::ranges::count_if(outputs.storage(), [](double y) { return std::isnan(y); }) == 1);
}

TEST_CASE("bad settings are refused") {
  CHECK_REFUSES("layers[1]: expected a width of 1 to 1000000, got 0", SgdNet({2, 0, 1}));
  CHECK_REFUSES("got 1000001", SgdNet({2, 1'000'001, 1}));
  CHECK_REFUSES("layers: expected 2 to 100 widths", SgdNet({2}));
  CHECK_REFUSES("at most 100000000 weights", SgdNet({1'000'000, 1'000'000}));
  for (const double rate : {0.0, -1.0, not_a_number, infinity}) {
    CHECK_REFUSES("learning_rate: expected a positive", SgdNet({1, 1}, {rate}));
  }
  CHECK_REFUSES("momentum: expected a number in [0, 1), got 1", MomentumNet({1, 1}, {0.1, 1}));
  CHECK_REFUSES("beta2", AdamNet({1, 1}, {.beta2 = 1}));
  CHECK_REFUSES("Huber delta", RpropNet({1, 1}, {}, {}, {.delta = 0}));
  CHECK_REFUSES("low <= high", SgdNet({1, 1}, {}, {.initializer = bpnn::Uniform{1, 0}}));
  CHECK_REFUSES("layer: expected 0 to 0, got 1", SgdNet({1, 1}).weights(1));
}

TEST_CASE("bad calls are refused, and leave the network as it was") {
  SgdNet net({2, 3, 1});
  SgdNet twin = net;
  CHECK_REFUSES("expected forward(x) first", net.backward({1}));
  CHECK_REFUSES("expected a gradient", net.step());

  net.forward({{1, 2}, {3, 4}});
  CHECK_REFUSES("x: expected shape (2) for one sample", net.forward({1, 2, 3}));
  CHECK_REFUSES("got shape (0, 2)", net.forward(Matrix::from_shape({0, 2})));
  CHECK_REFUSES("got rank 3", net.forward(Matrix::from_shape({1, 1, 2})));
  CHECK_REFUSES("xt::transpose", net.forward({{1, 2, 3}, {4, 5, 6}}));
  CHECK_REFUSES("row 1: expected 2 values", net.forward({{1, 2}, {3}}));
  CHECK_REFUSES("got inf at row 0, column 1", net.forward({1, infinity}));
  CHECK_REFUSES("y: expected shape (2, 1)", net.backward({1}));
  CHECK_REFUSES("got shape (1, 2)", net.backward(Matrix::from_shape({1, 2})));
  CHECK_REFUSES("got nan at row 1, column 0", net.backward({1, not_a_number}));
  CHECK_REFUSES("expected a gradient", net.step());
  std::array<double, 3> room{};
  CHECK_REFUSES("out: expected room for 1 values, got 3", net.predict({1, 2}, room));

  net.backward({0, 1});
  net.step();
  twin.forward({{1, 2}, {3, 4}});
  twin.backward({{0}, {1}});
  twin.step();
  CHECK(gap(net.parameters(), twin.parameters()) == 0);
  CHECK_REFUSES("expected a gradient", net.step());
  CHECK_REFUSES("expected forward(x) first", net.backward({0, 1}));

  ClassNet classes({1, 2});
  classes.forward({1});
  CHECK_REFUSES("expects probabilities", classes.backward({2, -1}));
  CHECK_REFUSES("sum to 1", classes.backward({1, 1}));
}

TEST_CASE("a hand-written loop that diverges keeps finite weights") {
  SgdNet net({1, 3, 1}, {.learning_rate = 100});
  CHECK_REFUSES(
      "diverged", for (int i = 0; i < 1000; ++i) {
        net.forward({1});
        net.backward({5});
        net.step();
      });
  CHECK(gap(net.parameters(), net.parameters()) == 0);
}

TEST_CASE_TEMPLATE("step refuses a gradient that was made non-finite", Net, AdamNet, FloatNet) {
  Net net({2, 40, 1});
  Net twin = net;
  const auto gradient = net.gradient();  // once, before the loop
  const auto backpropagate = [](Net& each) {
    each.forward({1, 2});
    each.backward({1});
  };
  for (const double bad : {not_a_number, infinity, -infinity}) {
    for (const std::size_t i : {std::size_t{0}, gradient.size() - 1}) {
      backpropagate(net);
      const auto good = std::exchange(gradient[i], static_cast<typename Net::Real>(bad));
      CHECK_REFUSES("in gradient()[" + std::to_string(i) + ']', net.step());
      CHECK(gap(net.parameters(), twin.parameters()) == 0);

      gradient[i] = good;
      net.step();
      backpropagate(twin);
      twin.step();
      CHECK(gap(net.parameters(), twin.parameters()) == 0);
    }
  }

  net = twin;  // as when the best weights are restored, which leaves the span valid
  REQUIRE(gradient.data() == std::as_const(net).gradient().data());
  backpropagate(net);
  gradient[0] = static_cast<typename Net::Real>(not_a_number);
  CHECK_REFUSES("expected a finite gradient", net.step());
}
