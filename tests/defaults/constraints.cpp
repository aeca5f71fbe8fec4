#include "../support/simulation.hpp"

TEST_CASE("monotonic fits match free ones on convex, concave and saturating shapes") {
  using Shape = double (*)(double);
  const auto ratio_to_free = [](Shape shape, std::size_t rows, std::uint64_t seed) {
    const auto draw = [&](Row x, bpnn::Random& random) {
      return shape(x[0]) * (1 + x[1] / 4) - x[1] * x[1] / 2 + 0.05 * random.normal();
    };
    Simulation data(rows, 2, draw);
    data.train = simulate(rows, 2, seed, draw);
    const auto [model, summary] = bpnn::fit(data.train, {.monotonic = {1, 0}});
    CHECK_FALSE(has_notice(summary, "contradict"));
    return data.rmse_of(model) / data.rmse_of(bpnn::fit(data.train).model);
  };
  double product = 1;
  for (const Shape shape : std::array<Shape, 3>{[](double x) { return std::exp(2 * x) / 3; },
                                                [](double x) { return std::log(x + 1.2); },
                                                [](double x) { return std::min(2 * x, 0.5); }}) {
    CHECK(ratio_to_free(shape, 150, 1) < 1.1);
    for (const std::uint64_t seed : {1, 3, 4}) {  // 2 is that of the test rows
      product *= ratio_to_free(shape, 30, seed);
    }
  }
  CHECK(std::pow(product, 1.0 / 9) < 1.1);  // on 30 rows, chance moves one ratio by up to a half
}

TEST_CASE("a monotonic classifier learns its boundary") {
  const Simulation data(
      200, 2,
      [](Row x, bpnn::Random& random) {
        return x[1] * x[1] - x[0] + 0.1 * random.normal() > 0.3 ? 1 : 0;
      },
      two_classes());
  CHECK(data.error_rate_of(bpnn::fit(data.train, {.monotonic = {-1, 0}}).model) < 0.07);
}

TEST_CASE("data that contradict the constraint are reported, and it holds anyway") {
  const auto [model, summary] = bpnn::fit(simulate(100, 2, 1, wave), {.monotonic = {0, -1}});
  CHECK(has_notice(summary, "contradict the monotonic constraint"));
  CHECK(model.predict({0, 1})(0) <= model.predict({0, -1})(0));
}

TEST_CASE("a small model reports held-out predictions of its own, which do not flatter it") {
  const Simulation data(100, 3, [](Row x, bpnn::Random& random) { return x[0] + random.normal(); });
  const auto [model, summary] = bpnn::fit(data.train, {.max_parameters = 300});
  CHECK(gap(summary.held_out_predictions, bpnn::fit(data.train).summary.held_out_predictions) > 0);
  CHECK(summary.error > 0.9 * data.rmse_of(model));
}

TEST_CASE("max_parameters is no target: a simple curve gets a small model that is as good") {
  const Simulation data(300, 1, [](Row x, bpnn::Random& random) {
    return std::tanh(2 * x[0]) + random.normal() / 20;
  });
  const double unlimited = data.rmse_of(bpnn::fit(data.train).model);
  for (const std::size_t limit : {1000, 100'000}) {
    const bpnn::Model model = bpnn::fit(data.train, {.max_parameters = limit}).model;
    CHECK(model.parameter_count() < 100);
    CHECK(data.rmse_of(model) < 1.05 * unlimited);
  }
}

TEST_CASE("max_parameters is kept, and spent well") {
  const Simulation data(150, 3, wave);
  for (const auto& [budget, error] : {std::pair(60U, 0.1), std::pair(200U, 0.07)}) {
    const auto [model, summary] = bpnn::fit(data.train, {.max_parameters = budget});
    CHECK(model.parameter_count() <= budget);
    CHECK(summary.parameters == model.parameter_count());
    CHECK(data.rmse_of(model) < error);
  }
  // 6 to scale the inputs, 4 weights, 2 to scale the target, 9 for ranges, and 6 for intervals.
  CHECK_REFUSES("at least 27, which a linear model needs",
                bpnn::fit(data.train, {.max_parameters = 26}));
  CHECK(bpnn::fit(data.train, {.max_parameters = 27}).model.parameter_count() == 27);
  CHECK_REFUSES("these layers need",
                bpnn::fit(data.train, {.layers = {{50}}, .max_parameters = 100}));
}
