// Whatever is measured on held-out rows must come from networks that never saw those rows.

#include <bpnn/data/columns.hpp>
#include <bpnn/fit/compress/size_limit.hpp>
#include <bpnn/fit/learners/category_statistics.hpp>
#include <bpnn/fit/uncertainty/noise.hpp>

#include "../support/simulation.hpp"

TEST_CASE("the scale that a residual is divided by was learned without it") {
  // The sizes grow with the first input. The second singles out one group of rows.
  constexpr std::size_t marked_rows = 8;
  bpnn::Dataset sizes = simulate(160, 3, 1, [](Row x, bpnn::Random& random) {
    return std::exp(2 * x[0]) * random.uniform(0.5, 1.5);
  });
  for (std::size_t r = 0; r < sizes.rows(); ++r) {
    sizes.groups.push_back(r / marked_rows);
    sizes.inputs(r, 1) = r < marked_rows ? 1 : 0;
  }
  const auto marked_scales = [&] {
    const bpnn::detail::NoiseModel noise =
        bpnn::detail::NoiseLearning(bpnn::detail::view_of(sizes), {},
                                    bpnn::detail::NetworkWith<bpnn::Relu>::make)
            .learn(160, std::numeric_limits<std::size_t>::max(), {});
    CHECK_FALSE(noise.networks.empty());
    return std::accumulate(noise.held_out.begin(), noise.held_out.begin() + marked_rows, 0.0);
  };
  const double before = marked_scales();
  for (std::size_t r = 0; r < marked_rows; ++r) {
    sizes.targets(r, 0) *= 3;
  }
  // Networks that saw these rows would follow them most of the way. The others may still change a
  // little, since all held-out rows decide when training ends and which kind of network is kept.
  CHECK(marked_scales() < 1.5 * before);
}

TEST_CASE("with groups, intervals do not rely on the noise of subjects that will not recur") {
  constexpr std::size_t subjects = 12;
  std::vector<std::size_t> groups;
  bpnn::Dataset data = simulate(240, 1 + subjects, 1, [&](Row x, bpnn::Random& random) {
    groups.push_back(draw_category(x.subspan(1), random));
    return x[0] + (groups.back() % 2 == 0 ? 0.02 : 0.2) * random.normal();
  });
  const auto learns_noise = [&] {
    const bpnn::FitOptions linear{.layers = std::vector<std::size_t>{},
                                  .method = bpnn::Method::lbfgs};
    return !bpnn::fit(data, linear).model.parts().uncertainty.networks.empty();
  };
  CHECK(learns_noise());
  data.groups = groups;
  CHECK_FALSE(learns_noise());
}

TEST_CASE("a few groups' offsets are not learned as noise that depends on the prediction") {
  // Without its group, a row's prediction gives that group's offset away.
  std::vector<std::size_t> groups;
  bpnn::Dataset data = simulate(300, 1, 1, [&](Row, bpnn::Random& random) {
    groups.push_back(groups.size() / 25);
    return static_cast<double>(groups.back()) + 0.1 * random.normal();
  });
  data.groups = groups;
  const auto [lower, upper] =
      bpnn::fit(data, {.layers = std::vector<std::size_t>{}}).model.interval({0.0});
  CHECK(upper(0) - lower(0) > 11);
}

TEST_CASE("columns that only served to memorise noise have no importance in the summary") {
  constexpr std::size_t columns = 6;
  const bpnn::Dataset data =
      simulate(80, columns, 1, [](Row, bpnn::Random& random) { return random.normal(); });
  const auto [model, summary] =
      bpnn::fit(data, {.layers = {{16}}, .method = bpnn::Method::lbfgs, .weight_decay = 1e-4});
  const auto mean_increase = [](const bpnn::Importance& importance) {
    double total = 0;
    for (const auto& column : importance.columns) {
      total += column.increase;
    }
    return total / columns;
  };
  const double on_training_rows = mean_increase(bpnn::importance(model, data));
  CHECK(on_training_rows > 0.5);
  CHECK(mean_increase(summary.importance) < on_training_rows / 2);
}

TEST_CASE("in a fold, a student learns from the teacher that did not see that fold") {
  const bpnn::Dataset data = simulate(30, 2, 1, wave);
  const auto view = bpnn::detail::view_of(data);
  const auto rows = bpnn::detail::first_indices(30);
  // Each teacher predicts a constant of its own, which shows whom the student followed.
  const bpnn::Member fitted = bpnn::fit(data, quick()).model.parts().members.at(0);
  const auto teacher_of = [&](double constant) {
    bpnn::Member member = fitted;
    member.encoder.targets = {{0, constant, 0}};
    member.shares = {1};
    return std::vector{member};
  };

  const bpnn::FitOptions options{
      .layers = {{2}}, .method = bpnn::Method::adam, .max_parameters = 100};
  const bpnn::detail::Folds folds(view, 0);
  const bpnn::detail::OutOfFold held_out(view, folds, folds.count());
  const bpnn::detail::Selection teacher{
      teacher_of(30), {teacher_of(10), teacher_of(20)}, held_out, held_out};
  const auto engines = bpnn::detail::engines_for<void, bpnn::SquaredError<>>();
  const bpnn::detail::SizeLimit budget(view, folds, options, engines);
  const bpnn::detail::Candidate student = budget.candidates(teacher).back();
  const auto learned = [&](std::size_t fold, std::size_t training_rows) {
    const bpnn::detail::Trained trained =
        student.train({view, std::span(rows).first(training_rows),
                       std::span(rows).subspan(training_rows), rows, fold});
    return bpnn::detail::predict_rows(trained.members, view, rows).front();
  };
  CHECK(learned(0, 20) == doctest::Approx(10));
  CHECK(learned(1, 20) == doctest::Approx(20));
  CHECK(learned(2, 30) == doctest::Approx(30));  // the final network holds out nothing
}

TEST_CASE(
    "a row's target moves the statistics of its category for other rows, and not for itself") {
  constexpr std::size_t rows = 600;
  constexpr std::size_t brands = 149;  // so that the rows of one brand fall into different parts
  std::vector<std::string> brand;
  std::vector<double> y;
  for (std::size_t r = 0; r < rows; ++r) {
    brand.push_back('b' + std::to_string(r % brands));
    y.push_back(bpnn::Random(r % brands).normal() + 0.3 * bpnn::Random(r, 1).normal());
  }
  const auto features_of = [&](std::size_t row, double first_target) {
    y[0] = first_target;
    const bpnn::Dataset data =
        bpnn::dataset({bpnn::text_column("brand", brand), {"y", {}, y}}, {.targets = {"y"}});
    const auto view = bpnn::detail::view_of(data);
    const auto all = bpnn::detail::first_indices(rows);
    const bpnn::detail::Features features({view, all, {}, all},
                                          {.statistics = bpnn::detail::shared_statistics()});
    std::vector<double> values(features.direct());
    features.encode(row, values.data());
    return values;
  };
  CHECK(gap(features_of(0, -2), features_of(0, 2)) < 0.05);
  CHECK(gap(features_of(brands, -2), features_of(brands, 2)) > 0.5);
}
