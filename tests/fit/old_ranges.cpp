#include "../support/simulation.hpp"

TEST_CASE("refit keeps the ranges of a model that has one for each category, as in version 1") {
  const auto rows = [](double reach) {
    return simulate(15, 3, 1, [=](Row x, bpnn::Random& random) {
      x[0] *= reach;
      return x[0] + static_cast<double>(draw_category(x.subspan(1), random));
    });
  };
  const bpnn::Model old =
      bpnn::fit(rows(10), quick()).model.with_names({{{"length"}, {"wood", {"oak", "pine"}}}});
  REQUIRE(old.parts().domain.size() == 3);
  const bpnn::Model model = bpnn::refit(old, rows(0.1)).model;
  CHECK(model.parts().domain.size() == 2);
  CHECK_FALSE(model.outside_range({5, 1, 0})[0]);
  CHECK(model.outside_range({500, 1, 0})[0]);
}
