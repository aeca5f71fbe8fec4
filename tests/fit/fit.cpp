#include <set>

#include "../support/allocations.hpp"
#include "../support/networks.hpp"

namespace {

/// Small and quick, for tests that are not about the default choices.
bpnn::FitOptions quick() {
  return {.layers = {{5}}, .method = bpnn::Method::levenberg_marquardt, .networks = 2};
}

/// Each column becomes offset + factor * value.
Matrix moved(Matrix values, const std::vector<double>& factors,
             const std::vector<double>& offsets) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    values.flat(i) = offsets[i % offsets.size()] + factors[i % factors.size()] * values.flat(i);
  }
  return values;
}

void check_jacobian(const bpnn::Model& model, std::vector<double> x, double step) {
  const Matrix jacobian = model.jacobian(x);
  REQUIRE(values_of(jacobian.shape()) == values_of(std::array{model.outputs(), model.inputs()}));
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double centre = std::exchange(x[i], x[i] + step);
    const Matrix above = model.predict(x);
    x[i] = centre - step;
    const Matrix below = model.predict(x);
    x[i] = centre;
    for (std::size_t k = 0; k < model.outputs(); ++k) {
      CHECK(jacobian(k, i) == doctest::Approx((above(k) - below(k)) / (2 * step)).epsilon(1e-6));
    }
  }
}

}  // namespace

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
  CHECK(upper(1, 0) - lower(1, 0) > 1.5 * (upper(0, 0) - lower(0, 0)));
  CHECK(model.outside_range({{0, 0, 0}, {0, 0, 1.1}, {-1.1, 0, 0}}) ==
        std::vector{false, true, true});

  std::array<double, 2> out{};
  CHECK(allocations_in([&, &shared = model] { shared.predict({0, 0.5, 1}, out); }).count == 0);
  CHECK(gap(out, model.predict({0, 0.5, 1})) == 0);
  CHECK(gap(row_of(model.predict(fresh.x * 1), 2999), model.predict(row_of(fresh.x, 2999))) <
        1e-12);
}

TEST_CASE("rescaling or shifting a column leaves the predictions the same") {
  const Problem data(80, 3, 1, 0.05);
  const Matrix plain = bpnn::fit(data.x, data.y, quick()).model.predict(data.x);
  const auto gap_after = [&](const std::vector<double>& factors, const std::vector<double>& offsets,
                             double unit) {
    const Matrix x = moved(data.x, factors, offsets);
    const Matrix predicted =
        bpnn::fit(x, moved(data.y, {unit}, {7 * unit}), quick()).model.predict(x);
    return gap(moved(predicted, {1 / unit}, {-7}), plain);
  };
  CHECK(gap_after({1e-9, 1e200, 3}, {0, 0, -50}, 1e-9) < 1e-6);
  CHECK(gap_after({1, 1, 1}, {1e9, 0, 0}, 1e200) < 1e-4);  // 1e9 itself costs seven digits
}

TEST_CASE("constant and collinear columns, sorted rows and a constant target all work") {
  std::vector<std::array<double, 3>> x;
  std::vector<std::array<double, 2>> y;
  for (int i = 0; i < 60; ++i) {
    x.push_back({i / 60.0, 0.1, 3 - i / 30.0});
    y.push_back({std::sin(i / 10.0), 42});
  }
  const auto model = bpnn::fit(x, y, quick()).model;
  CHECK(std::abs(model.predict({0.5, 0.1, 2})(0) - std::sin(3)) < 1e-3);
  CHECK(model.predict({0.5, 0.1, 2})(1) == 42);
  CHECK(model.predict({0.5, 999, 2}) == model.predict({0.5, 0.1, 2}));
  CHECK(std::isnan(model.predict({0.5, not_a_number, 2})(0)));
  CHECK(model.interval({0.5, 0.1, 2}).upper(1) == 42);
  CHECK(bpnn::fit({1, 2, 3, 4}, {5, 5, 5, 5}).model.predict({9})(0) == 5);
}

TEST_CASE("nine samples are enough") {
  const Matrix x = xt::linspace(0.0, 2 * std::numbers::pi, 9);
  const Matrix between = xt::linspace(0.0, 2 * std::numbers::pi, 100);
  const auto model = bpnn::fit(x, xt::sin(x)).model;
  CHECK(rmse(model.predict(between), xt::sin(between)) < 0.02);
  CHECK(model.interval({1}, 0.99).upper(0) > model.interval({1}, 0.9).upper(0));
}

TEST_CASE("duplicate rows do not flatter the estimate") {
  bpnn::Random random(1);
  const Matrix x = random_matrix(40, 4, random);
  const Matrix noise = random_matrix(40, 1, random);
  std::vector<std::span<const double>> rows;
  std::vector<double> targets;
  for (std::size_t r = 0; r < 200; ++r) {
    rows.push_back(row_of(x, r % 40));
    targets.push_back(noise(r % 40, 0));
  }
  CHECK(bpnn::fit(rows, targets, quick()).summary.error > 0.5);
}

TEST_CASE("a held-out row has no part in its own prediction, not even through the scaling") {
  Problem data(30);
  const Matrix before = bpnn::fit(data.x, data.y, quick()).summary.held_out_predictions;
  data.y(4, 0) = 1000;
  const Matrix after = bpnn::fit(data.x, data.y, quick()).summary.held_out_predictions;
  CHECK(after(4, 0) == before(4, 0));
  CHECK(gap(after, before) > 1);

  // The rows held out with it must not feel its inputs either.
  data.x(4, 0) = 2.5;  // any further out, and a candidate for long tails would join the blend
  const Matrix shifted = bpnn::fit(data.x, data.y, quick()).summary.held_out_predictions;
  CHECK(std::inner_product(after.begin(), after.end(), shifted.begin(), 0, std::plus(),
                           std::equal_to()) == 2);
}

TEST_CASE("the seed alone decides the model") {
  const Problem data(40, 2, 1, 0.1);
  const auto predictions = [&](std::uint64_t seed, std::size_t threads) {
    return bpnn::fit(data.x, data.y, {.layers = {{4}}, .seed = seed, .threads = threads})
        .model.predict(data.x);
  };
  const Matrix first = predictions(1, 1);
  CHECK(predictions(1, 3) == first);
  CHECK(predictions(2, 3) != first);
}

TEST_CASE("options override each choice") {
  const Problem data(60);
  const auto [model, summary] = bpnn::fit<Softsign>(
      data.x, data.y, {.layers = {{6, 3}}, .method = bpnn::Method::lbfgs, .networks = 1});
  CHECK(model.networks() == 1);
  CHECK(summary.candidates.at(0).description.starts_with("2-6-3-1 softsign, L-BFGS"));
  CHECK(summary.error < 0.1);

  bpnn::FitOptions options = quick();
  const double unhurried = bpnn::fit(data.x, data.y, options).summary.error;
  options.time_budget = 1e-9;  // spent before the first epoch ends
  CHECK(bpnn::fit(data.x, data.y, options).summary.error > 5 * unhurried);
  options = quick();
  options.weight_decay = 10;
  CHECK(bpnn::fit(data.x, data.y, options).summary.error > 5 * unhurried);
}

TEST_CASE("classifiers take text or integers, and cope with rare classes") {
  const Problem data(300);
  std::vector<std::string> words;
  std::vector<int> numbers;
  for (std::size_t r = 0; r < 300; ++r) {
    const bool inside = std::hypot(data.x(r, 0), data.x(r, 1)) < 0.7;
    words.emplace_back(r == 0 ? "unique" : inside ? "in" : "out");
    numbers.push_back(data.x(r, 0) > 0.92 ? 10 : inside ? -1 : 2);
  }
  const bpnn::FitOptions options{.layers = {{8}}, .method = bpnn::Method::lbfgs, .networks = 2};
  const auto [model, summary] = bpnn::fit_classifier(data.x, words, options);
  CHECK(model.classes() == std::vector<std::string>{"in", "out", "unique"});
  CHECK(model.classify({{0, 0}, {-0.9, 0.9}}) == std::vector<std::string>{"in", "out"});
  const Matrix chances = model.predict({0.5, 0.5});
  CHECK(chances(0) + chances(1) + chances(2) == doctest::Approx(1));
  CHECK(summary.error < 0.08);
  CHECK(summary.linear_error > 0.3);
  check_jacobian(model, {0.5, 0.5}, 1e-6);
  CHECK_REFUSES("regression model", bpnn::Model(model).interval({0, 0}));
  CHECK_REFUSES("finite", bpnn::Model(model).classify({0, not_a_number}));

  const auto numbered = bpnn::fit_classifier(data.x, numbers, options).model;
  CHECK(numbered.classes() == std::vector<std::string>{"-1", "2", "10"});
  CHECK(numbered.classify<int>({{0, 0}, {-0.9, 0}, {0.99, 0}}) == std::vector{-1, 2, 10});

  const Matrix corners{{0, 0}, {0, 1}, {1, 0}, {1, 1}};
  const std::vector parity{0, 1, 1, 0};
  CHECK(bpnn::fit_classifier(corners, parity).model.classify<int>(corners) == parity);
}

TEST_CASE("Jacobians match finite differences, in raw units") {
  const Problem data(50, 3, 2);
  const Matrix x = moved(data.x, {100, 10, 30}, {5, 0, -2});
  const auto model = bpnn::fit(x, moved(data.y, {50, 7}, {0}), quick()).model;
  check_jacobian(model, {20, 3, -9}, 1e-4);
  CHECK(gap(xt::view(model.jacobian(x), 7), model.jacobian(row_of(x, 7))) == 0);
  check_jacobian(ClassNet({2, 9, 1, 3, 1}), {0.3, -0.2}, 1e-6);
  check_jacobian(SgdNet({2, 3}), {0.3, -0.2}, 1e-6);
}

TEST_CASE("a network converts to a model that no longer follows it") {
  const Problem data(20);
  ClassNet net({2, 5, 3});
  const bpnn::Model model = net;
  const Matrix before = net.predict(data.x);
  net.reset(9);
  CHECK(gap(model.predict(data.x), before) < 1e-14);
  CHECK_REFUSES("from bpnn::fit", model.outside_range({0, 0}));
  CHECK_REFUSES("names: expected 2 inputs", model.with_names({.inputs = {{"only"}}}));
}

TEST_CASE("fit refuses bad input") {
  Problem data(10);
  CHECK_REFUSES("at least 3 rows", bpnn::fit({1, 2}, {1, 2}));
  CHECK_REFUSES("Y: expected shape (10, 1)", bpnn::fit(data.x, {1, 2, 3}));
  CHECK_REFUSES("networks", bpnn::fit(data.x, data.y, {.networks = 0}));
  CHECK_REFUSES("layers[1]", bpnn::fit(data.x, data.y, {.layers = {{0}}}));
  CHECK_REFUSES("one for each row", bpnn::fit_classifier(data.x, std::vector{1, 2}));
  CHECK_REFUSES("2 to 1000 classes", bpnn::fit_classifier(data.x, std::vector(10, 1)));
  CHECK_REFUSES("whole numbers", bpnn::fit_classifier(data.x, data.y));
  CHECK_REFUSES("for regression", bpnn::fit_classifier({1, 2, 3}, std::vector{0, 1, 1}, quick()));
  const auto model = bpnn::fit(data.x, data.y, quick()).model;
  CHECK_REFUSES("x: expected shape (2)", model.predict({1, 2, 3}));
  CHECK_REFUSES("level", model.interval({1, 2}, 95));
  data.x(3, 1) = infinity;
  CHECK_REFUSES("row 3, column 1", bpnn::fit(data.x, data.y));
}
