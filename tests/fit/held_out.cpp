// Held-out evidence counts only what is independent, and one rule weighs candidates by it.

#include <bpnn/fit/search/stacking.hpp>

#include "../support/simulation.hpp"

namespace {

/// Predictions for all the rows, which are off by `error(row)`.
template <class Error>
bpnn::detail::OutOfFold off_by(const bpnn::Dataset& data, const bpnn::detail::Folds& folds,
                               Error error) {
  bpnn::detail::OutOfFold held_out(bpnn::detail::view_of(data), folds, folds.count());
  for (std::size_t i = 0; i < held_out.size(); ++i) {
    held_out.predicted(i, 0) = held_out.actual(i, 0) + error(held_out.rows()[i]);
  }
  return held_out;
}

}  // namespace

TEST_CASE("heavy rows, and groups whose errors agree, count as fewer rows") {
  bpnn::Dataset data = simulate(200, 2, 1, wave);
  const auto effective_rows = [&](std::size_t run) {
    const bpnn::detail::Folds folds(bpnn::detail::view_of(data), 0);
    return off_by(data, folds, [&](std::size_t row) { return row / run % 2 == 0 ? 1 : -1; })
        .effective_rows({});
  };
  CHECK(effective_rows(20) == doctest::Approx(200));
  for (std::size_t r = 0; r < 200; ++r) {
    data.groups.push_back(r / 20);
  }
  CHECK(effective_rows(20) == doctest::Approx(10));
  CHECK(effective_rows(1) == doctest::Approx(200));
  data.groups.clear();
  data.weights.assign(200, 1);
  data.weights[0] = 201;
  CHECK(effective_rows(1) == doctest::Approx(400.0 * 400 / (199 + 201 * 201)));
}

TEST_CASE("a difference in one of five groups is not clear, however many rows they have") {
  bpnn::Dataset data = simulate(500, 2, 1, wave);
  const auto excess = [&] {
    const bpnn::detail::Folds folds(bpnn::detail::view_of(data), 0);
    const auto worse = off_by(data, folds, [](std::size_t row) { return row < 100 ? 1 : 0; });
    return worse.excess(worse.losses({}), std::vector<double>(500));
  };
  CHECK(excess() > 10);
  for (std::size_t r = 0; r < 500; ++r) {
    data.groups.push_back(r / 100);
  }
  CHECK(excess() < 1);
}

TEST_CASE("the priors decide the blend where the rows cannot tell, and the rows where they can") {
  const bpnn::Dataset data = simulate(60, 2, 1, wave);
  const bpnn::detail::Folds folds(bpnn::detail::view_of(data), 0);
  const auto shares = [&](double second_error) {
    const auto errors = [&](double size) {
      return off_by(data, folds,
                    [&](std::size_t row) { return size * std::sin(static_cast<double>(row)); });
    };
    return bpnn::detail::Stacking({{errors(1), 0.75, 1e-9}, {errors(second_error), 0.25, 1e-9}}, {})
        .shares(2);
  };
  CHECK(gap(shares(1), std::vector{0.75, 0.25}) < 1e-6);
  CHECK(gap(shares(0.5), std::vector{0.0, 1.0}) < 1e-6);
}

TEST_CASE("on the log scale, a candidate with one prediction far too large gets no real share") {
  const bpnn::Dataset data =
      simulate(250, 1, 1, [](Row x, bpnn::Random& /*random*/) { return std::exp(4 * x[0]); });
  const bpnn::detail::Folds folds(bpnn::detail::view_of(data), 0);
  const auto share = [&](double factor_on_one_row) {
    const auto errors = [&](double frequency, double on_one_row) {
      return off_by(data, folds, [&](std::size_t row) {
        const double usual = std::exp(0.15 * std::sin(frequency * static_cast<double>(row)));
        return data.targets(row, 0) * ((row == 0 ? on_one_row : usual) - 1);
      });
    };
    return bpnn::detail::Stacking(
               {{errors(1, 1), 1, 1e-9}, {errors(2, factor_on_one_row), 1, 1e-9}},
               bpnn::detail::Task().on_log_scale({0}))
        .shares(2)[1];
  };
  CHECK(share(8) < 0.1);
  CHECK(share(1.0 / 8) > 0.35);  // which lowers the blend by less than half
}

TEST_CASE(
    "the summary says when the rows are a series or count as few, and the option overrules it") {
  double level = 0;
  bpnn::Dataset data = simulate(300, 2, 1, [&](Row x, bpnn::Random& random) {
    x[0] = level = 0.9 * level + 0.2 * random.normal();
    return wave(x, random);
  });
  bpnn::FitOptions options = quick();
  const bpnn::FitSummary recognised = bpnn::fit(data, options).summary;
  CHECK(recognised.series);
  CHECK(has_notice(recognised, "contiguous blocks"));
  options.series = false;
  CHECK_FALSE(bpnn::fit(data, options).summary.series);
  options.series = true;
  CHECK(bpnn::fit(simulate(60, 2, 1, wave), options).summary.series);
  for (std::size_t r = 0; r < data.rows(); ++r) {
    data.groups.push_back(r % 5);
  }
  CHECK_REFUSES("expected no group", bpnn::fit(data, options));
  CHECK(has_notice(bpnn::fit(data, quick()).summary, "few independent ones: about 5."));
}

TEST_CASE("a column that is fixed in each large group has its importance") {
  std::vector<std::size_t> groups;
  bpnn::Dataset data = simulate(6000, 2, 1, [&](Row x, bpnn::Random& random) {
    groups.push_back(groups.size() / 1000);
    x[0] = static_cast<double>(groups.back());
    return 5 * x[0] + x[1] + 0.3 * random.normal();
  });
  data.groups = groups;
  const auto leading =
      bpnn::fit(data, {.layers = std::vector<std::size_t>{}}).summary.importance.columns.at(0);
  CHECK(leading.column == 0);
  // Two random values of 0 to 5 differ by the root of 35 / 6.
  CHECK(leading.increase == doctest::Approx(5 * std::sqrt(35.0 / 6) - 0.3).epsilon(0.1));
}

TEST_CASE(
    "the linear model is the least-squares one, even on nearly equal columns and wild values") {
  std::size_t row = 0;
  const Simulation data(400, 3, [&](Row x, bpnn::Random& random) {
    x[1] = x[0] + 1e-3 * x[1];
    x[2] = ++row % 25 == 0 ? -2e5 : x[2];
    return 1000 * (x[1] - x[0]) + 1e-5 * x[2] + 0.01 * random.normal();
  });
  const auto [model, summary] = bpnn::fit(data.train, {.layers = std::vector<std::size_t>{}});
  CHECK(data.rmse_of(model) < 0.011);
  CHECK(summary.linear_error == summary.error);
}

TEST_CASE("the order of the targets does not change the model") {
  const bpnn::Dataset data = simulate(80, 2, 1, wave);
  const auto predictions = [&](std::size_t first) {
    Matrix y = Matrix::from_shape({80, 2});
    for (std::size_t r = 0; r < 80; ++r) {
      y(r, first) = data.targets(r, 0);
      y(r, 1 - first) = std::abs(data.inputs(r, 0));
    }
    bpnn::FitOptions options = quick();
    options.networks = 1;  // which the targets share
    const bpnn::Model model = bpnn::fit(data.inputs, y, options).model;
    return std::vector{model.predict({0.1, 0.2})(first),
                       model.interval({0.1, 0.2}).upper(1 - first)};
  };
  CHECK(gap(predictions(0), predictions(1)) < 1e-12);
}
