// Kinds of data that need one candidate or another. Each bound is a little above the noise.

#include "../support/simulation.hpp"

TEST_CASE("gaps are learned from, including the fact of being missing") {
  const Simulation data(300, 3, [](Row x, bpnn::Random& random) {
    const bool missing = x[2] > 0.5;
    x[2] = missing ? not_a_number : 7;
    return wave(x, random) + (missing ? 2 : 0);
  });
  const auto [model, summary] = bpnn::fit(data.train);
  CHECK(data.rmse_of(model) < 0.07);
  CHECK(has_notice(summary, "NaN was learned as a missing value"));
  CHECK_FALSE(model.outside_range({0, 0, not_a_number})[0]);
  CHECK(std::isnan(model.predict({not_a_number, 0, 7})(0)));
}

TEST_CASE("a wild input, and a column that is set in one row, do no harm") {
  Simulation data(300, 3, [](Row x, bpnn::Random& random) {
    x[2] = 0;
    return wave(x, random);
  });
  data.train.inputs(17, 0) = 9999;
  data.train.inputs(3, 2) = 1;
  const bpnn::Model model = bpnn::fit(data.train).model;
  CHECK(data.rmse_of(model) < 0.07);
  CHECK(std::isfinite(model.interval({1e30, 0, 0}).upper(0)));
}

TEST_CASE("far values do not bend the logistic regression") {
  const auto draw = [](Row x, bpnn::Random& /*random*/) { return x[0] > 0.5 ? 1 : 0; };
  bpnn::Dataset data = Simulation(400, 1, draw, two_classes()).train;
  for (std::size_t r = 0; r < 4; ++r) {
    data.inputs(r, 0) = 60;
    data.targets(r, 0) = 0;
  }
  // Unclipped, it names the commoner class everywhere, and errs on a quarter of the rows.
  CHECK(bpnn::fit(data).summary.linear_error < 0.1);
}

TEST_CASE("without far values, the logistic regression keeps its straight logit") {
  const auto draw = [](Row x, bpnn::Random& random) {
    x[0] = random.normal();
    return random.uniform() < 1 / (1 + std::exp(2 - x[0])) ? 1 : 0;
  };
  const bpnn::Model model = bpnn::fit(Simulation(400, 1, draw, two_classes()).train).model;
  const bpnn::Member& linear = model.parts().members.front();
  REQUIRE(linear.mlp.layers.size() == 1);
  CHECK_FALSE(linear.encoder.inputs.front().clipped);
}

TEST_CASE("a long tail that is real still fits") {
  const auto draw = [](Row x, bpnn::Random& random) {
    x[0] = std::sinh(5 * x[0]);
    return x[0] * (1 + x[1] / 2) + 0.1 * random.normal();
  };
  const Simulation data(300, 2, draw);
  CHECK(data.rmse_of(bpnn::fit(data.train).model) < 0.2);
}

TEST_CASE("a rare regime is fitted like any other") {
  const Simulation data(300, 3, [](Row x, bpnn::Random& random) {
    x[2] = x[2] > 0.95 ? 1 : 0;
    return wave(x, random) + 100 * x[2];
  });
  CHECK(data.rmse_of(bpnn::fit(data.train).model) < 0.3);
}

TEST_CASE("an input that spans decades is fitted by its logarithm") {
  const Simulation data(150, 1, [](Row x, bpnn::Random& random) {
    const double level = 50 * x[0];
    x[0] = std::exp(5 * x[0]);
    return level + 0.05 * random.normal();
  });
  CHECK(data.rmse_of(bpnn::fit(data.train).model) < 0.06);
}

TEST_CASE("a target with relative errors stays positive, unbiased, and has uneven bounds") {
  const Simulation data(400, 2, [](Row x, bpnn::Random& random) {
    return std::exp(4 * x[0] + x[1] + 0.5 * random.normal());
  });
  const bpnn::Model model = bpnn::fit(data.train).model;
  const auto [lower, upper] = model.interval(data.test.inputs);
  CHECK(std::ranges::min(lower.storage()) > 0);
  const double mean = model.predict({0, 0})(0);
  CHECK(mean == doctest::Approx(std::exp(0.125)).epsilon(0.07).scale(0));
  const bpnn::Interval bounds = model.interval({0, 0});
  CHECK(bounds.upper(0) - mean > 2 * (mean - bounds.lower(0)));
}

TEST_CASE("a few columns are found among more columns than rows") {
  const auto signal = [](Row x) { return 5 * x[0] + 3 * x[1] - 2 * x[2]; };
  const Simulation data(
      80, 120, [&](Row x, bpnn::Random& random) { return signal(x) + 0.5 * random.normal(); });
  const auto [model, summary] = bpnn::fit(data.train);
  CHECK(data.rmse_of(model) < 0.8);
  CHECK(summary.linear_error < 4);
}

TEST_CASE("irrelevant columns are selected away") {
  const Simulation data(300, 30, [](Row x, bpnn::Random& random) {
    return std::sin(4 * x[0]) + 3 * x[1] * x[1] + 0.1 * random.normal();
  });
  const auto [model, summary] = bpnn::fit(data.train);
  CHECK(data.rmse_of(model) < 0.2);
  CHECK(summary.importance.columns[0].column + summary.importance.columns[1].column == 1);
}

TEST_CASE("a smooth simulation is fitted closely from few rows") {
  const Simulation data(200, 5, [](Row x, bpnn::Random&) {
    return std::exp(-x[0] * x[0] - (x[1] * x[1] + x[0] * x[2] + x[3] * x[3]) / 2 - x[4] / 3);
  });
  CHECK(data.rmse_of(bpnn::fit(data.train).model) < 0.003);
}

TEST_CASE("lookup tables find sharp thresholds") {
  const Simulation data(1000, 4, [](Row x, bpnn::Random& random) {
    return std::floor(3 * x[0]) * (x[1] > 0.2 ? 1 : 0.5) + (std::sin(12 * x[2]) > 0 ? 1 : 0) +
           0.05 * random.normal();
  });
  CHECK(data.rmse_of(bpnn::fit(data.train).model) < 0.22);
}

TEST_CASE("switches with noisy labels are learned down to the noise") {
  const Simulation data(
      600, 5,
      [](Row x, bpnn::Random& random) {
        std::ranges::transform(x, x.begin(), [](double value) { return value > 0; });
        return (x[0] != x[1]) != (random.uniform() < 0.1) ? 1 : 0;
      },
      two_classes());
  const auto [model, summary] = bpnn::fit(data.train);
  CHECK(data.error_rate_of(model) < 0.13);
  CHECK(std::abs(summary.error - 0.1) < 0.04);
}

TEST_CASE("groups give the error on new subjects") {
  bpnn::Dataset data = simulate(320, 3, 1, [](Row x, bpnn::Random&) { return x[0]; });
  for (std::size_t r = 0; r < 320; ++r) {
    bpnn::Random subject(r / 8);
    data.groups.push_back(r / 8);
    data.inputs(r, 1) = subject.uniform();
    data.inputs(r, 2) = subject.uniform();
    data.targets(r, 0) += subject.normal();
  }
  CHECK(bpnn::fit(data).summary.error > 0.75);
}

TEST_CASE("noisy targets do not spoil a precise one, whether they are few or many") {
  for (const std::size_t targets : {2, 12}) {
    Problem data(200, 3, targets, 1);
    const Problem exact(200, 3, targets);
    xt::col(data.y, 1) = xt::col(exact.y, 1);
    const bpnn::FitSummary summary = bpnn::fit(data.x, data.y).summary;
    CHECK(summary.held_out.targets.at(1).rmse < 0.002);
    CHECK(std::abs(summary.held_out.targets.at(0).rmse - 1) < 0.15);
  }
}
