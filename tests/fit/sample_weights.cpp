#include "../support/simulation.hpp"

TEST_CASE("every method weighs the rows") {
  // Each input has the targets x and x + 1, of weights 3 and 1, whose weighted mean is x + 0.25.
  bpnn::Dataset data = simulate(50, 1, 1, [](Row x, bpnn::Random&) { return x[0]; });
  for (std::size_t r = 0; r < 50; r += 2) {
    data.inputs(r + 1, 0) = data.inputs(r, 0);
    data.targets(r + 1, 0) = data.targets(r, 0) + 1;
    data.weights.insert(data.weights.end(), {3, 1});
  }
  for (const auto method :
       {bpnn::Method::levenberg_marquardt, bpnn::Method::lbfgs, bpnn::Method::adam}) {
    const bpnn::Model model =
        bpnn::fit(data, {.layers = std::vector<std::size_t>{}, .method = method}).model;
    CHECK(std::abs(model.predict({0})(0) - 0.25) < 0.05);
  }
}

TEST_CASE("an interval holds its share of the weight, not of the rows") {
  // Half the rows are off by 0.1 and hold 99% of the weight. The others are off by 1.
  bpnn::Dataset data = simulate(48, 1, 1, [](Row x, bpnn::Random&) { return x[0]; });
  for (std::size_t r = 0; r < 48; ++r) {
    data.targets(r, 0) += std::array{0.1, -0.1, 1.0, -1.0}[r % 4];
    data.weights.push_back(r % 4 < 2 ? 99 : 1);
  }
  const bpnn::Model model =
      bpnn::fit(data, {.layers = std::vector<std::size_t>{}, .method = bpnn::Method::lbfgs}).model;
  const auto [lower, upper] = model.interval({0}, 0.8);
  CHECK(upper(0) - lower(0) == doctest::Approx(0.2).epsilon(0.5).scale(0));
}
