#include <bpnn/fit/precision.hpp>

#include "../support/models.hpp"
#include "../support/simulation.hpp"

namespace {

std::size_t count_in_float(const bpnn::Model& model) {
  return std::ranges::count(model.parts().members, true, &bpnn::Member::single_precision);
}

bpnn::FitOptions by_adam() {
  return {.layers = {{8, 8}}, .method = bpnn::Method::adam, .networks = 2};
}

}  // namespace

TEST_CASE("networks that were trained in float stay so, also through refit") {
  const bpnn::Dataset data = simulate(200, 2, 1, wave);
  const bpnn::Model model = bpnn::fit(data, by_adam()).model;
  CHECK(count_in_float(model) == model.networks());
  CHECK(count_in_float(bpnn::fit(data, quick()).model) == 0);

  const auto shifted = [](Row x, bpnn::Random& random) {
    const double y = wave(x, random);
    x[0] += 0.4;
    return y;
  };
  const Simulation later(30, 2, shifted);
  const bpnn::Model adapted = bpnn::refit(model, later.train).model;
  CHECK(count_in_float(adapted) == model.networks());
  CHECK(later.rmse_of(adapted) < 0.5 * later.rmse_of(model));
}

TEST_CASE("a network whose large weights cancel is moved to double") {
  const bpnn::Dataset data = simulate(20, 1, 1, [](Row x, bpnn::Random&) { return x[0]; });
  const auto view = bpnn::detail::view_of(data);
  const bpnn::detail::Folds folds(view, 0);
  for (const double size : {1.0, 1e5}) {
    const Matrix one = xt::ones<double>({1, 1});
    const bpnn::Mlp mlp{{{one, Matrix{size}, bpnn::Relu{}}, {one, Matrix{-size}, bpnn::Linear{}}}};
    bpnn::ModelParts parts = bpnn::Model(mlp).parts();
    parts.members[0].single_precision = true;
    bpnn::detail::settle_precision(parts, {view, folds, folds.count()});
    CHECK(parts.members[0].single_precision == (size == 1));
  }
}

TEST_CASE("a monotonic model in float never falls, even by rounding") {
  bpnn::FitOptions options = by_adam();
  options.monotonic = {0, 1};
  const bpnn::Dataset data = simulate(200, 2, 1, wave);
  const bpnn::Model model = bpnn::fit<bpnn::Relu>(data, options).model;
  CHECK(count_in_float(model) == model.networks());
  Matrix x = xt::zeros<double>({20'000, 2});
  for (std::size_t r = 0; r < x.shape(0); ++r) {
    const std::size_t step = r / 100;
    x(r, 1) = -1 + 0.01 * static_cast<double>(step) + 1e-8 * static_cast<double>(r % 100);
  }
  CHECK(std::ranges::is_sorted(model.predict(x).storage()));
}
