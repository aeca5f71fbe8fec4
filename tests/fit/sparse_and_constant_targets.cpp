#include "../support/simulation.hpp"

namespace {

/// Two targets, of which each row has only one: the first in even rows, the second in odd ones.
bpnn::Dataset alternating_targets(std::size_t rows) {
  bpnn::Dataset data = simulate(rows, 2, 1, wave);
  data.targets = Matrix::from_shape({rows, 2});
  for (std::size_t r = 0; r < rows; ++r) {
    data.targets(r, r % 2) = 100 + data.inputs(r, 0);
    data.targets(r, 1 - r % 2) = not_a_number;
  }
  return data;
}

}  // namespace

TEST_CASE("a target that is constant within each of two groups is predicted by their mean") {
  bpnn::Dataset data = simulate(30, 2, 1, wave);
  for (std::size_t r = 0; r < data.rows(); ++r) {
    data.groups.push_back(r % 2);
    data.targets(r, 0) = r % 2 == 0 ? 5 : 15;
  }
  const bpnn::Model model = bpnn::fit(data, {.layers = {{2}}, .method = bpnn::Method::adam}).model;
  CHECK(model.predict({0, 0})(0) == doctest::Approx(10));
}

TEST_CASE("a target with values in only one group is refused") {
  bpnn::Dataset data = alternating_targets(30);
  const bpnn::Model model = bpnn::fit(data, quick()).model;
  for (std::size_t r = 0; r < data.rows(); ++r) {
    data.groups.push_back(r % 2 == 1 ? 1 : r % 4);
  }
  CHECK_REFUSES("\"output 1\" has values in too few groups", bpnn::fit(data, quick()));
  CHECK_REFUSES("\"output 1\" has values in too few groups", bpnn::refit(model, data));
}

TEST_CASE("the summary claims no linear error where no row has every target") {
  const bpnn::FitSummary summary =
      bpnn::fit(alternating_targets(30),
                {.layers = {{2}}, .method = bpnn::Method::adam, .networks = 1})
          .summary;
  CHECK(std::isnan(summary.linear_error));
  CHECK_FALSE(contains(summary.text(), "linear fit"));
}

TEST_CASE("refit refuses a zero for a target on the log scale") {
  bpnn::Dataset data = simulate(15, 1, 1, [](Row x, bpnn::Random&) { return std::exp(4 * x[0]); });
  bpnn::ModelParts parts = bpnn::fit(data, quick()).model.parts();
  for (bpnn::Member& member : parts.members) {
    member.encoder.targets[0] = {0, 1, 1, true};
  }
  data.targets(3, 0) = 0;
  CHECK_REFUSES("must be above zero, got 0", bpnn::refit(bpnn::Model(parts), data));
}
