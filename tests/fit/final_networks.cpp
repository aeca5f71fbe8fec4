// The networks in a model must be those that cross-validation measured, trained as it prescribed.

#include <bpnn/fit/learners/solver.hpp>
#include <bpnn/fit/learners/stochastic.hpp>
#include <bpnn/fit/task/correction.hpp>

#include "../support/simulation.hpp"

namespace {

/// A linear network of all the rows, whose `weight_decay` shrinks its outputs.
template <class Loss>
bpnn::Member linear_member(const bpnn::Dataset& data, const bpnn::detail::EncodingPlan& plan,
                           double weight_decay) {
  const auto view = bpnn::detail::view_of(data);
  const auto rows = bpnn::detail::first_indices(data.rows());
  const bpnn::detail::SolverRecipe recipe{.plan = plan,
                                          .hidden = {},
                                          .make = bpnn::detail::make_loss<bpnn::Tanh, Loss>,
                                          .activation = bpnn::Tanh{},
                                          .iterations = 50,
                                          .weight_decay = weight_decay};
  return bpnn::detail::train_smooth_network(recipe, {view, rows, {}, rows}).members.at(0);
}

void check_correction(const bpnn::Dataset& data, const bpnn::Member& member,
                      const bpnn::detail::Task& task) {
  const auto view = bpnn::detail::view_of(data);
  const auto rows = bpnn::detail::first_indices(data.rows());
  const std::vector<double> plain = bpnn::detail::predict_rows({&member, 1}, view, rows);
  std::vector<double> corrected = plain;
  const bpnn::Member finished =
      bpnn::detail::Correction(task, view, rows, corrected).applied_to(member);
  CHECK(gap(corrected, plain) > 0.05);
  CHECK(gap(bpnn::detail::predict_rows({&finished, 1}, view, rows), corrected) < 1e-9);
}

/// The steps that a network of all rows takes, of a schedule of 200.
std::size_t final_steps(std::size_t steps, double seconds) {
  const bpnn::Dataset data = simulate(30, 2, 1, wave);
  const auto view = bpnn::detail::view_of(data);
  const auto rows = bpnn::detail::first_indices(data.rows());
  const bpnn::detail::StochasticRecipe recipe{
      {}, {4}, bpnn::detail::NetworkWith<bpnn::Relu>::make, 200, 16};
  const bpnn::detail::Split split{
      view, rows, {}, rows, 0, 0, steps, bpnn::detail::RunControl({.time_budget = seconds})};
  return bpnn::detail::StochasticTraining(recipe, split).run().steps;
}

}  // namespace

TEST_CASE("a member's probabilities are sharpened as its held-out predictions were") {
  bpnn::Dataset data = simulate(200, 2, 1, [](Row x, bpnn::Random&) { return x[0] > 0.3 ? 1 : 0; });
  data.schema = two_classes();
  const auto task = bpnn::detail::Task::of(bpnn::detail::view_of(data));
  check_correction(data, linear_member<bpnn::CrossEntropy>(data, {task}, 0.3), task);
}

TEST_CASE("a member of a log target loses its bias as its held-out predictions did") {
  const bpnn::Dataset data = simulate(
      200, 2, 1, [](Row x, bpnn::Random& random) { return std::exp(x[0] + random.normal()); });
  const auto task = bpnn::detail::Task().on_log_scale({0});
  check_correction(data, linear_member<bpnn::SquaredError<>>(data, {task}, 0), task);
}

TEST_CASE("to a linear member, an unknown category is exactly the average of the rows") {
  bpnn::Dataset data = simulate(60, 3, 1, [](Row x, bpnn::Random& random) {
    // The categories must differ in frequency, or weights that sum to zero would do by themselves.
    const std::size_t category = std::min<std::size_t>(random.below(6), 2);
    std::ranges::fill(x, 0);
    x[category] = 1;
    return static_cast<double>(category);
  });
  data.schema.inputs = {{"wood", {"ash", "elm", "oak"}}};
  const bpnn::Model model(
      bpnn::ModelParts{3, 1, {linear_member<bpnn::SquaredError<>>(data, {}, 0)}});
  const Matrix known = model.predict(data.inputs);
  CHECK(model.predict({0, 0, 0})(0) ==
        doctest::Approx(std::accumulate(known.begin(), known.end(), 0.0) / 60));
}

TEST_CASE("a single network is trained on all rows, by any method") {
  const bpnn::Dataset data = simulate(30, 2, 1, wave);
  const double mean = std::accumulate(data.targets.begin(), data.targets.end(), 0.0) / 30;
  for (const auto method : {bpnn::Method::lbfgs, bpnn::Method::adam}) {
    const bpnn::Model model =
        bpnn::fit(data, {.layers = {{3}}, .method = method, .networks = 1}).model;
    // A network's targets are centred on the mean of its training rows.
    CHECK(model.parts().members.at(0).encoder.targets.at(0).offset ==
          doctest::Approx(mean).epsilon(1e-12));
  }
}

TEST_CASE("Adam stops where early stopping did in the folds, or when its time is spent") {
  CHECK(final_steps(0, 0) == 200);
  CHECK(final_steps(48, 0) == 48);
  CHECK(final_steps(0, 1e-12) < 10);  // spent as soon as the clock ticks
}
