#include <bpnn/data/view.hpp>

#include "../support/simulation.hpp"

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

TEST_CASE("options override each choice") {
  const Problem data(60);
  const auto [model, summary] = bpnn::fit<Softsign>(
      data.x, data.y, {.layers = {{6, 3}}, .method = bpnn::Method::lbfgs, .networks = 1});
  CHECK(model.networks() == 1);
  CHECK(summary.candidates.at(0).description.starts_with("2-6-3-1 softsign, L-BFGS"));
  CHECK(summary.error < 0.1);
  CHECK(model.parts().members.at(0).mlp.layers.at(1).outputs() == 3);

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
  CHECK_REFUSES("give one value for each input", model.predict({1, 2, 3}));
  CHECK_REFUSES("level", model.interval({1, 2}, 95));
  data.x(3, 1) = infinity;
  CHECK_REFUSES("row 3, column 1", bpnn::fit(data.x, data.y));
}

namespace {

struct Overflowing {
  static constexpr std::string_view name = "overflowing";
  static double value(double z) { return z * infinity; }
  static double slope(double /*z*/, double /*y*/) { return infinity; }
};

}  // namespace

TEST_CASE("a candidate that diverges is left out and named, and it is an error if all do") {
  const Problem data(40);
  const auto [model, summary] = bpnn::fit<Overflowing>(data.x, data.y);
  CHECK(has_notice(summary, "diverged for 2-32-32-1 overflowing"));
  CHECK(rmse(model.predict(data.x), data.y) < 0.4);
  CHECK_REFUSES("diverged for every candidate",
                bpnn::fit<Overflowing>(data.x, data.y, {.layers = {{3}}}));
}

TEST_CASE("rows count by their weights, in the fit and in its errors") {
  bpnn::Dataset data = simulate(50, 1, 1, [](Row x, bpnn::Random&) { return x[0]; });
  data.weights.assign(50, 3);
  for (std::size_t r = 0; r < 50; r += 2) {
    data.targets(r, 0) += 1;
    data.weights[r] = 1;
  }
  data.targets(1, 0) = 1e6;
  data.weights[1] = 0;
  const auto [model, summary] =
      bpnn::fit(data, {.layers = std::vector<std::size_t>{}, .method = bpnn::Method::lbfgs});
  CHECK(std::abs(model.predict({0})(0) - 0.25) < 0.03);
  CHECK(std::abs(summary.error - std::sqrt(0.25 * 0.75)) < 0.04);
  data.weights[1] = -1;
  CHECK_REFUSES("weights", bpnn::fit(data));
}

TEST_CASE("a target that is far off is fitted, and named by its line") {
  bpnn::Dataset data = simulate(100, 2, 1, wave);
  data.targets(7, 0) += 3;
  data.lines = bpnn::detail::first_indices(100);
  data.lines[7] = 123;
  const bpnn::FitSummary summary = bpnn::fit(data, quick()).summary;
  CHECK(has_notice(summary, "line 123"));
  CHECK(summary.held_out_rows.size() == 100);
}

TEST_CASE("a row that lacks one target still teaches the others") {
  const Problem full(50, 2, 2);
  bpnn::Dataset data{{}, full.x, full.y};
  for (std::size_t r = 0; r < 50; ++r) {
    data.targets(r, r % 2) = not_a_number;
  }
  CHECK(rmse(bpnn::fit(data, quick()).model.predict(full.x), full.y) < 0.05);
}
