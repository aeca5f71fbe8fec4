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
    // An interval must allow for the model's own error too, which matters where the noise is low.
    double width = 0;
    double variance = noise(x) * noise(x);
    for (int step = -9; step <= 9; ++step) {
      const double other = step / 10.0;
      width += width_at(model, {x, other}) / 19;
      variance += std::pow(model.predict({x, other})(0) - std::sin(3 * other), 2) / 19;
    }
    CHECK(width == doctest::Approx(3.92 * std::sqrt(variance)).epsilon(0.35).scale(0));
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

TEST_CASE("intervals hold between a few standards that were each measured three times") {
  const auto curve = [](Row x, bpnn::Random& random) {
    return 10 * x[0] / (2 + x[0]) + 0.02 * random.normal();
  };
  const bpnn::Dataset standards =
      simulate(18, 1, 1, [&, row = 0U](Row x, bpnn::Random& random) mutable {
        x[0] = std::array{0, 1, 2, 5, 10, 20}[row++ % 6];
        return curve(x, random);
      });
  const bpnn::Dataset between = simulate(300, 1, 2, [&](Row x, bpnn::Random& random) {
    x[0] = 10 + 10 * x[0];
    return curve(x, random);
  });
  CHECK(coverage_of(bpnn::fit(standards).model, between) > 0.9);
}

TEST_CASE("with few heavy rows or few groups, intervals still cover new rows on average") {
  constexpr std::size_t repeats = 40;
  const auto noisy = [](Row x, bpnn::Random& random) { return x[0] + random.normal(); };
  const bpnn::Dataset test = simulate(500, 2, repeats, noisy);
  for (const bool grouped : {false, true}) {
    double covered = 0;
    for (std::size_t seed = 0; seed < repeats; ++seed) {
      double own = 0;
      bpnn::Dataset data = simulate(50, 2, seed, [&, row = 0](Row x, bpnn::Random& random) mutable {
        own = grouped && row++ % 10 > 0 ? own : 0.95 * random.normal();
        return x[0] + own + 0.3 * random.normal();
      });
      for (std::size_t r = 0; r < data.rows(); ++r) {
        data.weights.push_back(grouped || r >= 3 ? 1 : 1000);
        data.groups.push_back(grouped ? r / 10 : r);
      }
      covered += coverage_of(bpnn::fit(data, {.layers = std::vector<std::size_t>{}}).model, test) /
                 repeats;
    }
    CHECK(covered > 0.9);
  }
}
