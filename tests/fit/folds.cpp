#include <bpnn/data/columns.hpp>
#include <bpnn/fit/learners/objective.hpp>
#include <set>

#include "../support/simulation.hpp"

namespace {

/// Each row's fold.
std::vector<std::size_t> folds_of(const bpnn::Dataset& data) {
  const bpnn::detail::Folds folds(bpnn::detail::view_of(data), 0);
  std::vector<std::size_t> all(data.rows(), folds.count());
  for (std::size_t fold = 0; fold < folds.count(); ++fold) {
    const auto outside = folds.rows_outside(fold);
    CHECK(outside.size() + folds.rows_in(fold, fold + 1).size() == data.rows());
    for (const std::size_t row : folds.rows_in(fold, fold + 1)) {
      CHECK(std::ranges::count(outside, row) == 0);
      all[row] = fold;
    }
  }
  return all;
}

}  // namespace

TEST_CASE("each fold gets its share of a rare class") {
  bpnn::Dataset data = simulate(300, 2, 1, [](Row, bpnn::Random&) { return 0; });
  data.schema = two_classes();
  std::fill_n(data.targets.data(), 10, 1);
  const auto folds = folds_of(data);
  CHECK(std::set(folds.begin(), folds.begin() + 10).size() == 10);
}

TEST_CASE("a group stays in one fold, and so do equal inputs whatever their targets") {
  bpnn::Dataset data = simulate(200, 2, 1, wave);
  const auto check_together = [&] {
    const auto folds = folds_of(data);
    CHECK(std::equal(folds.begin() + 50, folds.end(), folds.begin()));
    CHECK(std::set(folds.begin(), folds.end()).size() == 10);
  };
  for (std::size_t r = 0; r < 200; ++r) {
    data.groups.push_back(1000 + r % 50);
  }
  check_together();
  data.groups.assign(200, 7);
  CHECK_REFUSES("at least 2 groups", bpnn::fit(data));
  data.groups.clear();
  data.inputs(3, 1) = not_a_number;
  for (std::size_t i = 100; i < 400; ++i) {
    data.inputs.flat(i) = data.inputs.flat(i % 100);
  }
  check_together();
}

TEST_CASE("switches whose every combination recurs are split between the folds") {
  const bpnn::Dataset data = simulate(400, 5, 1, [](Row x, bpnn::Random& random) {
    std::ranges::transform(x, x.begin(), [](double value) { return value > 0; });
    return random.normal();
  });
  const auto folds = folds_of(data);
  std::set<std::size_t> reached;
  for (std::size_t r = 0; r < data.rows(); ++r) {
    reached.insert(gap(row_of(data.inputs, r), row_of(data.inputs, 0)) == 0 ? folds[r] : folds[0]);
  }
  CHECK(reached.size() > 3);
}

TEST_CASE("the solvers' sample keeps a rare class, and weighs it as before") {
  bpnn::Dataset data = simulate(2000, 1, 1, [](Row, bpnn::Random&) { return 0; });
  data.schema = two_classes();
  std::fill_n(data.targets.data() + 1996, 4, 1);
  const auto view = bpnn::detail::view_of(data);
  const auto all = bpnn::detail::first_indices(2000);
  const bpnn::detail::SolverRows rows(view, all, 100,
                                      bpnn::detail::Features({view, all, {}, all}, {}));
  CHECK(rows.source.size() < 110);
  CHECK(std::ranges::count_if(rows.source, [](std::size_t row) { return row >= 1996; }) == 4);
  CHECK(4 * rows.weights.back() / static_cast<double>(rows.source.size()) ==
        doctest::Approx(0.002).scale(0));
}

TEST_CASE("the solvers' sample keeps heavy rows, with their share of the weight") {
  bpnn::Dataset data = simulate(2000, 2, 1, wave);
  data.weights.assign(2000, 1);
  data.weights.back() = 1999;
  const auto view = bpnn::detail::view_of(data);
  const auto all = bpnn::detail::first_indices(2000);
  const bpnn::detail::SolverRows rows(view, all, 100,
                                      bpnn::detail::Features({view, all, {}, all}, {}));
  REQUIRE(rows.source.back() == 1999);
  CHECK(rows.weights.back() / static_cast<double>(rows.source.size()) ==
        doctest::Approx(0.5).epsilon(0.01));
}

TEST_CASE(
    "replicates of a few standards stay in one fold, unless they are whole numbers that recur "
    "often") {
  const auto folds_for = [](std::size_t rows, const std::vector<double>& levels) {
    std::size_t row = 0;
    return folds_of(
        simulate(rows, 1, 1, [&](Row x, bpnn::Random&) { return x[0] = levels[row++ % 6]; }));
  };
  for (const auto& standards :
       {folds_for(60, {0, 1, 2, 5, 10, 20}), folds_for(18, {0, 1, 2, 3, 4, 5})}) {
    CHECK(std::equal(standards.begin() + 6, standards.end(), standards.begin()));
  }
  const auto grid = folds_for(60, {0, 1, 2, 3, 4, 5});
  CHECK(std::set(grid.begin(), grid.end()).size() == 10);
}

TEST_CASE("categories recur, even beside columns that follow from them") {
  bpnn::Dataset data = simulate(100, 5, 1, [](Row x, bpnn::Random& random) {
    return x[0] = std::sqrt(draw_category(x.subspan(1), random));
  });
  data.schema.inputs = {{"density"}, {"wood", {"ash", "elm", "fir", "oak"}}};
  const auto folds = folds_of(data);
  CHECK(std::set(folds.begin(), folds.end()).size() == 10);
}

TEST_CASE("a series is held out in contiguous blocks, and a sweep or a shuffled table is not") {
  const auto blocks_in = [](const bpnn::Dataset& data) {
    auto folds = folds_of(data);
    return std::unique(folds.begin(), folds.end()) - folds.begin();
  };
  double level = 0;
  CHECK(blocks_in(simulate(600, 2, 1, [&](Row x, bpnn::Random& random) {
          return x[1] = level = 0.95 * level + random.normal();
        })) <= 20);
  CHECK(blocks_in(simulate(600, 2, 1, wave)) > 400);
  std::array<double, 2> setting{};
  CHECK(blocks_in(simulate(600, 2, 1,
                           [&, row = 0](Row x, bpnn::Random&) mutable {  // each measured four times
                             setting = row++ % 4 == 0 ? std::array{x[0], x[1]} : setting;
                             std::ranges::copy(setting, x.begin());
                             return x[0];
                           })) > 100);
  for (const bool there_and_back : {false, true}) {
    std::size_t row = 0;
    CHECK(blocks_in(simulate(600, 2, 1, [&](Row x, bpnn::Random& random) {
            const std::size_t sweep = row / 30;
            const std::size_t step = row++ % 30;
            x[0] = static_cast<double>(sweep);
            return x[1] = static_cast<double>(there_and_back && sweep % 2 == 1 ? 29 - step : step) +
                          0.1 * random.normal();
          })) > 400);
  }
}

TEST_CASE("a series by date is cut between its times, in whatever order its rows are") {
  constexpr std::size_t days = 67;
  std::vector<double> day;
  std::vector<double> store;
  for (std::size_t r = 0; r < 9 * days; ++r) {
    day.push_back(static_cast<double>(r % days));
    store.push_back(static_cast<double>(r % 9));
  }
  auto folds = folds_of(bpnn::dataset({{"day", {}, day}, {"a", {}, store}, {"y", {}, day}},
                                      {.targets = {"y"}, .time = "day"}));
  CHECK(std::equal(folds.begin() + days, folds.end(), folds.begin()));
  CHECK(std::unique(folds.begin(), folds.begin() + days) - folds.begin() <= 20);
}
