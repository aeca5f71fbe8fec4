#pragma once

#include "networks.hpp"

using Row = std::span<double>;

/// Inputs are uniform on [-1, 1]. `draw(x, random)` may change them, and returns the target.
template <class Draw>
bpnn::Dataset simulate(std::size_t rows, std::size_t inputs, std::uint64_t seed, Draw draw) {
  bpnn::Random random(seed);
  bpnn::Dataset data{{}, random_matrix(rows, inputs, random), Matrix::from_shape({rows, 1})};
  for (std::size_t r = 0; r < rows; ++r) {
    data.targets(r, 0) = draw(Row(&data.inputs(r, 0), inputs), random);
  }
  return data;
}

/// Training rows and 1000 test rows of the same kind.
struct Simulation {
  bpnn::Dataset train;
  bpnn::Dataset test;

  template <class Draw>
  Simulation(std::size_t rows, std::size_t inputs, Draw draw, const bpnn::Schema& schema = {})
      : train(simulate(rows, inputs, 1, draw)), test(simulate(1000, inputs, 2, draw)) {
    train.schema = test.schema = schema;
  }

  double rmse_of(const bpnn::Model& model) const {
    return bpnn::evaluate(model, test).targets.at(0).rmse;
  }
  double error_rate_of(const bpnn::Model& model) const {
    return 1 - bpnn::evaluate(model, test).classes.value().accuracy;
  }
};

/// A smooth target of the first two inputs, with noise of 0.05.
inline double wave(Row x, bpnn::Random& random) {
  return std::sin(3 * x[0]) + x[1] + 0.05 * random.normal();
}

/// Makes the inputs one-hot for a random category, and returns it.
inline std::size_t draw_category(Row inputs, bpnn::Random& random) {
  const std::size_t category = random.below(inputs.size());
  std::ranges::fill(inputs, 0);
  inputs[category] = 1;
  return category;
}

inline bpnn::Schema two_classes() { return {{}, {"no", "yes"}}; }

/// Small and quick, for tests that are not about the default choices.
inline bpnn::FitOptions quick() {
  return {.layers = {{5}}, .method = bpnn::Method::levenberg_marquardt, .networks = 2};
}

inline bool has_notice(const bpnn::FitSummary& summary, const std::string& part) {
  return std::ranges::any_of(summary.notices,
                             [&](const std::string& notice) { return contains(notice, part); });
}

/// Finite differences need the digits of a double, so networks in float are compared with that.
inline void check_jacobian(const bpnn::Model& given, std::vector<double> x, double step) {
  const bpnn::Model model = in_double(given);
  const Matrix jacobian = model.jacobian(x);
  CHECK(gap(given.jacobian(x), jacobian) <= 1e-5 * xt::amax(xt::abs(jacobian))());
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

/// Each column becomes offset + factor * value.
inline Matrix moved(Matrix values, const std::vector<double>& factors,
                    const std::vector<double>& offsets) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    values.flat(i) = offsets[i % offsets.size()] + factors[i % factors.size()] * values.flat(i);
  }
  return values;
}
