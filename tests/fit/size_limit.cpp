#include <bpnn/fit/compress/size_limit.hpp>

#include "../support/simulation.hpp"

TEST_CASE("a student's tables stay within the size limit where mixed rows offer more knots") {
  namespace detail = bpnn::detail;
  std::size_t row = 0;
  const bpnn::Dataset data = simulate(620, 10, 1, [&](Row x, bpnn::Random&) {
    for (std::size_t i = 0; i < x.size(); ++i) {  // each of 62 values, equally often
      x[i] = static_cast<double>((row + i * (row / 62)) % 62);
    }
    ++row;
    return x[0] - x[1];
  });
  const detail::DatasetView view = detail::view_of(data);
  const detail::Folds folds(view, 0);
  const bpnn::FitOptions options{.method = bpnn::Method::adam, .max_parameters = 4200};
  const detail::Engines engines = detail::engines_for<void, bpnn::SquaredError<>>();
  const detail::Selection teacher{
      bpnn::fit(data, quick()).model.parts().members, {}, {view, folds}, {view, folds}};
  constexpr std::size_t ranges_and_calibration = 10 * 3 + 3 + 10;
  const detail::RunControl hurried = detail::RunControl({.time_budget = 1000})
                                         .part(1, 0);  // the size does not depend on the training
  const auto candidates = detail::SizeLimit(view, folds, options, engines).candidates(teacher);
  REQUIRE(candidates.size() == 5);
  for (const detail::Candidate& candidate : candidates) {
    const detail::Trained trained = candidate.train(
        {view, folds.shuffled_rows(), {}, folds.clusters().of_rows(), 0, 0, 0, hurried});
    CHECK(trained.members.at(0).parameter_count() + ranges_and_calibration <=
          options.max_parameters);
  }
}
