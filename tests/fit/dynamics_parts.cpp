// The parts of `fit_dynamics`, and its arguments.

#include <bpnn/dynamics/identify/identification.hpp>

#include "../support/dynamic_models.hpp"
#include "../support/plants.hpp"
#include "../support/simulation.hpp"

namespace {

bpnn::detail::Log log_of(const bpnn::Record& record) {
  return bpnn::detail::log_of({bpnn::detail::given_record("", record.inputs, record.outputs)});
}

std::vector<bpnn::LaggedValue> first_order(const bpnn::detail::Log& log) {
  const bpnn::detail::DeadTimes none(log.outputs(), bpnn::detail::Indices(log.inputs()));
  return bpnn::detail::lagged_values(log, none, {1, 2, 0});
}

using Integrators = std::vector<bpnn::detail::Integrator>;

Integrators integrators_of(const bpnn::Record& record) {
  const bpnn::detail::Log log = log_of(record);
  return bpnn::detail::find_integrators(log, first_order(log), 0, {});
}

}  // namespace

TEST_CASE("the gradient of a run's error is its finite differences, with gaps and restarts") {
  plants::Run record = plants::run(plants::coupled(), 200, 0.1, 1);
  for (std::size_t at = 0; at < record.outputs.size(); ++at) {
    if (at % 7 == 0 || (at > 100 && at < 160)) {
      record.outputs.flat(at) = not_a_number;
    }
  }
  const bpnn::detail::Log log = log_of(record);
  for (const bpnn::DynamicNetwork& network : random_dynamics(2, 2, 3).networks) {
    for (const std::size_t horizon : {std::size_t{1}, std::size_t{5}, bpnn::detail::whole_record}) {
      bpnn::detail::SimulationError error(log, network);
      error.horizon = horizon;
      error.penalty = 0.01;
      error.linear_penalty = 0.02;
      std::vector<double> gradient(network.parameters.size());
      error.value(network.parameters, gradient);
      std::vector<double> differences;
      for (std::size_t p = 0; p < gradient.size(); ++p) {
        std::vector<double> moved = network.parameters;
        moved[p] += 1e-6;
        const double above = error.value(moved);
        moved[p] -= 2e-6;
        differences.push_back((above - error.value(moved)) / 2e-6);
      }
      CHECK(gap(gradient, differences) < 1e-7);
    }
  }
}

TEST_CASE("dead times are found for each input, and none where an input does nothing") {
  const plants::Plant plant{
      3, 1, [first = plants::linear(37), second = plants::linear(12)](const plants::Values& u) {
        return plants::Values{first.step({u[0]})[0] - second.step({u[1]})[0] / 2};
      }};
  const auto found = bpnn::detail::find_dead_times(log_of(plants::run(plant, 800, 0.05, 1)), {});
  // Two lags are tried together, and either may be the one that acts.
  CHECK((found[0] == 37 || found[0] == 38));
  CHECK((found[1] == 12 || found[1] == 13));
  CHECK(found[2] == 0);
}

TEST_CASE("an output that drifts is not taken for one with a dead time") {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const auto log = log_of(plants::run(plants::motor(0.01, seed), 1000, 0.02, seed));
    CHECK(bpnn::detail::find_dead_times(log, {})[0] <= 4);
  }
}

TEST_CASE("only the outputs that sum their inputs are integrators") {
  const plants::Plant both{2, 2,
                           [mass = plants::linear(), sum = 0.0](const plants::Values& u) mutable {
                             return plants::Values{mass.step(u)[0], sum += 0.05 * u[1]};
                           }};
  CHECK(integrators_of(plants::run(both, 500, 0.02, 1)) == Integrators{{1, false}});
  CHECK(integrators_of(plants::run(plants::linear(), 500, 0.5, 1)).empty());
}

TEST_CASE("a disturbed motor's angle is an integrator, also if it is seldom measured") {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    for (const std::size_t spacing : {1, 5, 20}) {
      const plants::Run record = plants::run(plants::motor(0.01, seed + 100), 1000, 0.02, seed);
      CAPTURE(seed);
      CAPTURE(spacing);
      CHECK(integrators_of(plants::measured_every(spacing, record)).size() == 1);
    }
  }
}

TEST_CASE("a quick system that is seldom measured is no integrator") {
  for (const std::size_t spacing : {5, 20, 50, 80}) {
    CAPTURE(spacing);
    CHECK(integrators_of(
              plants::measured_every(spacing, plants::run(plants::linear(), 3000, 0.02, 1)))
              .empty());
  }
}

TEST_CASE("short runs use an output that is sampled once between the long gaps of another") {
  plants::Run record = plants::run(plants::coupled(), 600, 0.02, 1);
  for (std::size_t r = 0; r < 600; ++r) {
    record.outputs(r, 0) = r % 60 < 30 ? record.outputs(r, 0) : not_a_number;
    record.outputs(r, 1) = r % 60 == 32 ? record.outputs(r, 1) : not_a_number;
  }
  const bpnn::detail::Log log = log_of(record);
  const bpnn::DynamicNetwork network = bpnn::detail::train_linear(log, first_order(log), 1, 0, {});
  bpnn::detail::SimulationError error(log, network);
  error.horizon = 16;
  error.value(network.parameters);
  CHECK(error.residuals() == 10 * 29 + 10);  // the first of each 30 rows starts the run
}

TEST_CASE("an integrator that may leak learns its leak, which is the same at every level") {
  bpnn::detail::Log log = log_of(plants::run(plants::leaking_tank(0, 0), 1000, 0.02, 1));
  log.integrators = bpnn::detail::slow_outputs(log, first_order(log), {});
  REQUIRE(log.integrators == Integrators{{0, true}});
  const bpnn::DynamicParts parts =
      log.with({bpnn::detail::train_networks(log, first_order(log), 64, 0, {}).back()});
  for (const double level : {1.0, 30.0}) {
    CHECK(bpnn::detail::response_to(parts, {0, level}, 128)[0] / level ==
          doctest::Approx(std::pow(0.998, 128)).epsilon(0.03));
  }
}

TEST_CASE("networks that are stable only within the log's range are left out, even if most are") {
  const bpnn::detail::Log log = log_of(plants::run(plants::linear(), 500, 0.02, 1));
  // y' = gain * y - pull * tanh(y), which grows from where the first term's excess passes the pull.
  const auto network = [](double gain, double pull) {
    return bpnn::DynamicNetwork{{{1, 1}}, 1, {1, 0, -pull, 0, gain, 0}};
  };
  const bpnn::DynamicNetwork fragile = network(1.1, 0.25);
  CHECK(bpnn::detail::find_unstable(log, {fragile, fragile, network(0.9, 0.05)}, 0) ==
        std::vector{true, true, false});
  CHECK(bpnn::detail::find_unstable(log, {fragile, fragile}, 0) == std::vector{false, false});
}

TEST_CASE("a speed's level matters, since the position sums it") {
  const plants::Plant cart{1, 2, [y = plants::Values{0, 0}](const plants::Values& u) mutable {
                             return y = {y[0] + 0.05 * y[1], y[1] + 0.05 * u[0]};
                           }};
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const Integrators found = integrators_of(plants::run(cart, 400, 0.02, seed));
    CHECK(std::ranges::count(found, 1, &bpnn::detail::Integrator::output) == 0);
  }
}

TEST_CASE("of the sensors on a tank that widens, one must show its level") {
  for (const std::size_t sensors : {1, 2}) {
    const plants::Plant tank{1, sensors, [=, level = 0.0](const plants::Values& u) mutable {
                               return plants::Values(sensors,
                                                     level += 0.05 * u[0] / (0.4 + level * level));
                             }};
    const plants::Run record = plants::run(tank, 1000, 0.02, 1);
    const bpnn::detail::Log log = log_of(record);
    REQUIRE(bpnn::detail::slow_outputs(log, first_order(log), {}).size() == sensors);
    CHECK(integrators_of(record).size() < sensors);
  }
}

TEST_CASE("a dead time that was found outlasts the time budget") {
  const bpnn::detail::Log log = log_of(plants::run(plants::linear(12), 400, 0.05, 1));
  const auto expired = bpnn::detail::RunControl(bpnn::FitOptions{.time_budget = 100}).part(1, 0);
  CHECK(bpnn::detail::best_dead_time(log, {12}, 0, expired) == 12);
}

TEST_CASE("a log without glitches has no spikes, so its one fit gets all the time") {
  for (const plants::Plant& plant : {plants::linear(), plants::saturation(), plants::coupled()}) {
    CHECK(bpnn::detail::find_spikes(log_of(plants::run(plant, 1000, 0.1, 1))).empty());
  }
}

TEST_CASE("one step from rest shows its dead time") {
  for (const std::size_t delay : {0, 12}) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      plants::Run record = plants::run(plants::linear(), 150, 0, 0);
      const plants::Plant plant = plants::linear(delay);
      bpnn::Random random(seed);
      for (std::size_t r = 0; r < 150; ++r) {
        record.inputs(r, 0) = r < 10 ? 0 : 1;
        record.outputs(r, 0) = plant.step({record.inputs(r, 0)})[0] + 0.01 * random.normal();
      }
      const std::size_t found = bpnn::detail::find_dead_times(log_of(record), {})[0];
      CHECK(found + 2 >= delay);
      CHECK(found <= delay + 2);
    }
  }
}

TEST_CASE("a held-out measurement never starts its own run") {
  std::vector<bpnn::Record> batches;
  bpnn::Random random(1);
  for (std::uint64_t n = 0; n < 60; ++n) {
    batches.push_back(plants::run(plants::linear(), 8, 0, n));
    batches.back().outputs.fill(not_a_number);
    batches.back().outputs(7, 0) = random.normal();
  }
  CHECK(bpnn::fit_dynamics(batches, {.output_lags = 1, .input_lags = 1}).summary.error.free_run >
        0.7);
}

TEST_CASE("a value that the model misses is a glitch only beyond the usual range") {
  plants::Run record = plants::run(plants::linear(), 300, 0.01, 1);
  record.outputs(100, 0) += record.outputs(100, 0) > 0 ? -0.9 : 0.9;
  record.outputs(200, 0) = 4;
  const bpnn::detail::Log log = log_of(record);
  const bpnn::detail::Blocks blocks(log, 2, 0);
  bpnn::detail::OutOfFold exact(blocks.no_evidence().data(), blocks.folds(),
                                blocks.folds().count());
  for (std::size_t i = 0; i < exact.size(); ++i) {
    exact.predicted(i, 0) = (record.exact(exact.rows()[i], 0) - log.parts.scaling.offset[1]) /
                            log.parts.scaling.scale[1];
  }
  const auto glitches = bpnn::detail::glitches_among(bpnn::detail::find_spikes(log), exact);
  REQUIRE(glitches.size() == 1);
  CHECK(glitches[0].row == 200);
}

TEST_CASE("networks that run away, or are chaotic, are found unstable  unless all are") {
  const bpnn::detail::Log log = log_of(plants::run(plants::linear(), 300, 0.05, 1));
  const bpnn::DynamicNetwork calm{{{0, 1}, {1, 1}}, 0, {0.2, 0.8, 0}};
  const bpnn::DynamicNetwork growing{calm.values, 0, {0.2, 1.01, 0}};
  // y = tanh(80 y) - 1.9 y stays within 1, and stretches every difference.
  const bpnn::DynamicNetwork chaotic{{{1, 1}}, 1, {80, 0, 1, 0, -1.9, 0.01}};
  CHECK(bpnn::detail::find_unstable(log, {calm, growing, calm, chaotic, calm}, 0) ==
        std::vector{false, true, false, true, false});
  CHECK(bpnn::detail::find_unstable(log, {chaotic, chaotic, calm}, 0) ==
        std::vector{true, true, false});
  CHECK(bpnn::detail::find_unstable(log, {chaotic, chaotic}, 0) == std::vector{false, false});
}

TEST_CASE("options fix the lags, and threads change nothing") {
  const plants::Run record = plants::run(plants::saturation(), 150, 0.05, 1);
  bpnn::DynamicsOptions options{.output_lags = 2, .input_lags = 2, .dead_times = {1}, .threads = 1};
  const auto [system, summary] = bpnn::fit_dynamics(record.inputs, record.outputs, options);
  for (const bpnn::DynamicNetwork& network : system.parts().networks) {
    CHECK(network.values == std::vector<bpnn::LaggedValue>{{0, 1}, {0, 2}, {1, 1}, {1, 2}});
  }
  CHECK(summary.text().starts_with("held-out RMSE "));
  CHECK(contains(summary.text(), "too short"));
  options.threads = 3;
  const Matrix start = first_rows(record.outputs, 2);
  CHECK(bpnn::fit_dynamics({record}, options).model.simulate(record.inputs, start) ==
        system.simulate(record.inputs, start));
}

TEST_CASE("fit_dynamics gives a model when its time is up, and stops when asked") {
  const plants::Run record = plants::run(plants::linear(), 300, 0.05, 1);
  double done = 0;
  const auto [system, summary] = bpnn::fit_dynamics(
      {record}, {.time_budget = 1e-9, .progress = [&](double share) { done = share; }});
  CHECK(summary.cut_short);
  CHECK(summary.error.free_run < xt::stddev(record.outputs)());
  CHECK(done == 1);
  CHECK_THROWS_AS(bpnn::fit_dynamics({record}, {.should_stop = [] { return true; }}),
                  bpnn::Stopped);
}

TEST_CASE("fit_dynamics refuses bad records and options") {
  const plants::Run good = plants::run(plants::linear(), 100, 0.05, 1);
  bpnn::Record bad = good;
  bad.inputs(41, 0) = not_a_number;
  CHECK_REFUSES("records[1]: U: expected a finite input at every step, got nan at row 41",
                bpnn::fit_dynamics({good, bad}));
  CHECK_REFUSES("a row of each for every step",
                bpnn::fit_dynamics(good.inputs, first_rows(good.outputs, 99)));
  CHECK_REFUSES("expected 1 inputs and 1 outputs",
                bpnn::fit_dynamics({good, plants::run(plants::coupled(), 100, 0, 1)}));
  CHECK_REFUSES("at least 24 rows",
                bpnn::fit_dynamics(first_rows(good.inputs, 20), first_rows(good.outputs, 20)));
  CHECK_REFUSES("at least 24 rows", bpnn::fit_dynamics(good.inputs, good.outputs * not_a_number));
  CHECK_REFUSES("each step of time is a row",
                bpnn::fit_dynamics(xt::transpose(good.inputs), xt::transpose(good.outputs)));
  bpnn::Record two = plants::run(plants::coupled(), 100, 0, 1);
  xt::view(two.outputs, xt::range(0, 97), 1) = not_a_number;
  CHECK_REFUSES("output 1 is measured in too little", bpnn::fit_dynamics({two}));
  CHECK_REFUSES("at least one", bpnn::fit_dynamics(std::vector<bpnn::Record>()));
  CHECK_REFUSES("dead_times", bpnn::fit_dynamics({good}, {.dead_times = {1, 2}}));
  CHECK_REFUSES("input_lags", bpnn::fit_dynamics({good}, {.input_lags = 0}));
  CHECK_REFUSES("time_budget", bpnn::fit_dynamics({good}, {.time_budget = -1}));
}

TEST_CASE("fit points to fit_dynamics when an input is the target's own past") {
  const plants::Run record = plants::run(plants::linear(), 100, 0.01, 1);
  const auto points_there = [&](std::ptrdiff_t lag) {
    Matrix x = xt::concatenate(xt::xtuple(record.inputs, record.exact), 1);
    for (std::size_t r = 3; lag != 0 && r < 97; ++r) {
      x(r, 1) = record.outputs(r - lag, 0);
    }
    return has_notice(bpnn::fit(x, record.outputs, quick()).summary, "`fit_dynamics`");
  };
  CHECK(points_there(1));
  CHECK(points_there(-3));  // the newest row comes first
  CHECK_FALSE(points_there(0));
}
