// `accumulate`, clipping, `jacobian` and `one_hot`.

#include "../support/networks.hpp"

namespace {

double length_of(std::span<const double> values) {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

}  // namespace

TEST_CASE("accumulated batches of any sizes give the gradient of all their rows") {
  const Problem data(12, 3, 2);
  AdamNet parts({3, 5, 2});
  AdamNet whole = parts;
  for (int step = 0; step < 2; ++step) {  // a step begins a new sum
    whole.forward(data.x);
    whole.backward(data.y);
    parts.forward(rows_of(data.x, 0, 7));
    parts.backward(rows_of(data.y, 0, 7), bpnn::accumulate);
    const double error = rmse(parts.forward(rows_of(data.x, 7, 1)), rows_of(data.y, 7, 1));
    CHECK(parts.backward(rows_of(data.y, 7, 1), bpnn::accumulate) ==
          doctest::Approx(error * error));
    const Matrix errors = parts.forward(rows_of(data.x, 8, 4)) - rows_of(data.y, 8, 4);
    CHECK_REFUSES("shape", parts.backward({1}, bpnn::accumulate));
    parts.backward_from(errors, bpnn::accumulate);
    CHECK(gap(parts.gradient(), whole.gradient()) < 1e-14);
    parts.step();
    whole.step();
  }
  parts.forward({1, 1, 1});
  parts.backward({1e200, 0});
  parts.backward({0, 0}, bpnn::accumulate);
  CHECK_REFUSES("diverged", parts.step());
}

TEST_CASE("clip_gradient limits the norm of the layers that learn, and keeps the direction") {
  SgdNet net({2, 4, 1});
  CHECK_REFUSES("expected a gradient", net.clip_gradient(1));
  net.forward({1, 2});
  net.backward({30});
  const Matrix before = xt::adapt(values_of(net.gradient()));
  const double norm = length_of(net.gradient());
  CHECK(net.clip_gradient(1000) == doctest::Approx(norm));
  CHECK(gap(net.gradient(), before) == 0);
  CHECK(net.clip_gradient(2) == doctest::Approx(norm));
  CHECK(gap(net.gradient(), Matrix(before * 2 / norm)) < 1e-14);
  net.freeze(0);
  CHECK(net.clip_gradient(2) == doctest::Approx(length_of(net.gradient().last(5))));
  CHECK_REFUSES("positive", net.clip_gradient(0));

  FloatNet single({1, 1}, {}, {.initializer = bpnn::Uniform{0, 0}});
  single.forward({1e15});
  single.backward({-1e15});
  CHECK(single.clip_gradient(1) == doctest::Approx(1e30));  // whose square is no float
  CHECK(single.gradient()[0] == doctest::Approx(1));
}

TEST_CASE("max_gradient_norm limits each step of train") {
  SgdNet net({2, 4, 1}, {.learning_rate = 0.1});
  const Matrix before = xt::adapt(values_of(net.parameters()));
  bpnn::train(net, {{1, 2}}, {500}, {.max_epochs = 1, .max_gradient_norm = 3});
  const Matrix change = xt::adapt(values_of(net.parameters())) - before;
  CHECK(length_of(change.storage()) == doctest::Approx(0.3));
  LbfgsNet solver({2, 4, 1});
  CHECK_REFUSES("solver", bpnn::train(solver, {{1, 2}}, {5}, {.max_gradient_norm = 3}));
  CHECK_REFUSES("positive", bpnn::train(net, {{1, 2}}, {5}, {.max_gradient_norm = 0}));
}

TEST_CASE_TEMPLATE("jacobian matches finite differences, and that of a Model", Net, AdamNet,
                   ClassNet) {
  const Net net({4, 9, 5, 3}, {}, {.dropout = 0.5});
  const Problem data(130, 4);
  const Matrix slopes = net.jacobian(data.x);
  REQUIRE(values_of(slopes.shape()) == std::vector<double>{130, 3, 4});
  for (std::size_t i = 0; i < 4; ++i) {
    const auto moved = [&](double by) {
      Matrix x = data.x;
      for (std::size_t r = 0; r < 130; ++r) {
        x(r, i) += by;
      }
      return net.predict(x);
    };
    CHECK(gap(xt::view(slopes, xt::all(), xt::all(), i),
              Matrix((moved(1e-6) - moved(-1e-6)) / 2e-6)) < 1e-8);
  }
  const Matrix of_model = bpnn::Model(net).jacobian(row_of(data.x, 5));
  CHECK(net.jacobian(row_of(data.x, 5)).shape() == of_model.shape());
  CHECK(gap(net.jacobian(row_of(data.x, 5)), of_model) < 1e-14);
}

TEST_CASE("one_hot turns labels into targets, and errors for labels name it") {
  CHECK(bpnn::one_hot(std::vector{2, 0}) == Matrix{{0, 0, 1}, {1, 0, 0}});
  CHECK(bpnn::one_hot({1}, 3) == Matrix{{0, 1, 0}});
  CHECK_REFUSES("0 to 2, got 3 at row 1", bpnn::one_hot({0, 3}, 3));
  for (const double bad : {-1.0, 0.5, not_a_number, 1e12}) {
    CHECK_REFUSES("whole numbers", bpnn::one_hot({bad}));
  }
  CHECK_REFUSES("one column", bpnn::one_hot({{0, 1}, {1, 0}}));
  const Problem data(4);
  for (const std::size_t outputs : {1, 3}) {
    ClassNet net({2, 4, outputs});
    CHECK_REFUSES("one_hot", bpnn::train(net, data.x, {0, 2, 1, 1}));
  }
}
