#include "../support/networks.hpp"

namespace {

/// Residuals 10 (y - x²) and 1 - x, with the minimum at (1, 1).
class Rosenbrock : public bpnn::LeastSquares<double> {
 public:
  /// Makes the curvature indefinite, so that lightly damped factorisations fail.
  double spoil = 0;

  double value(std::span<const double> p) override {
    return (100 * std::pow(p[1] - p[0] * p[0], 2) + std::pow(1 - p[0], 2)) / 2;
  }
  double value(std::span<const double> p, std::span<double> gradient) override {
    gradient[1] = 100 * (p[1] - p[0] * p[0]);
    gradient[0] = -2 * p[0] * gradient[1] - (1 - p[0]);
    return value(p);
  }
  double linearize(std::span<const double> p, std::span<double> gradient,
                   std::span<double> curvature) override {
    curvature[0] = 400 * p[0] * p[0] + 1 - spoil;
    curvature[1] = -200 * p[0];
    curvature[3] = 100;
    return value(p, gradient);
  }
  std::size_t residuals() const override { return 2; }
};

template <class Solver>
double distance_from_minimum(Rosenbrock objective, int iterations) {
  const Solver solver;
  std::vector<double> point{-1.2, 1};
  std::vector<double> state(solver.state_size(2));
  auto iterate = solver.start(objective, std::span(point), std::span(state));
  while (iterations-- > 0 && !iterate().converged) {
  }
  return gap(point, std::array{1, 1});
}

}  // namespace

TEST_CASE("the solvers find the minimum of Rosenbrock's function") {
  CHECK(distance_from_minimum<bpnn::Lbfgs>({}, 60) < 1e-8);
  CHECK(distance_from_minimum<bpnn::LevenbergMarquardt>({}, 40) < 1e-8);
  Rosenbrock indefinite;
  indefinite.spoil = 5;
  CHECK(distance_from_minimum<bpnn::LevenbergMarquardt>(indefinite, 200) < 1e-8);
}

TEST_CASE("the line search meets the strong Wolfe conditions from any first guess") {
  const auto probe = [](double t) {
    return bpnn::detail::LinePoint{t, std::exp(t) - 5 * t, std::exp(t) - 5};
  };
  for (const double guess : {1e-9, 1e-3, 1.0, 2.5, 30.0, 1e4}) {
    const auto point = bpnn::detail::search_line(probe(0), guess, probe).value_or(probe(0));
    CHECK(point.value < 1 - 4e-4 * point.distance);
    CHECK(std::abs(point.slope) <= 0.9 * 4);
  }
}

TEST_CASE_TEMPLATE("linear least squares is solved exactly", Net, LbfgsNet, MarquardtNet) {
  // The lines through these points are 1.4 x + 3.5 and 0.5 - 0.2 x.
  Net net({1, 2});
  const auto report = bpnn::train(net, {1, 2, 3, 4}, {{6, 0}, {5, 1}, {7, -1}, {10, 0}});
  CHECK(gap(net.parameters(), std::array{1.4, -0.2, 3.5, 0.5}) < 1e-6);
  CHECK(report.stop == bpnn::Stop::converged);
  CHECK(std::ranges::is_sorted(report.history, std::greater()));
}

TEST_CASE("Levenberg-Marquardt fits sine and |sine| from at least 95% of starts") {
  const Matrix x = xt::linspace(-1.0, 1.0, 9);
  const Matrix sine = xt::sin(std::numbers::pi * (x + 1));
  for (const Matrix& y : {sine, Matrix(xt::abs(sine))}) {
    MarquardtNet net({1, 8, 1}, {}, {.initializer = bpnn::NguyenWidrow{}});
    const auto reports = bpnn::train_restarts(net, x, y, {.goal = 0.001 / 9}, {.count = 200});
    CHECK(std::ranges::count(reports, bpnn::Stop::goal, &bpnn::Report::stop) >= 190);
  }
}

TEST_CASE("Bayesian regularisation resists noise, with more weights than samples") {
  const Problem truth(500, 2, 1, 0, 9);
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const Problem noisy(50, 2, 1, 0.2, seed);
    const auto error = [&](bool bayesian) {
      MarquardtNet net({2, 20, 1}, {.bayesian = bayesian}, {.seed = seed});
      bpnn::train(net, noisy.x, noisy.y, {.max_epochs = 150});
      return rmse(net.predict(truth.x), truth.y);
    };
    CHECK(error(true) < 0.2);
    CHECK(error(false) > 2 * error(true));
  }
}

TEST_CASE("combinations that make no sense are refused") {
  const Problem data(10);
  CHECK_REFUSES("use bpnn::Lbfgs or bpnn::Adam", MarquardtNet({100, 40, 1}));
  CHECK_REFUSES("memory", LbfgsNet({1, 1}, {.memory = 0}));
  CHECK_REFUSES("initial_step", RpropNet({1, 1}, {.initial_step = 0}));
  MarquardtNet solver({2, 1}, {.bayesian = true});
  RpropNet rprop({2, 1});
  CHECK_REFUSES("full_batch", bpnn::train(solver, data.x, data.y, {.batch_size = 1}));
  CHECK_REFUSES("full_batch", bpnn::train(rprop, data.x, data.y, {.batch_size = 4}));
  CHECK_REFUSES("no learning rate",
                bpnn::train(solver, data.x, data.y, {.schedule = bpnn::cosine_decay(5)}));
  CHECK_REFUSES("chooses it", bpnn::train(solver, data.x, data.y, {.weight_decay = 1}));
}
