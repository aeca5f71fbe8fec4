#include "../support/simulation.hpp"

TEST_CASE("should_stop ends a fit and a refit") {
  const bpnn::Dataset data = simulate(60, 2, 1, wave);
  bpnn::FitOptions options = quick();
  options.should_stop = [] { return false; };
  const auto [model, summary] = bpnn::fit(data, options);
  CHECK_FALSE(summary.cut_short);
  const auto stop = [] { return true; };
  CHECK_THROWS_AS(bpnn::fit(data, {.should_stop = stop}), bpnn::Stopped);
  CHECK_THROWS_AS(bpnn::refit(model, data, {.should_stop = stop}), bpnn::Stopped);
}

TEST_CASE("a fit with no time says so, and is no worse than knowing only the targets") {
  const Simulation numbers(300, 2, wave);
  const auto [model, summary] = bpnn::fit(numbers.train, {.time_budget = 1e-9});
  CHECK(summary.cut_short);
  CHECK(has_notice(summary, "cut the fit short"));
  CHECK(bpnn::evaluate(model, numbers.test).targets.at(0).r_squared > -0.05);

  const Simulation classes(
      300, 2, [](Row x, bpnn::Random&) { return x[0] > -0.8 ? 1 : 0; }, two_classes());
  CHECK(classes.error_rate_of(
            bpnn::fit(classes.train, {.layers = {{8}}, .time_budget = 1e-9}).model) < 0.13);
}

TEST_CASE("a solver with no complete row says so") {
  const bpnn::Dataset data = simulate(40, 2, 1, wave);
  bpnn::Dataset halves{{}, data.inputs, data.inputs};
  for (std::size_t r = 0; r < 40; ++r) {
    halves.targets(r, r % 2) = not_a_number;
  }
  CHECK_REFUSES("need rows that have all the targets",
                bpnn::fit(halves, {.method = bpnn::Method::lbfgs, .networks = 1}));
}
