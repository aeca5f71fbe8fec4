// Crosses the sample size with each way in which rows can fail to be independent and alike. In each
// cell, the intervals must cover new rows, and the summary must claim about their error. It prints
// the table of docs/benchmarks.md.

#include <iomanip>
#include <iostream>

#include "../support/simulation.hpp"

namespace {

struct Design {
  std::size_t rows = 0;
  bool groups = false;      // 8 of them, each with an offset of its own
  bool weights = false;     // log-normal, so that a few rows hold much of the weight
  bool replicates = false;  // in threes, with half of their noise in common
  bool series = false;      // the inputs and the noise have an autocorrelation of 0.9
};

double signal(Row x) { return std::sin(1.5 * x[0]) + 0.5 * x[1]; }
constexpr double noise = 0.3;
constexpr double group_noise = 0.3;

bpnn::Dataset training_rows(const Design& design, std::uint64_t seed) {
  std::vector<double> weights;
  std::vector<std::size_t> groups;
  std::array<double, 3> state{};  // two inputs and the noise
  double offset = 0;
  bpnn::Dataset data = simulate(design.rows, 2, seed, [&](Row x, bpnn::Random& random) {
    const std::size_t row = groups.size();
    const double memory = design.replicates && row % 3 > 0 ? 1 : design.series && row > 0 ? 0.9 : 0;
    for (double& value : state) {
      value = memory * value + std::sqrt(1 - memory * memory) * random.normal();
    }
    std::copy_n(state.begin(), 2, x.begin());
    groups.push_back(8 * row / design.rows);
    offset = design.groups && row % (design.rows / 8) == 0 ? group_noise * random.normal() : offset;
    weights.push_back(design.weights ? std::exp(1.5 * random.normal()) : 1);
    const double own =
        design.replicates ? (state[2] + random.normal()) / std::numbers::sqrt2 : state[2];
    return signal(x) + offset + noise * own;
  });
  data.weights = weights;
  data.groups = design.groups ? groups : std::vector<std::size_t>{};
  return data;
}

/// Each is independent of all the others, and so from a group of its own.
bpnn::Dataset new_rows(const Design& design) {
  return simulate(2000, 2, 0, [&](Row x, bpnn::Random& random) {
    std::ranges::generate(x, [&] { return random.normal(); });
    return signal(x) + std::hypot(noise, design.groups ? group_noise : 0) * random.normal();
  });
}

struct CellResult {
  double coverage = 0;
  double claimed_over_true = 0;
};

CellResult measure(const Design& design, std::uint64_t first_seed) {
  // A fit of few rows says little, and takes little time.
  const std::size_t repeats = design.rows < 100 ? 30 : 10;
  const bpnn::Dataset test = new_rows(design);
  double covered = 0;
  double claimed = 0;
  double actual = 0;
  for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
    const auto [model, summary] = bpnn::fit(training_rows(design, first_seed + repeat));
    const bpnn::TargetErrors errors = bpnn::evaluate(model, test).targets.at(0);
    covered += errors.coverage.value();
    claimed += summary.error;
    actual += errors.rmse;
  }
  return {covered / static_cast<double>(repeats), claimed / actual};
}

}  // namespace

TEST_CASE("errors and intervals hold in every cell") {
  std::cout << std::fixed
            << "| Groups | Weights | Replicates | Series | Coverage, 96 rows | Claim, 96 rows | "
               "Coverage, 480 rows | Claim, 480 rows |\n|---|---|---|---|---|---|---|---|\n";
  for (std::size_t cell = 0; cell < 16; ++cell) {
    const auto has = [&](std::size_t bit) { return (cell & bit) != 0; };
    for (const std::size_t bit : {8, 4, 2, 1}) {
      std::cout << (has(bit) ? "| yes " : "| ");
    }
    for (const std::size_t rows : {96, 480}) {
      const CellResult result =
          measure({rows, has(8), has(4), has(2), has(1)}, 1000 * rows + 10 * cell);
      std::cout << "| " << std::setprecision(1) << 100 * result.coverage << "% | "
                << std::setprecision(2) << result.claimed_over_true << ' ';
      CAPTURE(cell);
      CAPTURE(rows);
      // So short a series holds five independent rows or fewer, and the manual states this limit.
      const bool is_short_series = has(1) && rows == 96;
      CHECK(result.coverage > (is_short_series ? 0.8 : 0.9));
      CHECK(result.coverage < 0.995);
      CHECK(result.claimed_over_true > (is_short_series ? 0.35 : 0.75));
      CHECK(result.claimed_over_true < 1 / 0.75);
    }
    std::cout << '|' << std::endl;
  }
}
