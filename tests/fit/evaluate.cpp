#include <bpnn/fit/uncertainty/ranges.hpp>

#include "../support/simulation.hpp"

namespace {

bpnn::Model linear_model(const Matrix& weights, bool softmax = false) {
  const Matrix biases = xt::zeros<double>({weights.shape(0)});
  return bpnn::Model(bpnn::Mlp{{{weights, biases, bpnn::Linear{}}}, softmax});
}

Matrix column(const std::vector<double>& values) {
  Matrix matrix = Matrix::from_shape({values.size(), 1});
  std::ranges::copy(values, matrix.data());
  return matrix;
}

}  // namespace

TEST_CASE("evaluate gives the weighted RMSE, MAE and R²") {
  const bpnn::Model model = linear_model(column({1}));
  bpnn::Dataset data{{}, column({1, 2, 3}), column({1, 3, 5})};
  bpnn::TargetErrors errors = bpnn::evaluate(model, data.inputs, data.targets).targets.at(0);
  CHECK(errors.rmse == doctest::Approx(std::sqrt(5.0 / 3)));
  CHECK(errors.mae == doctest::Approx(1));
  CHECK(errors.r_squared == doctest::Approx(1 - 5.0 / 8));
  CHECK_FALSE(errors.coverage);
  data.weights = {2, 1, 1};
  errors = bpnn::evaluate(model, data).targets.at(0);
  CHECK(errors.rmse == doctest::Approx(std::sqrt(5.0 / 4)));
  CHECK(errors.mae == doctest::Approx(0.75));
  CHECK_REFUSES("expected 1 inputs and 1 targets", bpnn::evaluate(model, {1, 2}, {{1, 2}, {3, 4}}));
}

TEST_CASE("evaluate gives accuracy, balanced accuracy, log loss and the confusion matrix") {
  const bpnn::Model model =
      linear_model(column({0, std::log(3.0)}), true).with_classes({"-1", "1"});
  const bpnn::Evaluation evaluation = bpnn::evaluate(model, {1, 1, 1, -1}, {1, 1, -1, -1});
  const bpnn::ClassErrors errors = evaluation.classes.value();
  CHECK(errors.accuracy == doctest::Approx(0.75));
  CHECK(errors.log_loss == doctest::Approx(-(3 * std::log(0.75) + std::log(0.25)) / 4));
  CHECK(errors.calibration_error == doctest::Approx(0));
  CHECK(values_of(errors.confusion) == std::vector<double>{1, 1, 0, 2});
  CHECK(contains(evaluation.text(), "accuracy 75%"));
  CHECK(bpnn::evaluate(model, {1, 1, 1, 1}, {1, 1, 1, -1}).classes.value().balanced_accuracy ==
        0.5);
  CHECK_REFUSES("one of the model's classes", bpnn::evaluate(model, {1, 1}, {1, 0}));
}

TEST_CASE("the median relative error counts weights, and is only for a positive target") {
  const bpnn::Model model = linear_model(column({1}));
  bpnn::Dataset data{{}, column({11, 8, 15, 7, 7}), column({10, 10, 10, not_a_number, -1})};
  const auto median = [&] {
    return bpnn::evaluate(model, data).targets.at(0).median_relative_error;
  };
  CHECK_FALSE(median());
  data.weights = {1, 1, 1, 1, 0};
  CHECK(median().value() == doctest::Approx(0.2));
  CHECK(contains(bpnn::evaluate(model, data).text(), "median relative error 20%"));
  data.weights = {1, 2, 9, 1, 0};  // half the weight is 4 / 5.5 of the way between two middles
  CHECK(median().value() == doctest::Approx(0.2 + 0.3 * 4 / 5.5));
  data.targets(0, 0) = 0;
  CHECK_FALSE(median());
}

TEST_CASE("AUC and average precision count ties and weights") {
  const bpnn::Model model = linear_model(column({0, 1}), true).with_classes({"no", "yes"});
  bpnn::Dataset data{model.schema(), column({3, 2, 2, 1, 0}), column({1, 1, 0, 0, 0})};
  const auto errors = [&] { return bpnn::evaluate(model, data).classes.value(); };
  CHECK(errors().auc.value() == doctest::Approx(5.5 / 6));
  CHECK(errors().average_precision.value() == doctest::Approx((1 + 2.0 / 3) / 2));
  CHECK(errors().commonest_class_error == doctest::Approx(0.4));
  for (const char* const part : {"AUC 0.9167", "average precision 0.8333 for finding \"yes\"",
                                 "commonest class would be wrong for 40%"}) {
    CHECK(contains(bpnn::evaluate(model, data).text(), part));
  }

  data.weights = {1, 4, 2, 1, 0};  // now "no" is the rarer
  CHECK(errors().auc.value() == doctest::Approx((15 - 4.0) / 15));
  CHECK(errors().rarer_class == 0);
  CHECK(errors().average_precision.value() == doctest::Approx((1 + 2 * 3.0 / 7) / 3));
  CHECK(errors().commonest_class_error == doctest::Approx(3.0 / 8));

  data.inputs.fill(1);
  CHECK(errors().auc.value() == doctest::Approx(0.5));
  CHECK(errors().average_precision.value() == doctest::Approx(3.0 / 8));

  data.weights = {1, 1, 0, 0, 0};
  CHECK_FALSE(errors().auc);
  CHECK_FALSE(errors().average_precision);
}

TEST_CASE("the AUC of several classes is the mean over those that the rows have") {
  const bpnn::Model model =
      linear_model(column({-1, 0, 1, 0}), true).with_classes({"0", "1", "2", "3"});
  // Classes 0 and 2 rank by x, and class 1 by its nearness to 0.
  const bpnn::ClassErrors errors =
      bpnn::evaluate(model, {-3, 1, -0.5, 2, 0.1}, {0, 0, 1, 2, 2}).classes.value();
  CHECK(errors.auc.value() == doctest::Approx((4.0 / 6 + 3.0 / 4 + 5.0 / 6) / 3));
  CHECK_FALSE(errors.average_precision);
  CHECK(errors.commonest_class_error == doctest::Approx(0.6));
}

TEST_CASE("importance and partial dependence show a known model's effects") {
  const bpnn::Model model =
      linear_model({{1, 0, 4, -2, 2}})
          .with_names({{{"weak"}, {"idle"}, {"strong"}, {"wood", {"ash", "elm"}}}, {"y"}});
  bpnn::Dataset data = simulate(500, 5, 1, [&](Row x, bpnn::Random& random) {
    draw_category(x.subspan(3), random);
    return model.predict(x)(0);
  });
  data.schema = model.schema();
  const auto columns = bpnn::importance(model, data).columns;
  REQUIRE(columns.size() == 4);
  // Shuffling adds an error of √2 standard deviations of the column's effect.
  const std::vector<std::pair<std::string, double>> wanted{{"strong", 4 * std::sqrt(2.0 / 3)},
                                                           {"wood", 2 * std::sqrt(2.0)},
                                                           {"weak", std::sqrt(2.0 / 3)},
                                                           {"idle", 0}};
  for (std::size_t i = 0; i < 4; ++i) {
    CHECK(columns[i].name == wanted[i].first);
    CHECK(columns[i].increase == doctest::Approx(wanted[i].second).epsilon(0.05));
    CHECK((columns[i].spread > 0) == (i < 3));
  }
  const bpnn::Effect strong = bpnn::partial_dependence(model, data, 2);
  CHECK(strong.values.back() - strong.values.front() > 1.9);
  CHECK(strong.outputs(24, 0) - strong.outputs(0, 0) ==
        doctest::Approx(4 * (strong.values[24] - strong.values[0])));
  const bpnn::Effect wood = bpnn::partial_dependence(model, data, 3);
  CHECK(wood.categories.at(1) == "elm");
  CHECK(wood.outputs(1, 0) - wood.outputs(0, 0) == doctest::Approx(4));
}

TEST_CASE("outside_range seldom marks an ordinary row at any width, but marks a clear outlier") {
  for (const auto& [rows, inputs] : {std::pair(100, 200), std::pair(50, 3), std::pair(1000, 30)}) {
    const Simulation data(rows, inputs, [](Row x, bpnn::Random& random) {
      for (std::size_t i = 0; i < x.size(); ++i) {
        x[i] = i % 3 == 0 ? random.normal() : i % 3 == 1 ? x[i] : std::exp(random.normal() / 2);
      }
      return 0;
    });
    bpnn::ModelParts parts = linear_model(xt::ones<double>({1, inputs})).parts();
    const auto view = bpnn::detail::view_of(data.train);
    parts.domain = bpnn::detail::measure_domain(view, {view, 0}, {});
    const bpnn::Model model(parts);
    const std::vector<bool> marks = model.outside_range(data.test.inputs);
    CHECK(std::count(marks.begin(), marks.end(), true) < 50);
    for (const auto& [input, value] : {std::pair(0, 9.0), std::pair(1, -1.6)}) {
      std::vector<double> x = values_of(row_of(data.train.inputs, 0));
      x[input] = value;
      CHECK(model.outside_range(x)[0]);
    }
  }
}
