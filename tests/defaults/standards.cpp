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
  CHECK(bpnn::dataset(table, {.targets = {"reading"}}).schema.inputs.back().name == "level");
}

TEST_CASE("the standards' numbers are no input however they run, but a setting is one") {
  const auto is_input = [](const std::string& name, const std::array<int, 6>& numbers) {
    bpnn::Random random(1);
    std::string content = name + ",level,reading\n";
    for (int row = 0; row < 18; ++row) {
      const int n = row / 3;
      content +=
          bpnn::detail::text(numbers.at(n), ',', 20 * n, ',', absorbance(20 * n, random), '\n');
    }
    return bpnn::dataset({content, "standards.csv"}, {.targets = {"level"}}).schema.inputs.size() ==
           2;
  };
  CHECK_FALSE(is_input("k", {0, 1, 2, 3, 4, 5}));
  CHECK_FALSE(is_input("k", {106, 105, 104, 103, 102, 101}));
  CHECK_FALSE(is_input("no", {1, 2, 3, 5, 6, 8}));
  CHECK_FALSE(is_input("run", {4, 1, 6, 2, 5, 3}));
  for (const std::string name : {"sample", "Std no.", "vial", "run order"}) {
    CAPTURE(name);
    CHECK_FALSE(is_input(name, {10, 20, 30, 40, 50, 60}));
  }
  for (const std::string name : {"speed", "n", "%"}) {
    CAPTURE(name);
    CHECK(is_input(name, {600, 900, 1200, 1500, 1800, 2100}));
  }
  CHECK(is_input("pH", {7, 5, 8, 4, 6, 9}));
  CHECK(is_input("cylinders", {2, 3, 4, 5, 6, 8}));
  CHECK(is_input("min order", {5, 10, 25, 50, 100, 250}));
  CHECK(is_input("gain", {1, 1, 1, 2, 2, 2}));
}

TEST_CASE("readings that mostly tie are a calibration, but one odd cell makes none") {
  const auto inputs_with = [](const std::vector<int>& odd_rows) {
    std::string content = "name,level,counts\n";
    for (int row = 0; row < 24; ++row) {
      const int n = row / 3;
      content += bpnn::detail::text("Std", n, ',', 5 * n, ',',
                                    90 * n - n * n + std::ranges::count(odd_rows, row), '\n');
    }
    return bpnn::dataset({content, "standards.csv"}, {.targets = {"level"}}).schema.inputs.size();
  };
  CHECK(inputs_with({10, 22}) == 1);
  CHECK(inputs_with({10}) == 2);
}

TEST_CASE("a table to look values up in keeps its names") {
  for (const double noise : {0.0, 0.5}) {
    bpnn::Random random(1);
    std::string content = "pack,grams,price\n";
    for (int row = 0; row < 24; ++row) {
      const int pack = row % 6;
      content += bpnn::detail::text(
          "pack ", "fadbec"[pack], ',', 150 * (pack + 1), ',',
          std::array{10, 31, 34, 60, 66, 95}.at(pack) + noise * random.normal(), '\n');
    }
    CHECK(bpnn::dataset({content, "packs.csv"}, {.targets = {"price"}}).schema.inputs.size() == 2);
  }
}

TEST_CASE("a calibration allows for an input that varies freely") {
  const auto at = [](double level, Row x, bpnn::Random& random) {  // x[1] is the temperature
    x[0] = absorbance(level, random) * (1 + 0.02 * x[1]);
    return level;
  };
  bpnn::detail::Moments errors;
  bpnn::detail::Moments coverage;
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const auto [model, summary] =
        bpnn::fit(simulate(24, 2, seed, [&, row = 0](Row x, bpnn::Random& random) mutable {
          return at(std::array{0.0, 1.0, 2.5, 5.0, 10.0, 25.0, 50.0, 100.0}.at(row++ % 8), x,
                    random);
        }));
    CHECK(summary.held_out_rows.size() == 18);
    const bpnn::Dataset unknowns = simulate(300, 2, 9, [&](Row x, bpnn::Random& random) {
      return at(100 * std::pow(random.uniform(), 3), x, random);
    });
    const bpnn::TargetErrors found = bpnn::evaluate(model, unknowns).targets.at(0);
    errors.add(found.rmse);
    coverage.add(found.coverage.value_or(0));
  }
  CHECK(errors.mean() < 1);  // as with no such input
  CHECK(coverage.mean() > 0.92);
}

TEST_CASE("noise that grows with the reading, or many blanks, do not hide the standards") {
  const std::array levels{0.0, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0};
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    for (const std::size_t rows : {24, 44}) {
      CHECK(
          has_standards(simulate(rows, 1, seed, [&, row = 0](Row x, bpnn::Random& random) mutable {
            const double level = levels.at(row < 24 ? row++ % 8 : 0);
            x[0] = level + (0.01 + 0.05 * level) * random.normal();
            return level;
          })));
    }
  }
}

TEST_CASE("an empty reading does not hide the standards") {
  bpnn::Dataset data = bpnn::dataset(standards_table(0), {.targets = {"level"}});
  data.inputs(10, 0) = not_a_number;
  CHECK(has_standards(data));
}

TEST_CASE("tables that only resemble a calibration are none") {
  const auto is_one = [](std::size_t rows, std::size_t inputs, auto line) {
    return has_standards(
        simulate(rows, inputs, 1, [&, row = 0](Row x, bpnn::Random& random) mutable {
          return line(row++, x, 0.01 * random.normal());
        }));
  };
  const auto at_levels = [](int levels) {
    return [=](int row, Row x, double noise) { return (x[0] = 1.5 * (row % levels)) + 10 * noise; };
  };
  CHECK(is_one(24, 1, at_levels(8)));
  CHECK_FALSE(is_one(160, 1, at_levels(40)));                   // a rounded column
  CHECK_FALSE(is_one(400, 1, at_levels(8)));                    // ample rows at each setting
  CHECK_FALSE(is_one(60, 1, [](int row, Row x, double noise) {  // mostly the usual dose
    const double dose = row < 15 ? row % 5 : 2;
    x[0] = dose + noise;
    return dose;
  }));
  CHECK_FALSE(is_one(300, 2, [](int, Row x, double) { return std::floor(8 * x[0]); }));  // grades
  CHECK_FALSE(is_one(
      60, 2, [](int row, Row x, double) { return 3 * (x[0] = 1.5 * (row % 6)); }));  // tariffs
  CHECK_FALSE(is_one(300, 2, [](int row, Row x, double noise) {  // sales of six packs, by weight
    x[0] = row % 6 + noise;
    return row % 6;
  }));
  CHECK_FALSE(has_standards(simulate(24, 1, 1, [row = 0](Row x, bpnn::Random& random) mutable {
    x[0] = 1.5 * (row++ % 8) + 0.01 * random.normal();
    return std::sin(x[0]);
  })));
  for (std::uint64_t seed = 0; seed < 50; ++seed) {  // values that lie close by chance
    CHECK_FALSE(has_standards(simulate(20, 1, seed, [](Row x, bpnn::Random&) { return x[0]; })));
  }
}
