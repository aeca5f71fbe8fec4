#include <bpnn/fit/learners/stochastic.hpp>

#include "../support/simulation.hpp"

namespace {

using bpnn::detail::Indices;
using bpnn::detail::StochasticRecipe;

StochasticRecipe short_recipe(std::vector<int> monotonic = {}) {
  return {{.clip = bpnn::detail::Clip::all, .segments = 8, .monotonic = std::move(monotonic)},
          {6, 6},
          bpnn::detail::NetworkWith<bpnn::Relu>::make,
          200,
          16};
}

/// Trains on the first 60 rows, and holds out the rest.
bpnn::detail::Trained train_once(const StochasticRecipe& recipe, const bpnn::Dataset& data,
                                 std::uint64_t seed = 0) {
  const auto view = bpnn::detail::view_of(data);
  const Indices rows = bpnn::detail::first_indices(data.rows());
  const bpnn::detail::Split split{
      view, std::span(rows).first(60), std::span(rows).subspan(60), rows, 0, seed};
  return bpnn::detail::StochasticTraining(recipe, split).run();
}

}  // namespace

TEST_CASE("knots, medians and target scales come from the training rows alone") {
  bpnn::Dataset data = simulate(90, 2, 1, wave);
  const bpnn::Encoder before = train_once(short_recipe(), data).members.at(0).encoder;
  std::fill(data.inputs.begin() + 120, data.inputs.end(), 5);
  std::fill(data.targets.begin() + 60, data.targets.end(), 5);
  const bpnn::Encoder after = train_once(short_recipe(), data).members.at(0).encoder;
  CHECK(before.inputs[0].table.knots.size() == 9);
  CHECK(after.inputs[0].table.knots == before.inputs[0].table.knots);
  CHECK(after.inputs[0].centre == before.inputs[0].centre);
  CHECK(after.inputs[0].scale == before.inputs[0].scale);
  CHECK(after.targets[0].offset == before.targets[0].offset);
}

TEST_CASE("early stopping does not let a held-out row choose its own prediction") {
  const bpnn::Dataset data = simulate(3, 2, 1, wave);
  const auto view = bpnn::detail::view_of(data);
  const Indices rows{0, 1, 2};
  const bpnn::detail::Split split{view, {}, rows, rows};
  bpnn::detail::BestCheckpoint best(split);
  CHECK(best.record({9, 1, 1}, {10, 11, 12}));
  CHECK(best.record({0, 2, 2}, {20, 21, 22}));  // better only for the first row
  CHECK_FALSE(best.record({5, 5, 5}, {30, 31, 32}));
  CHECK(best.predictions() == std::vector<double>{10, 21, 22});
}

TEST_CASE("a member computes what was trained, with tables, gaps, categories and dropout") {
  bpnn::Dataset data = simulate(90, 5, 1, [](Row x, bpnn::Random& random) {
    const double y = wave(x, random) + static_cast<double>(draw_category(x.subspan(2), random));
    x[1] = random.below(5) == 0 ? not_a_number : x[1];
    return y;
  });
  data.schema.inputs = {{"a"}, {"b"}, {"wood", {"ash", "elm", "oak"}}};
  for (const std::size_t width : {1, 2, 4}) {
    StochasticRecipe recipe = short_recipe();
    recipe.plan.lookup_width = width;
    recipe.stops_early = false;
    recipe.settings.dropout = width == 2 ? 0.1 : 0;
    const bpnn::detail::Trained trained = train_once(recipe, data);
    const bpnn::Model model(bpnn::ModelParts{5, 1, {trained.members.at(0)}});
    CHECK(gap(model.guessing_gaps().predict(rows_of(data.inputs, 60, 30)), trained.predictions) <
          1e-5);
    CHECK(std::ranges::max(trained.members.at(0).encoder.inputs[0].table.values) > 0.01);
  }
}

TEST_CASE("the gradient of the tables' rises matches finite differences") {
  const bpnn::Dataset data = simulate(60, 2, 1, wave);
  const auto view = bpnn::detail::view_of(data);
  const auto all = bpnn::detail::first_indices(60);
  const bpnn::detail::Features features({view, all, {}, all}, {.segments = 5});
  bpnn::detail::TrainableLookups tables(features);
  const std::array positions{1.25F, 5.0F};
  const std::array<float, 11> by_output{1, -2, 3, 0.5, 4, 0, -1, 2};
  std::vector<float> gradient(tables.parameters());
  tables.accumulate(positions.data(), by_output.data());
  tables.take_gradient(gradient.data());
  for (std::size_t p = 0; p < gradient.size(); ++p) {
    std::vector<float> rises(gradient.size());
    rises[p] = 1;  // the tables are linear in them
    std::array<float, 11> out{};
    tables.build(rises.data());
    tables.look_up(positions.data(), out.data());
    CHECK(gradient[p] ==
          doctest::Approx(std::inner_product(out.begin(), out.end(), by_output.begin(), 0.0)));
  }
}

TEST_CASE("a column of mostly zeros gets its knots where it varies") {
  std::vector<double> values(1000);
  std::iota(values.begin() + 950, values.end(), 1);
  const auto knots =
      bpnn::detail::ColumnSample(values.data(), 1, bpnn::detail::first_indices(1000)).knots(10);
  CHECK(knots.size() == 11);
  CHECK(knots.front() == 0);
  CHECK(knots.back() == 50);
}

TEST_CASE("monotonic inputs hold for any weights that training reaches, and any inputs") {
  bpnn::Random random(1);
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const bool classes = seed % 2 == 1;
    // The targets are noise, and pull the weights every way.
    bpnn::Dataset data = simulate(70, 3, seed, [&](Row, bpnn::Random& noise) {
      return classes ? static_cast<double>(noise.below(2)) : noise.normal();
    });
    data.schema = classes ? two_classes() : bpnn::Schema{};
    StochasticRecipe recipe = short_recipe({1, 0, -1});
    recipe.settings.rate = 0.1;
    recipe.stops_early = false;
    const bpnn::Model model =
        seed < 4 ? bpnn::Model(bpnn::ModelParts{
                       3, classes ? 2U : 1U, {train_once(recipe, data, seed).members.at(0)}})
                 : bpnn::fit(data, {.layers = {{3, 2}},
                                    .method = bpnn::Method::lbfgs,
                                    .networks = 1,
                                    .monotonic = {1, 0, -1}})
                       .model;
    for (int trial = 0; trial < 200; ++trial) {
      const double reach = std::pow(10, random.uniform(-1, 3));
      std::vector x{reach * random.normal(), random.normal(), reach * random.normal()};
      const double before = model.predict(x).storage().back();
      x[trial % 2 == 0 ? 0 : 2] += (trial % 2 == 0 ? reach : -reach) * random.uniform();
      CHECK(model.predict(x).storage().back() >= before - 1e-12);
    }
  }
}

TEST_CASE("a monotonic constraint that has no meaning is refused with the reason") {
  bpnn::Dataset data = simulate(30, 3, 1, [](Row x, bpnn::Random& random) {
    return static_cast<double>(draw_category(x.subspan(1), random));
  });
  CHECK_REFUSES("expected 3 directions", bpnn::fit(data, {.monotonic = {1}}));
  CHECK_REFUSES("+1 (increasing)", bpnn::fit(data, {.monotonic = {2, 0, 0}}));
  CHECK_REFUSES("never falls",
                bpnn::fit<Softsign>(data.inputs, data.targets, {.monotonic = {1, 0, 0}}));
  data.schema.inputs = {{"a"}, {"wood", {"ash", "elm"}}};
  CHECK_REFUSES("\"wood\" holds categories", bpnn::fit(data, {.increasing = {"wood"}}));
  CHECK_REFUSES("\"wood\" holds categories", bpnn::fit(data, {.monotonic = {0, 1}}));
  CHECK_REFUSES("no input is named \"b\"", bpnn::fit(data, {.decreasing = {"b"}}));
  CHECK_REFUSES("both", bpnn::fit(data, {.increasing = {"a"}, .decreasing = {"A"}}));
  data.schema.classes = {"x", "y", "z"};
  CHECK_REFUSES("3 classes have no order", bpnn::fit(data, {.increasing = {"a"}}));
}
