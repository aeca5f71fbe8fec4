// Targets with bounds, with a few whole values, and angles.

#include "../support/simulation.hpp"

namespace {

double hinge(Row x, bpnn::Random& random) { return std::max(0.0, wave(x, random)); }

}  // namespace

TEST_CASE("predictions and intervals stay within a bound against which the target piles up") {
  for (const auto& [end, direction] : {std::pair(0, 1), std::pair(1, -1), std::pair(100, -1)}) {
    Simulation data(100, 2, hinge);
    data.train.targets = moved(data.train.targets, {direction / 4.0}, {1.0 * end});
    const auto [model, summary] = bpnn::fit(data.train, quick());
    const auto [lower, upper] = model.interval(data.test.inputs);
    for (const Matrix& values : {Matrix(model.predict(data.test.inputs)), Matrix(lower),
                                 Matrix(upper), Matrix(summary.held_out_predictions)}) {
      CHECK(std::ranges::all_of(values, [end = end, direction = direction](double y) {
        return direction * (y - end) >= 0;
      }));
    }
    CHECK(has_notice(summary, "pile up"));
  }
}

TEST_CASE("a line has no bounds, and the option sets or lifts them") {
  bpnn::Dataset line =
      simulate(51, 1, 1, [row = 0](Row x, bpnn::Random&) mutable { return x[0] = row++ / 50.0; });
  bpnn::FitOptions options = quick();
  CHECK(bpnn::fit(line, options).model.predict({-0.05})(0) < -0.03);
  options.bounds = {{0, 1}};
  CHECK(bpnn::fit(line, options).model.predict({1.05})(0) == 1);
  options.bounds = {bpnn::Bounds{}};
  CHECK(bpnn::fit(simulate(100, 2, 1, hinge), options).model.parts().bounds.empty());
  options.bounds = {{0, 0.01}};
  CHECK_REFUSES("50 of the 51 values", bpnn::fit(line, options));
  options.bounds = {{1, 0}};
  CHECK_REFUSES("a low end below the high end", bpnn::fit(line, options));
  options.bounds = {{0, 1}, {0, 1}};
  CHECK_REFUSES("one for each of the 1 targets", bpnn::fit(line, options));
}

TEST_CASE("refit keeps a bound until a new row passes it") {
  const bpnn::Model old = bpnn::fit(simulate(100, 2, 1, hinge), quick()).model;
  bpnn::Dataset data = simulate(30, 2, 2, hinge);
  CHECK(bpnn::refit(old, data).model.parts().bounds == std::vector<bpnn::Bounds>{{.low = 0}});
  data.targets = moved(data.targets, {1}, {-1});
  CHECK(bpnn::refit(old, data).model.predict({-0.5, -0.5})(0) < -0.8);
}

TEST_CASE("a target of a few whole numbers gets a note on classes") {
  const auto whole = [](Row x, bpnn::Random& random) { return std::round(wave(x, random)); };
  CHECK(has_notice(bpnn::fit(simulate(60, 2, 1, whole), quick()).summary, "--classify"));
  CHECK_FALSE(has_notice(bpnn::fit(simulate(60, 2, 1, hinge), quick()).summary, "--classify"));
}

TEST_CASE("a target that wraps round is called an angle, and no row is blamed") {
  for (const double turn : {360.0, 2 * std::numbers::pi}) {
    const auto bearing = [&](Row x, bpnn::Random& random) {
      return turn * std::fmod(1 + x[0] / 6 + 0.02 * random.normal(), 1);
    };
    const bpnn::FitSummary summary = bpnn::fit(simulate(200, 2, 1, bearing), quick()).summary;
    CHECK(has_notice(summary, "sine and cosine"));
    CHECK_FALSE(has_notice(summary, "suggest"));
  }
  const auto ramp = [](Row x, bpnn::Random& random) { return 180 + 170 * x[0] + random.normal(); };
  CHECK_FALSE(has_notice(bpnn::fit(simulate(200, 2, 1, ramp), quick()).summary, "angle"));
}
