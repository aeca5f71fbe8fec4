// `fit_dynamics` with its defaults. Errors are those of a free run on a new log, against its
// outputs without noise.

#include <bpnn/core/statistics.hpp>

#include "../support/dynamic_models.hpp"
#include "../support/plants.hpp"

namespace {

double free_run_error(const bpnn::DynamicModel& system, const plants::Run& test) {
  const Matrix run = system.simulate(test.inputs, first_rows(test.exact, system.lags()));
  return std::sqrt(xt::mean(xt::square(run - test.exact))());
}

}  // namespace

TEST_CASE(
    "a noisy linear system with a dead time gets a linear model's error, and honest intervals") {
  const auto [system, summary] =
      bpnn::fit_dynamics({plants::run(plants::linear(30), 1000, 0.1, 1)});
  const plants::Run test = plants::run(plants::linear(30), 3000, 0.1, 2);
  CHECK(free_run_error(system, test) < 0.025);  // which adds 3% to the noise
  CHECK(summary.error.free_run == doctest::Approx(0.1).scale(0).epsilon(0.1));
  CHECK(summary.error.free_run < 1.1 * summary.error.linear_free_run);
  CHECK(summary.error.one_step < 0.11);  // with a gain of 1, the noise would be fed back
  const auto [lower, upper] = system.interval(test.inputs, first_rows(test.outputs, system.lags()));
  CHECK(xt::mean(1.0 * (lower <= test.outputs && test.outputs <= upper))() ==
        doctest::Approx(0.95).scale(0).epsilon(0.03));
  CHECK(summary.coverage == doctest::Approx(0.95).scale(0).epsilon(0.03));
}

TEST_CASE("saturation, backlash and coupled outputs are modelled far better than linearly") {
  for (const plants::Plant& plant : {plants::saturation(), plants::backlash(), plants::coupled()}) {
    const auto [system, summary] =
        bpnn::fit_dynamics({plants::run(plant, 1000 / plant.outputs, 0.02, 1)});
    CHECK(free_run_error(system, plants::run(plant, 1000, 0, 2)) <
          0.4 * summary.error.linear_free_run);
  }
}

TEST_CASE("a motor's angle is followed beyond the log's range, within the summary's error") {
  bpnn::detail::Moments ratios;
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const auto [system, summary] =
        bpnn::fit_dynamics({plants::run(plants::motor(0.01, seed), 1000, 0.02, seed)});
    CAPTURE(seed);
    REQUIRE(summary.horizon == 64);
    for (std::uint64_t other = 10; other < 30; ++other) {
      plants::Run test = plants::run(plants::motor(0.01, other), 64, 0, other);
      test.exact += 30;
      ratios.add(free_run_error(system, test) / summary.error.free_run);
    }
  }
  CHECK(ratios.root_mean_square() < 2);
}

TEST_CASE("the error that is claimed for a disturbed tank with a small leak holds on new logs") {
  bpnn::detail::Moments ratios;
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const auto [system, summary] =
        bpnn::fit_dynamics({plants::run(plants::leaking_tank(0.02, seed + 100), 1000, 0.02, seed)});
    CAPTURE(seed);
    REQUIRE(summary.horizon == 64);
    for (std::uint64_t other = 10; other < 30; ++other) {
      const plants::Run test = plants::run(plants::leaking_tank(0.02, other + 100), 64, 0, other);
      ratios.add(free_run_error(system, test) / summary.error.free_run);
    }
  }
  CHECK(ratios.root_mean_square() < 2);
}

TEST_CASE("the error and the intervals allow for a drifting sensor, with a note") {
  const auto log = [](std::uint64_t seed) {
    return plants::run(plants::with_drift(plants::linear(), 0.02, seed + 100), 1000, 0.02, seed);
  };
  bpnn::detail::Moments claims;
  bpnn::detail::Moments errors;
  bpnn::detail::Moments covered;
  std::size_t notes = 0;
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const auto [system, summary] = bpnn::fit_dynamics({log(seed)});
    claims.add(summary.error.free_run);
    notes += contains(summary.text(), "a sensor may drift") ? 1 : 0;
    for (std::uint64_t other = 10; other < 20; ++other) {
      const plants::Run test = log(other);
      errors.add(free_run_error(system, test));
      const auto [lower, upper] =
          system.interval(test.inputs, first_rows(test.outputs, system.lags()));
      covered.add(xt::mean(1.0 * (lower <= test.outputs && test.outputs <= upper))());
    }
  }
  CHECK(errors.root_mean_square() < 2 * claims.root_mean_square());
  CHECK(covered.mean() > 0.9);
  CHECK(notes >= 4);
}

TEST_CASE("an input that rises through the log is not taken for a drift") {
  plants::Run record = plants::run(plants::linear(), 1000, 0, 1);
  bpnn::Random random(1);
  plants::Resonance mass;
  for (std::size_t r = 0; r < 1000; ++r) {
    const double u = record.inputs(r, 0) =
        0.002 * static_cast<double>(r) + 0.2 * record.inputs(r, 0);
    record.outputs(r, 0) = mass(std::sin(2 * u)) + 0.02 * random.normal();
  }
  CHECK(bpnn::fit_dynamics({record}).summary.error.free_run < 0.03);
}

TEST_CASE("a log that rests for its first half is not taken for one with a drift") {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    plants::Run record = plants::run(plants::linear(), 400, 0, seed);
    bpnn::Random random(seed);
    plants::Resonance mass;
    for (std::size_t r = 0; r < 400; ++r) {
      record.inputs(r, 0) *= r < 200 ? 0 : 1;
      record.outputs(r, 0) = mass(record.inputs(r, 0)) + 0.02 * random.normal();
    }
    CHECK(bpnn::fit_dynamics({record}).summary.error.free_run < 0.03);
  }
}

TEST_CASE("an output with few measurements is not taken for one with a drift") {
  const plants::Plant both{1, 2, [mass = plants::linear()](const plants::Values& u) {
                             return plants::Values{mass.step(u)[0], u[0]};
                           }};
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    plants::Run record = plants::run(both, 1000, 0.02, seed);
    for (std::size_t r = 0; r < 1000; ++r) {
      record.outputs(r, 1) = r % 100 == 0 ? record.outputs(r, 1) : not_a_number;
    }
    CAPTURE(seed);
    CHECK(!contains(bpnn::fit_dynamics({record}).summary.text(), "a sensor may drift"));
  }
}

TEST_CASE("long gaps in a motor's angle alone do not inflate the error that is claimed") {
  const plants::Plant both{
      1, 2, [mass = plants::linear(), motor = plants::motor(0.01, 100)](const plants::Values& u) {
        return plants::Values{mass.step(u)[0], motor.step(u)[0]};
      }};
  plants::Run record = plants::run(both, 1000, 0.02, 0);
  const auto claim = [&] {
    return bpnn::fit_dynamics({record}, {.output_lags = 2, .input_lags = 2})
        .summary.outputs[1]
        .free_run;
  };
  const double without_gaps = claim();
  for (std::size_t r = 0; r < 1000; ++r) {
    record.outputs(r, 1) = r % 200 < 150 ? record.outputs(r, 1) : not_a_number;
  }
  CHECK(claim() < 2 * without_gaps);
}

TEST_CASE("an oven that is measured in every 25th row gets no false dead time, and is learned") {
  const plants::Plant oven{
      1, 1, [heat = 0.0](const plants::Values& u) mutable {
        return plants::Values{std::exchange(heat, heat + 0.05 * (u[0] + 0.5 * u[0] * u[0] - heat))};
      }};
  const plants::Run test = plants::run(oven, 1000, 0, 9);
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const auto [system, summary] =
        bpnn::fit_dynamics({plants::measured_every(25, plants::run(oven, 2000, 0.02, seed))});
    CAPTURE(seed);
    CHECK(summary.dead_times[0] <= 3);
    CHECK(free_run_error(system, test) < 0.2 * xt::stddev(test.exact)());
  }
}

TEST_CASE("several records, in any units and with missing outputs, make one model") {
  const auto in_units = [](plants::Run record) {
    record.inputs = 1e6 + 1e3 * record.inputs;
    record.outputs = 1e-9 * record.outputs;
    record.exact = 1e-9 * record.exact;
    return record;
  };
  std::vector<bpnn::Record> records;
  bpnn::Random random(1);
  for (const std::size_t rows : {300, 2, 150, 400}) {
    records.push_back(in_units(plants::run(plants::saturation(), rows, 0.02, rows)));
    for (double& y : records.back().outputs.storage()) {
      y = random.uniform() < 0.3 ? not_a_number : y;
    }
  }
  const auto [system, summary] = bpnn::fit_dynamics(records);
  CHECK(free_run_error(system, in_units(plants::run(plants::saturation(), 1000, 0, 2))) <
        0.25 * summary.error.linear_free_run);
}

TEST_CASE("an oscillator with no inputs keeps its cycle, and chaos is followed for some steps") {
  const bpnn::DynamicsFit cycle =
      bpnn::fit_dynamics({plants::run(plants::oscillator(), 600, 0.02, 1)});
  CHECK(free_run_error(cycle.model, plants::run(plants::oscillator(), 300, 0, 2)) < 0.1);

  const auto henon = [](double y) {
    return plants::Plant{0, 1, [y, before = 0.0](const plants::Values& /*u*/) mutable {
                           y = 1 - 1.4 * y * y + 0.3 * std::exchange(before, y);
                           return plants::Values{y};
                         }};
  };
  const auto [system, summary] = bpnn::fit_dynamics({plants::run(henon(0.1), 600, 0.001, 1)});
  CHECK(free_run_error(system, plants::run(henon(0.4), 10, 0, 2)) < 0.05);
  CHECK(summary.horizon.value_or(SIZE_MAX) <= 16);
}

TEST_CASE("the summary says when the inputs explain little") {
  plants::Run record = plants::run(plants::linear(), 300, 0.05, 1);
  record.inputs = plants::run(plants::linear(), 300, 0.05, 2).inputs;
  CHECK(contains(bpnn::fit_dynamics({record}).summary.text(),
                 "The inputs explain little of output 0"));
}

TEST_CASE("constant inputs and outputs do no harm") {
  const plants::Plant plant{2, 2, [linear = plants::linear()](const plants::Values& u) {
                              return plants::Values{linear.step(u)[0], 7};
                            }};
  plants::Run record = plants::run(plant, 200, 0, 1);
  xt::col(record.inputs, 1) = 3;
  const auto [system, summary] = bpnn::fit_dynamics({record});
  CHECK(free_run_error(system, plants::run(plant, 200, 0, 2)) < 0.01);
  CHECK(contains(summary.text(), "Input 1 never changes"));
}

TEST_CASE("a sensor's glitch is taken as missing") {
  plants::Run record = plants::run(plants::linear(5), 300, 0.01, 1);
  record.outputs(140, 0) = -99;
  const auto [system, summary] = bpnn::fit_dynamics({record});
  CHECK(free_run_error(system, plants::run(plants::linear(5), 500, 0, 2)) < 0.01);
  CHECK(contains(summary.text(), ": -99 in row 140 (counting"));
}

TEST_CASE("the summary says when a log shows only its controller") {
  std::vector<double> commands;
  std::vector<double> levels;
  bpnn::Random random(1);
  for (double level = 0, disturbance = 0, integral = 0; levels.size() < 300;) {
    levels.push_back(level + (disturbance = 0.95 * disturbance + 0.01 * random.normal()));
    commands.push_back((integral -= 0.2 * levels.back()) - 1.5 * levels.back());
    level += 0.2 * (commands.back() - level);
  }
  CHECK(contains(bpnn::fit_dynamics(commands, levels).summary.text(), "learned the controller"));
}

TEST_CASE("of the networks that far too short logs give, the unstable ones are left out") {
  int logs_with_some = 0;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const bpnn::DynamicsFit fit = bpnn::fit_dynamics(
        {plants::run(plants::coupled(), 40, 0.02, seed)}, {.output_lags = 4, .input_lags = 4});
    logs_with_some += contains(fit.summary.text(), "for being unstable") ? 1 : 0;
  }
  CHECK(logs_with_some > 0);
}
