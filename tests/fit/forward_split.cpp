// Which networks check a series' error for later rows.

#include <atomic>
#include <bpnn/data/columns.hpp>
#include <bpnn/fit/uncertainty/later_rows.hpp>

#include "../support/checks.hpp"

namespace {

/// The growth of the error, and the networks that it took. Held-out blocks miss the target by 1,
/// and each pair of forward networks by its entry in `misses`.
std::pair<double, int> forward_check(const std::vector<double>& misses,
                                     const bpnn::FitOptions& options = {}) {
  std::vector<double> days(200);
  std::iota(days.begin(), days.end(), 0);
  const bpnn::Dataset rows = bpnn::dataset({{"day", {}, days}, {"y", {}, std::vector(200, 0.0)}},
                                           {.targets = {"y"}, .time = "day"});
  const bpnn::detail::DatasetView data = bpnn::detail::view_of(rows);
  const bpnn::detail::Folds folds(data, 0);
  bpnn::detail::OutOfFold held_out(data, folds, folds.count());
  std::ranges::fill(held_out.predictions(), 1);
  std::atomic<int> networks = 0;
  const auto train = [&](const bpnn::detail::Split& split) {
    ++networks;
    CHECK(std::ranges::all_of(split.training, [](std::size_t day) { return day < 160; }));
    bpnn::Mlp constant{{{xt::zeros<double>({1, 1}), xt::zeros<double>({1}), bpnn::Linear{}}}};
    constant.layers[0].biases.fill(misses.at(split.fold / 2));
    return bpnn::detail::Trained{bpnn::Model(constant).parts().members};
  };
  bpnn::detail::Selection selection{{}, {}, held_out, held_out};
  selection.members = train({data, {}, {}, {}}).members;
  selection.ingredients = {{{"constant", train}, data.fitted, 1, 0, {}}};
  networks = 0;
  const auto growth = bpnn::detail::ForwardSplit(data, folds, options).growth(selection, {});
  return {growth ? growth->error.at(0) : 0, networks};
}

}  // namespace

TEST_CASE("two forward networks are enough where they do as well as the held-out ones") {
  const auto [growth, networks] = forward_check({1.1});
  CHECK(growth == doctest::Approx(1.1));
  CHECK(networks == 2);
}

TEST_CASE("forward networks that go wild by chance are averaged with more") {
  const auto [growth, networks] = forward_check({5, -3});
  CHECK(growth == doctest::Approx(1));
  CHECK(networks == 4);
}

TEST_CASE("a model of one network is as wild as one, so its check averages no more") {
  CHECK(forward_check({5, -3}, {.networks = 1}).first == doctest::Approx(5));
}

TEST_CASE("an error that all forward networks share counts in full") {
  const auto [growth, networks] = forward_check({3, 3, 3, 3});
  CHECK(growth == doctest::Approx(3));
  CHECK(networks == 8);
}
