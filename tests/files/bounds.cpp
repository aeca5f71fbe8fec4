#include "../support/random_models.hpp"

TEST_CASE("a prediction is the members' mean, limited to its output's bounds") {
  const bpnn::Model model = bounded_line({0, 0.5});
  // At 0.4 one member is beyond the bound, but their mean is not.
  CHECK(gap(model.predict({-2.0, 0.4, 3.0}), Matrix{{0, -2}, {0.4, 0.4}, {0.5, 3}}) < 1e-15);
  CHECK(std::isnan(model.predict({not_a_number})(0)));
  CHECK(bounded_line({.low = 0}).predict({3})(0) == doctest::Approx(3));
}

TEST_CASE("an interval lies around the limited prediction, and within the bounds") {
  const bpnn::Interval ends = bounded_line({-1, 0.5}).interval({3.0, 0.0, -9.0, not_a_number});
  const double reach = std::hypot(0.3, 0.8);
  const Matrix lower{{0, 2.7}, {-0.3, -0.3}, {-1, -9.3}, {not_a_number, not_a_number}};
  const Matrix upper{{0.5, 3.3}, {0.3, 0.3}, {reach - 1, -8.7}, {not_a_number, not_a_number}};
  CHECK(relative_gap(ends.lower, lower) < 1e-14);
  CHECK(relative_gap(ends.upper, upper) < 1e-14);
}

TEST_CASE("the Jacobian is zero where a bound holds the output") {
  CHECK(relative_gap(bounded_line({0, 0.5}).jacobian({-2.0, 0.4, 3.0, not_a_number}),
                     Matrix{{0, 1}, {1, 1}, {0, 1}, {not_a_number, not_a_number}}) < 1e-15);
}

TEST_CASE("bounds that make no sense are refused") {
  for (const bpnn::Bounds wrong : std::initializer_list<bpnn::Bounds>{
           {1, 1}, {2, 1}, {not_a_number, 1}, {0, not_a_number}, {.low = infinity}}) {
    CHECK_REFUSES("bounds: expected low < high for output 0", bounded_line(wrong));
  }
  bpnn::ModelParts parts = sample_model(false).parts();
  parts.bounds = {{0, 1}};
  CHECK_REFUSES("bounds: expected 2, one for each output, got 1", bpnn::Model{parts});
  parts = sample_model(true).parts();
  parts.bounds = {{0, 1}, {0, 1}};
  CHECK_REFUSES("bounds: expected none for a classifier", bpnn::Model{parts});
}
