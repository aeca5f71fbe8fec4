#include "../support/simulation.hpp"

TEST_CASE("refit trains further whatever the activation") {
  const bpnn::Dataset first = simulate(100, 2, 3, wave);
  const bpnn::Model old =
      bpnn::fit<bpnn::Sigmoid>(first,
                               {.layers = {{8}}, .method = bpnn::Method::lbfgs, .networks = 1})
          .model;
  const Simulation bent(150, 2,
                        [](Row x, bpnn::Random& random) { return wave(x, random) + x[0] * x[1]; });
  CHECK(bent.rmse_of(bpnn::refit(old, bent.train).model) < 0.5 * bent.rmse_of(old));
}

TEST_CASE("refit refuses a category or a gap for which the model has no input") {
  bpnn::Dataset data = simulate(40, 4, 1, [](Row x, bpnn::Random& random) {
    return wave(x, random) + static_cast<double>(draw_category(x.subspan(2), random));
  });
  data.schema.inputs = {{"a"}, {"b"}, {"wood", {"ash", "elm"}}};
  const bpnn::Model old = bpnn::fit(data, quick()).model;
  data.inputs(5, 1) = not_a_number;
  CHECK_REFUSES("\"b\" is missing in row 5", bpnn::refit(old, data));
  data.inputs(5, 1) = 0;
  data.schema.inputs[2].categories[1] = "oak";
  CHECK_REFUSES("no category \"oak\" in \"wood\"", bpnn::refit(old, data));
}

TEST_CASE("refit finds a shifted input of a network that only scales its inputs") {
  const bpnn::Model old = bpnn::fit(simulate(200, 2, 1, wave), quick()).model;
  const Simulation later(10, 2, [](Row x, bpnn::Random& random) {
    const double y = wave(x, random);
    x[0] += 0.3;
    return y;
  });
  CHECK(later.rmse_of(bpnn::refit(old, later.train).model) < 0.1);  // twice the noise
}
