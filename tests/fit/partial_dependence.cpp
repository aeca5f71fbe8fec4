#include "../support/models.hpp"
#include "../support/simulation.hpp"

namespace {

/// Idle units make it so costly that its partial dependence is taken from a sample.
bpnn::Mlp costly_mlp(std::size_t outputs, bpnn::Random& random) {
  constexpr std::size_t width = 200;
  constexpr std::size_t active = 6;
  bpnn::Mlp mlp = random_mlp({4, width, width, outputs}, bpnn::Relu{}, random);
  for (bpnn::Mlp::Layer& layer : std::span(mlp.layers).subspan(1)) {
    for (std::size_t at = 0; at < layer.weights.size(); ++at) {
      layer.weights.flat(at) *= at % width < active ? 1 : 0;
    }
  }
  return mlp;
}

/// The largest difference from the definition, over the deviation of the output's target.
double dependence_error(const bpnn::Model& model, const bpnn::Dataset& data,
                        const bpnn::Effect& effect) {
  const bpnn::detail::DatasetView view = bpnn::detail::view_of(data);
  double largest = 0;
  Matrix x = data.inputs;
  for (std::size_t point = 0; point < effect.values.size(); point += 4) {
    for (std::size_t r = 0; r < data.rows(); ++r) {
      x(r, 0) = effect.values[point];
    }
    const Matrix y = model.predict(x);
    for (std::size_t k = 0; k < model.outputs(); ++k) {
      bpnn::detail::Moments mean;
      bpnn::detail::Moments target;
      for (std::size_t r = 0; r < data.rows(); ++r) {
        mean.add(y.data()[r * model.outputs() + k], view.weight(r));
        target.add(view.target(r, k), view.weight(r));
      }
      largest =
          std::max(largest, std::abs(effect.outputs(point, k) - mean.mean()) / target.deviation());
    }
  }
  return largest;
}

}  // namespace

TEST_CASE("partial dependence limits each row's prediction, and counts its weight") {
  const bpnn::Mlp sum{{{xt::ones<double>({1, 2}), xt::zeros<double>({1}), bpnn::Linear{}}}};
  bpnn::ModelParts parts = bpnn::Model(sum).parts();
  parts.bounds = {{.low = 0}};
  bpnn::Dataset data{{}, {{0, -4}, {1, 2}, {1, 100}}, Matrix{0.0, 3.0, 101.0}};
  data.weights = {3, 1, 0};
  CHECK(gap(bpnn::partial_dependence(bpnn::Model(parts), data, 0).outputs, Matrix{0.5, 0.75}) <
        1e-15);
}

TEST_CASE("partial dependence from a sample is within 2% of a heavy-tailed target's deviation") {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    INFO(seed);
    bpnn::Random random(seed);
    bpnn::ModelParts parts = bpnn::Model(costly_mlp(1, random)).parts();
    parts.members[0].encoder.targets = {{0, 1, 2, true}};
    const bpnn::Model model(parts);
    bpnn::Dataset data = simulate(3000, 4, seed, [&](Row x, bpnn::Random& draws) {
      std::ranges::generate(x.subspan(1), [&] { return draws.normal(); });
      return model.predict(x)(0);
    });
    while (seed % 2 == 1 && data.weights.size() < data.rows()) {
      data.weights.push_back(std::exp(2 * random.normal()));
    }
    CHECK(dependence_error(model, data, bpnn::partial_dependence(model, data, 0)) < 0.02);
  }
}

TEST_CASE("partial dependence from a sample gives probabilities that add up to 1") {
  bpnn::Random random(1);
  const bpnn::Model model =
      bpnn::Model(bpnn::Mlp{costly_mlp(3, random).layers, true}).with_classes({"a", "b", "c"});
  bpnn::Dataset data = simulate(
      3000, 4, 1, [](Row, bpnn::Random& draws) { return static_cast<double>(draws.below(3)); });
  data.schema = model.schema();
  const bpnn::Effect effect = bpnn::partial_dependence(model, data, 0);
  CHECK(dependence_error(model, data, effect) < 0.02);
  for (std::size_t point = 0; point < effect.values.size(); ++point) {
    CHECK(std::abs(effect.outputs(point, 0) + effect.outputs(point, 1) + effect.outputs(point, 2) -
                   1) < 1e-14);
  }
}
