// What fit promises whatever it chooses.

#include "../support/allocations.hpp"
#include "../support/simulation.hpp"

TEST_CASE("the defaults fit noisy data, with an honest estimate and intervals") {
  const Problem seen(520, 3, 2, 0.1, 1);
  const Problem fresh(3000, 3, 2, 0.1, 2);
  std::vector<double> fractions;
  const auto [model, summary] =
      bpnn::fit(seen.x, seen.y, {.progress = [&](double done) { fractions.push_back(done); }});
  const double error = rmse(model.predict(fresh.x), fresh.y);
  CHECK(error < 0.11);
  CHECK(summary.error == doctest::Approx(error).epsilon(0.1).scale(0));
  CHECK(summary.linear_error > 2 * summary.error);
  CHECK(summary.error == doctest::Approx(rmse(summary.held_out_predictions, seen.y)));
  CHECK(contains(summary.text(), "Levenberg-Marquardt"));
  CHECK(std::ranges::is_sorted(fractions));
  CHECK(fractions.back() == 1);

  for (const double level : {0.5, 0.95}) {
    const auto [lower, upper] = model.interval(fresh.x, level);
    double covered = 0;
    for (std::size_t i = 0; i < fresh.y.size(); ++i) {
      covered += lower.flat(i) <= fresh.y.flat(i) && fresh.y.flat(i) <= upper.flat(i) ? 1 : 0;
    }
    CHECK(std::abs(covered / 6000 - level) < 0.04);
  }
  const auto [lower, upper] = model.interval({{0, 0, 0}, {9, 9, 9}});
  CHECK(upper(1, 0) - lower(1, 0) > 10 * (upper(0, 0) - lower(0, 0)));
  CHECK(model.outside_range({{0, 0, 0}, {0, 0, 1.1}, {-1.1, 0, 0}}) ==
        std::vector{false, true, true});

  std::array<double, 2> out{};
  CHECK(allocations_in([&, &shared = model] { shared.predict({0, 0.5, 1}, out); }).count == 0);
  CHECK(gap(out, model.predict({0, 0.5, 1})) == 0);
  CHECK(gap(row_of(model.predict(fresh.x * 1), 2999), model.predict(row_of(fresh.x, 2999))) <
        1e-12);
}

TEST_CASE(
    "the seed alone decides the model, whatever the threads, units or a generous time budget") {
  const Problem data(120, 2, 1, 0.1);
  const auto predictions = [&](const Matrix& x, const bpnn::FitOptions& options) {
    return bpnn::fit(x, data.y, options).model.interval(x).upper;
  };
  const Matrix first = predictions(data.x, {.seed = 1, .threads = 1});
  CHECK(predictions(data.x, {.seed = 1, .threads = 3, .time_budget = 1e6}) == first);
  CHECK(predictions(data.x, {.seed = 2}) != first);
  CHECK(gap(predictions(moved(data.x, {1000, 1e-3}, {-50, 0}), {.seed = 1}), first) < 1e-3);
}

TEST_CASE("on pure noise the summary does not claim to beat the mean") {
  double total = 0;
  for (const std::uint64_t seed : {1, 2, 3}) {
    const auto data =
        simulate(100, 5, seed, [](Row, bpnn::Random& random) { return random.normal(); });
    total += bpnn::fit(data).summary.held_out.targets[0].r_squared;
  }
  CHECK(total / 3 < 0.03);
}

TEST_CASE("weight_decay is the same penalty to every method") {
  const Simulation data(100, 2, wave);
  std::vector<double> errors;
  for (const auto method :
       {bpnn::Method::levenberg_marquardt, bpnn::Method::lbfgs, bpnn::Method::adam}) {
    const bpnn::FitOptions options{
        .layers = {{8}}, .method = method, .weight_decay = 0.03, .networks = 1};
    errors.push_back(data.rmse_of(bpnn::fit<bpnn::Tanh>(data.train, options).model));
  }
  CHECK(std::ranges::min(errors) > 0.15);
  CHECK(std::ranges::max(errors) < 1.2 * std::ranges::min(errors));
}

TEST_CASE("the Jacobian of a fitted model is right through its tables and logarithms") {
  const Simulation data(200, 2, [](Row x, bpnn::Random& random) {
    x[0] = std::exp(3 * x[0]);
    return x[0] * (x[1] > 0 ? 2 : 1) * std::exp(0.1 * random.normal());
  });
  const auto [model, summary] = bpnn::fit(data.train, {.method = bpnn::Method::adam});
  CHECK(contains(summary.text(), "lookup tables, log inputs, log target"));
  check_jacobian(model, {2.1, 0.3}, 1e-7);
}

TEST_CASE("with a rare class and a logistic truth, the model is about as good as its baseline") {
  const auto fault = [](Row x, bpnn::Random& random) {
    return random.uniform() < 1 / (1 + std::exp(4.4 - 2 * x[0] - x[1])) ? 1 : 0;
  };
  const Simulation data(1500, 3, fault, two_classes());
  const auto log_loss = [&](const bpnn::FitOptions& options) {
    return bpnn::evaluate(bpnn::fit(data.train, options).model, data.test).classes.value().log_loss;
  };
  CHECK(log_loss({}) < 1.03 * log_loss({.layers = std::vector<std::size_t>{}}));
}
