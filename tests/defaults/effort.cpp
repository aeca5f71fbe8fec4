#include "../support/simulation.hpp"

namespace {

const bpnn::FitSummary::Candidate* find_candidate(const bpnn::FitSummary& summary,
                                                  const std::string& part) {
  const auto found = std::ranges::find_if(
      summary.candidates, [&](const auto& one) { return contains(one.description, part); });
  return found == summary.candidates.end() ? nullptr : &*found;
}

/// Steps, which suit lookup tables and not a small smooth network.
double stairs(const double* x) {
  return std::floor(9 * x[0]) * std::floor(1 + 1.5 * x[1]) +
         std::fmod(std::floor(12 + 12 * x[2]), 2);
}

bpnn::Dataset sampled(std::size_t rows, double (*function)(const double*)) {
  bpnn::Random random(1);
  bpnn::Dataset data{{}, random_matrix(rows, 3, random), Matrix::from_shape({rows, 1})};
  for (std::size_t r = 0; r < rows; ++r) {
    data.targets(r, 0) = function(&data.inputs(r, 0));
  }
  return data;
}

}  // namespace

TEST_CASE("less effort runs fewer folds and repeats, and more widens the main candidate") {
  const bpnn::Dataset data = sampled(600, stairs);
  const auto fitted = [&](double effort, std::size_t threads) {
    return bpnn::fit(data, {.threads = threads, .effort = effort});
  };
  const bpnn::Fit quick = fitted(0.2, 1);
  CHECK(quick.model.predict(data.inputs) == fitted(0.2, 3).model.predict(data.inputs));
  REQUIRE(find_candidate(quick.summary, "3-32-32-1 relu, Muon") != nullptr);
  CHECK(find_candidate(quick.summary, "Muon")->folds == 3);
  CHECK(find_candidate(fitted(2, 0).summary, "3-48-48-1 relu, Muon") != nullptr);
  for (const double bad : {0.0, 101.0, not_a_number}) {
    CHECK_REFUSES("effort: expected 0.01 to 100", fitted(bad, 1));
  }
}

TEST_CASE("on a large table, a solver enters the race only where a look gives it a chance") {
  const bpnn::FitOptions quick{.effort = 0.2};
  CHECK(find_candidate(bpnn::fit(sampled(4000, stairs), quick).summary, "Levenberg") == nullptr);
  const auto smooth = [](const double* x) { return std::sin(2 * x[0]) * x[1] + x[2]; };
  CHECK(bpnn::fit(sampled(4000, smooth), quick).summary.error < 0.002);
}
