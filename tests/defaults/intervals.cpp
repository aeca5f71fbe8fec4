#include "../support/simulation.hpp"

namespace {

double width_at(const bpnn::Model& model, const std::vector<double>& x) {
  const auto [lower, upper] = model.interval(x);
  return upper(0) - lower(0);
}

double coverage_of(const bpnn::Model& model, const bpnn::Dataset& test) {
  return bpnn::evaluate(model, test).targets.at(0).coverage.value();
}

}  // namespace

TEST_CASE("intervals follow noise that grows with an input") {
  const auto noise = [](double x) { return 0.02 + 0.125 * (x + 1) * (x + 1); };
  const Simulation data(600, 2, [&](Row x, bpnn::Random& random) {
    return std::sin(3 * x[1]) + noise(x[0]) * random.normal();
  });
  const bpnn::Model model = bpnn::fit(data.train).model;
  for (const double x : {-0.5, 0.0, 0.8}) {
    CHECK(width_at(model, {x, 0}) == doctest::Approx(3.92 * noise(x)).epsilon(0.35).scale(0));
  }
  CHECK(std::abs(coverage_of(model, data.test) - 0.95) < 0.025);
}

TEST_CASE("intervals differ by category, and widen for what training never saw") {
  const bpnn::Schema schema{{{{"a"}, {"b"}, {"wood", {"ash", "elm", "oak"}}}, {"y"}}};
  Simulation data(
      600, 5,
      [](Row x, bpnn::Random& random) {
        const auto wood = static_cast<double>(draw_category(x.subspan(2), random));
        return wave(x, random) + wood + (wood == 0 ? 0.2 * random.normal() : 0);
      },
      schema);
  const bpnn::Model model = bpnn::fit(data.train).model;
  const double usual = width_at(model, {0, 0, 0, 1, 0});
  CHECK(width_at(model, {0, 0, 1, 0, 0}) > 2.5 * usual);
  CHECK(width_at(model, {0, 1.5, 0, 1, 0}) > 3 * usual);
  CHECK(width_at(model, {0, 3, 0, 1, 0}) > 2 * width_at(model, {0, 1.5, 0, 1, 0}));

  // A new category acts as the average one, give or take their spread.
  CHECK(std::abs(model.predict({0, 0, 0, 0, 0})(0) - 1) < 0.25);
  CHECK(width_at(model, {0, 0, 0, 0, 0}) ==
        doctest::Approx(3.92 * std::sqrt(2.0 / 3)).epsilon(0.2).scale(0));
  xt::col(data.test.inputs, 1) = not_a_number;
  CHECK(coverage_of(model, data.test) > 0.95);
  CHECK(data.rmse_of(model) < 0.65);
}

TEST_CASE(
    "even noise keeps a constant width, though many columns could be mistaken for its cause") {
  const Simulation data(200, 9, [](Row x, bpnn::Random& random) { return x[0] + random.normal(); });
  const bpnn::Model model = bpnn::fit(data.train, quick()).model;
  CHECK(model.parts().uncertainty.networks.empty());
  CHECK(std::abs(coverage_of(model, data.test) - 0.95) < 0.035);
}
