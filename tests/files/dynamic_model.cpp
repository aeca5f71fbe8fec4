// What a dynamic model computes, and its file.

#include <bpnn/io/model_file.hpp>
#include <nlohmann/json.hpp>

#include "../support/allocations.hpp"
#include "../support/dynamic_models.hpp"

namespace {

/// y[t] = y[t - 1] / 2 + 2 u[t - 2] + 1, in raw units.
bpnn::DynamicParts halving() {
  return {.inputs = 1,
          .outputs = 1,
          .scaling = {{0, 0}, {1, 1}},
          .trust = {1},
          .networks = {{{{0, 2}, {1, 1}}, 0, {2, 0.5, 1}}},
          .gain = 0.25,
          .errors = {{{1, 2, 3}, {1, 2, 4}}}};
}

}  // namespace

TEST_CASE("a run repeats its start, and goes on by the formula") {
  const bpnn::DynamicModel system(halving());
  CHECK(system.lags() == 2);
  CHECK(values_of(system.simulate({1, 2, 3, 4, 5}, {7, 4})) ==
        std::vector<double>{7, 4, 5, 7.5, 10.75});
  // A third measurement is 4 above the prediction, and a quarter of that corrects the run.
  CHECK(values_of(system.simulate({1, 2, 3, 4}, {7, 4, 9})) == std::vector<double>{7, 4, 9, 8});
  CHECK(values_of(system.simulate({1, 2, 3, 4}, {not_a_number, 4, not_a_number})) ==
        std::vector<double>{4, 4, 5, 7.5});
  CHECK(system.start({1}, {4}).step({0})[0] == 5);  // at rest before its one row
}

TEST_CASE("a network's units are those of a Network with the same parameters") {
  bpnn::DynamicParts parts = halving();
  const bpnn::Network<bpnn::Tanh, bpnn::Sgd> net({2, 5, 1});
  parts.networks[0].units = 5;
  std::vector<double>& parameters = parts.networks[0].parameters;
  parameters.insert(parameters.begin(), net.parameters().begin(), net.parameters().end());
  CHECK(bpnn::DynamicModel(parts).simulate({1, 2, 3}, {7, 4})(2, 0) ==
        doctest::Approx(5 + net.predict({1, 4})(0)));
}

TEST_CASE("one network that runs away does not move the model") {
  bpnn::DynamicParts parts = halving();
  parts.networks.resize(3, parts.networks[0]);
  parts.networks[1].parameters[1] = -30;
  const std::vector<double> u(500, 1);
  CHECK(bpnn::DynamicModel(parts).simulate(u, {7, 4}) ==
        bpnn::DynamicModel(halving()).simulate(u, {7, 4}));
}

TEST_CASE("finite inputs never give a run that is not finite") {
  bpnn::DynamicParts parts = random_dynamics(2, 2, 1);
  bpnn::detail::multiply_all(parts.networks[0].parameters, 1e305);
  Matrix u = xt::ones<double>({300, 2}) * 1.7e308;
  xt::col(u, 1) *= -1;
  for (const auto& one : {parts, random_dynamics(2, 2)}) {
    CHECK(xt::all(xt::isfinite(bpnn::DynamicModel(one).simulate(u, first_rows(u, 6)))));
  }
}

TEST_CASE("a state steps as simulate runs, and allocates nothing") {
  bpnn::Random random(1);
  const bpnn::DynamicModel system(random_dynamics(2, 3));
  const Matrix u = random_matrix(30, 2, random);
  const Matrix y = random_matrix(10, 3, random);
  const Matrix run = system.simulate(u, y);
  bpnn::DynamicState state = system.start(first_rows(u, 5), first_rows(y, 5));
  Matrix stepped = run;
  const auto loop = [&] {
    for (std::size_t r = 5; r < 30; ++r) {
      const std::span<const double> outputs = state.step({u(r, 0), u(r, 1)});
      if (r < 10) {
        state.correct(row_of(y, r));
      } else {
        std::ranges::copy(outputs, &stepped(r, 0));
      }
    }
  };
  CHECK(allocations_in(loop).count == 0);
  CHECK(stepped == run);
}

TEST_CASE("the derivatives of a run are its finite differences") {
  bpnn::Random random(2);
  const bpnn::DynamicModel system(random_dynamics(2, 2));
  const bpnn::DynamicState state =
      system.start(random_matrix(6, 2, random), random_matrix(6, 2, random));
  const Matrix u = random_matrix(12, 2, random);
  const Matrix jacobian = state.jacobian(u);
  REQUIRE(values_of(jacobian.shape()) == std::vector<double>{12, 2, 12, 2});
  for (std::size_t at = 0; at < u.size(); ++at) {
    Matrix above = u;
    Matrix below = u;
    above.flat(at) += 1e-6;
    below.flat(at) -= 1e-6;
    const Matrix slopes = (state.simulate(above) - state.simulate(below)) / 2e-6;
    for (std::size_t out = 0; out < slopes.size(); ++out) {
      CHECK(std::abs(jacobian.flat(out * u.size() + at) - slopes.flat(out)) < 1e-7);
    }
  }
}

TEST_CASE("intervals widen with the steps since a measurement") {
  const bpnn::DynamicModel system(halving());
  const auto reach = [](const bpnn::Interval& ends) {
    return values_of(Matrix((ends.upper - ends.lower) / 2));
  };
  CHECK(reach(system.interval({1, 1, 1, 1, 1, 1}, {7, 4}, 0.5)) ==
        std::vector<double>{0, 0, 2, 4, 6, 6});
  bpnn::DynamicState state = system.start({1, 1}, {7, 4});
  state.step({1});
  state.correct({not_a_number});
  CHECK(reach(state.interval({1, 1}, 0.5)) == std::vector<double>{4, 6});
  state.correct({5});
  CHECK(reach(state.interval({1, 1}, 0.5)) == std::vector<double>{2, 4});
}

TEST_CASE("a dynamic model refuses bad arguments, and its state stays as it was") {
  const bpnn::DynamicModel system(halving());
  CHECK_REFUSES("at least the first 2 rows", system.simulate({1, 2, 3}, {7}));
  CHECK_REFUSES("inputs for the 3 rows to start from too, got 2",
                system.simulate({1, 2}, {7, 4, 1}));
  CHECK_REFUSES("at row 2, column 0", system.simulate({1, 2, not_a_number}, {7, 4}));
  CHECK_REFUSES("of 1 values, got shape (2, 2)", system.simulate({{1, 2}, {3, 4}}, {7, 4}));
  CHECK_REFUSES("only NaN", system.simulate({1, 2, 3}, {not_a_number, not_a_number}));
  CHECK_REFUSES("a row for each of the 3 rows", system.start({1, 2, 3}, {7, 4}));
  CHECK_REFUSES("level", system.interval({1, 2, 3}, {7, 4}, 1));
  bpnn::DynamicState state = system.start({1, 2}, {7, 4});
  CHECK_REFUSES("finite input", state.step({infinity}));
  CHECK_REFUSES("values of one step", state.step({1, 2}));
  CHECK_REFUSES("finite outputs", state.correct({infinity}));
  CHECK_REFUSES("so few rows", state.jacobian(std::vector<double>(20'000)));
  CHECK(state.step({3})[0] == 5);
}

TEST_CASE("a dynamic model comes back from its file to the bit") {
  bpnn::Random random(3);
  for (const std::size_t inputs : {0, 2}) {
    const bpnn::DynamicModel system(random_dynamics(inputs, 2));
    std::stringstream file;
    bpnn::save(system, file);
    const bpnn::DynamicModel loaded = bpnn::load_dynamics(file);
    const Matrix u = random_matrix(20, inputs, random);
    const Matrix y = random_matrix(7, 2, random);
    CHECK(loaded.simulate(u, y) == system.simulate(u, y));
    CHECK(loaded.interval(u, y).upper == system.interval(u, y).upper);
  }
}

TEST_CASE("a damaged file of a dynamic model is refused") {
  std::stringstream saved;
  bpnn::save(bpnn::DynamicModel(halving()), saved);
  const auto load_with = [&](const char* place, const nlohmann::json& value) {
    auto document = nlohmann::json::parse(saved.str());
    document[nlohmann::json::json_pointer(place)] = value;
    std::istringstream in(document.dump());
    bpnn::load_dynamics(in);
  };
  CHECK_REFUSES("for an output is at least 1", load_with("/networks/0/values/1/lag", 0));
  CHECK_REFUSES("name a signal", load_with("/networks/0/values/1/signal", 2));
  CHECK_REFUSES("finite parameters, got 3", load_with("/networks/0/units", 4));
  CHECK_REFUSES("scaling", load_with("/inputs", 2));
  CHECK_REFUSES("gain", load_with("/gain", 2));
  CHECK_REFUSES("errors", load_with("/errors/0/sizes", nlohmann::json::array()));
  CHECK_REFUSES("version 2", load_with("/version", 2));
  CHECK_REFUSES("got bpnn-dynamics", bpnn::load_model(saved));
}
