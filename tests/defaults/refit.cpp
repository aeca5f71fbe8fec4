#include "../support/simulation.hpp"

namespace {

/// A curved sensor of three inputs, with its own gain and offset before and after the curve.
auto sensor(double input_gain, double input_offset, double gain, double offset) {
  return [=](Row x, bpnn::Random& random) {
    const double reading = input_gain * x[0] + input_offset;
    return gain * (std::exp(reading) * (1 + x[1] / 4) + std::sin(2 * x[2]) / 2) + offset +
           0.01 * random.normal();
  };
}

}  // namespace

TEST_CASE("refit adapts to another unit from 20 rows, and leaves an unchanged one alone") {
  const bpnn::Model old =
      bpnn::fit(simulate(300, 3, 5, sensor(1, 0, 1, 0)), {.monotonic = {1, 0, 0}}).model;
  for (const auto& unit :
       {sensor(1, 0, 1.1, 0.2), sensor(0.9, 0.05, 1, 0), sensor(0.9, 0.05, 1.1, -0.1)}) {
    const Simulation data(20, 3, unit);
    const auto [model, summary] = bpnn::refit(old, data.train.inputs, data.train.targets);
    CHECK(data.rmse_of(model) <
          0.5 * std::min(data.rmse_of(old), data.rmse_of(bpnn::fit(data.train).model)));
    CHECK(summary.error == doctest::Approx(data.rmse_of(model)).epsilon(0.5).scale(0));
    CHECK(bpnn::evaluate(model, data.test).targets[0].coverage.value() > 0.8);
    CHECK(model.parts().monotonic == old.parts().monotonic);
  }
  const Simulation same(20, 3, sensor(1, 0, 1, 0));
  CHECK(same.rmse_of(bpnn::refit(old, same.train).model) < 1.1 * same.rmse_of(old));

  // With more rows the weights themselves change, but never against the constraint.
  const Simulation bent(200, 3, [](Row x, bpnn::Random& random) {
    return sensor(1, 0, 1, 0)(x, random) + 0.3 * x[1] * x[2] - (x[0] < -0.8 ? x[0] + 0.8 : 0);
  });
  const bpnn::Model tuned = bpnn::refit(old, bent.train).model;
  CHECK(bent.rmse_of(tuned) < 0.3 * bent.rmse_of(old));
  CHECK(tuned.jacobian({-0.95, 0, 0})(0, 0) >= 0);
  CHECK_REFUSES("keeps the model's layers", bpnn::refit(old, same.train, {.layers = {{3}}}));
}

TEST_CASE("refit moves a classifier's boundary") {
  const auto circle = [](double centre) {
    return [=](Row x, bpnn::Random&) { return std::hypot(x[0] - centre, x[1]) < 0.6 ? 1 : 0; };
  };
  const bpnn::Model old = bpnn::fit(Simulation(300, 2, circle(0), two_classes()).train).model;
  const Simulation data(100, 2, circle(0.3), two_classes());
  CHECK(data.error_rate_of(bpnn::refit(old, data.train).model) < data.error_rate_of(old) / 3);
}
