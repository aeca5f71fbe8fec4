// Calibrations from a few standards, each measured three times.

#include <bpnn/data/standards.hpp>
#include <bpnn/io/table.hpp>

#include "../support/simulation.hpp"

namespace {

double absorbance(double level, bpnn::Random& random) {
  const double exact = 0.045 + 2.1 * level / (level + 40);
  return exact + (0.002 + 0.004 * exact) * random.normal();
}

bpnn::Table standards_table(std::uint64_t seed) {
  bpnn::Random random(seed);
  std::string content = "name,number,replicate,level,reading\n";
  for (int number = 1; const double level : {0.0, 1.0, 2.5, 5.0, 10.0, 25.0, 50.0, 100.0}) {
    for (const int replicate : {1, 2, 3}) {
      content += bpnn::detail::text("Std", number, ',', number, ',', replicate, ',', level, ',',
                                    absorbance(level, random), '\n');
    }
    ++number;
  }
  return {content, "standards.csv"};
}

bool has_standards(const bpnn::Dataset& data) {
  return bpnn::detail::find_standards(bpnn::detail::view_of(data),
                                      bpnn::detail::first_indices(data.rows()))
      .has_value();
}

}  // namespace

TEST_CASE("a calibration is accurate between its standards, and says how accurate") {
  bpnn::detail::Moments errors;
  bpnn::detail::Moments claims;
  bpnn::detail::Moments coverage;
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const auto [model, summary] =
        bpnn::fit(bpnn::dataset(standards_table(seed), {.targets = {"level"}}));
    REQUIRE(model.inputs() == 1);
    CHECK(summary.held_out_rows.size() == 18);
    CHECK(model.outside_range({1.55, 1.65}) == std::vector{false, true});
    const bpnn::Dataset unknowns = simulate(300, 1, 1, [](Row x, bpnn::Random& random) {
      const double level = 100 * std::pow(random.uniform(), 3);
      x[0] = absorbance(level, random);
      return level;
    });
    const bpnn::TargetErrors found = bpnn::evaluate(model, unknowns).targets.at(0);
    errors.add(found.rmse);
    claims.add(summary.error);
    coverage.add(found.coverage.value_or(0));
  }
  CHECK(errors.mean() < 1);  // the noise alone gives 0.45, and a staircase over 2
  CHECK(claims.mean() > 0.75 * errors.mean());
  CHECK(claims.mean() < 3 * errors.mean());
  CHECK(coverage.mean() > 0.92);
}

TEST_CASE("standards are the same as the user's groups, and their names can be kept") {
  const bpnn::Table table = standards_table(0);
  const bpnn::Dataset grouped = bpnn::dataset(table, {.targets = {"level"}, .group = "name"});
  CHECK(bpnn::fit(grouped).summary.held_out_rows.size() == 18);
  CHECK(bpnn::dataset(table, {.targets = {"level"}, .keep = {"name"}}).schema.inputs.size() == 2);
  CHECK(bpnn::dataset(table, {.targets = {"reading"}}).schema.inputs.at(0).name == "level");
}

TEST_CASE("scattered rows, a grid of two factors and a curve that turns are no standards") {
  const auto at_levels = [](auto curve) {
    return simulate(48, 2, 1, [&, row = 0](Row x, bpnn::Random& random) mutable {
      x[0] = 1.5 * (row % 8);
      x[1] = 2.5 * (row++ / 24);
      return curve(x[0], x[1]) + 0.01 * random.normal();
    });
  };
  CHECK_FALSE(has_standards(at_levels([](double a, double b) { return a + 0.1 * b; })));
  CHECK_FALSE(has_standards(simulate(24, 1, 1, [row = 0](Row x, bpnn::Random& random) mutable {
    x[0] = 1.5 * (row++ % 8) + 0.01 * random.normal();
    return std::sin(x[0]);
  })));
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    CHECK_FALSE(has_standards(simulate(20, 1, seed, [](Row x, bpnn::Random&) { return x[0]; })));
  }
}
