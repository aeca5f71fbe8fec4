#include <bpnn/data/columns.hpp>
#include <bpnn/io/model_file.hpp>

#include "../support/models.hpp"

namespace {

/// relu(x0 + ... + x(joint - 1) - joint + 1), which for inputs of 0 and 1 is their product, plus i
/// times each further input i.
bpnn::Model product_plus_line(std::size_t joint, std::size_t inputs) {
  bpnn::Mlp mlp{{{xt::zeros<double>({std::size_t{2}, inputs}),
                  {1.0 - static_cast<double>(joint), 0.0},
                  bpnn::Relu{}},
                 {{{1.0, 1.0}}, xt::zeros<double>({1}), bpnn::Linear{}}}};
  for (std::size_t i = 0; i < inputs; ++i) {
    mlp.layers[0].weights(i < joint ? 0 : 1, i) = i < joint ? 1 : static_cast<double>(i);
  }
  return bpnn::Model(mlp);
}

std::vector<double> shares_of_product_plus_line(std::size_t joint, std::size_t inputs) {
  std::vector<double> shares(inputs);
  std::iota(shares.begin(), shares.end(), 0);
  std::fill_n(shares.begin(), joint, 1 / static_cast<double>(joint));
  return shares;
}

}  // namespace

TEST_CASE("columns that act together share equally, and additive ones get their own terms") {
  const bpnn::Explanation why = bpnn::explain(product_plus_line(3, 10), std::vector(10, 1.0));
  CHECK(why.is_exact);
  CHECK(gap(why.values, shares_of_product_plus_line(3, 10)) < 1e-12);
  CHECK(why.baseline == std::vector{0.0});
  CHECK(why.prediction == std::vector{43.0});
  CHECK(why.text(2) ==
        "output 0 is predicted as 43, and as 0 for a typical row\n  input 9: +9\n  input 8: +8\n  "
        "8 more: +26");
}

TEST_CASE("sampling is exact for pairs, near for more, and always adds up") {
  const std::vector ones(30, 1.0);
  const bpnn::Explanation pairs = bpnn::explain(product_plus_line(2, 30), ones);
  CHECK_FALSE(pairs.is_exact);
  CHECK(gap(pairs.values, shares_of_product_plus_line(2, 30)) < 1e-12);

  const bpnn::Model model = product_plus_line(3, 30);
  const bpnn::Explanation rough = bpnn::explain(model, ones);
  CHECK(xt::sum(rough.values)() == doctest::Approx(rough.prediction[0]).epsilon(1e-12));
  CHECK(rough.values == bpnn::explain(model, ones).values);
  // Each of 1600 pairs of orders gives such a column 0 or a half, so its standard error is 0.006.
  const bpnn::Explanation fine = bpnn::explain(model, ones, {.evaluations = 100'000});
  CHECK(gap(fine.values, shares_of_product_plus_line(3, 30)) < 0.024);
  CHECK(fine.values != bpnn::explain(model, ones, {.evaluations = 100'000, .seed = 1}).values);
}

TEST_CASE("columns that equal the baseline have no share, and do not count against exactness") {
  std::vector baseline(30, 1.0);
  baseline[0] = baseline[1] = baseline[7] = 0;
  const bpnn::Model model = product_plus_line(3, 30);
  const bpnn::Explanation why = bpnn::explain(model, std::vector(30, 1.0), {.baseline = baseline});
  CHECK(why.is_exact);
  REQUIRE(why.largest(30).size() == 3);
  CHECK(why.largest(1)[0].column == 7);
  CHECK(why.values(0, 0) == doctest::Approx(0.5));
  CHECK(bpnn::explain(model, baseline, {.baseline = baseline}).largest(30).empty());
}

TEST_CASE("a classifier's values add up for each class, with a category as one column") {
  const bpnn::Model model = sample_model(true);
  const bpnn::Explanation why = bpnn::explain(model, {3, 0, 1});
  REQUIRE(why.columns == std::vector<std::string>{"load", awkward_text});
  CHECK(gap(why.baseline, model.predict({10, 0, 0})) == 0);
  for (std::size_t k = 0; k < 2; ++k) {
    CHECK(why.baseline[k] + why.values(0, k) + why.values(1, k) ==
          doctest::Approx(model.predict({3, 0, 1})(k)).epsilon(1e-12));
  }
  CHECK(why.main_outputs == std::vector<std::size_t>{1});
  CHECK(why.outputs[0] == "probability of sound");
}

TEST_CASE("a fitted model stores its typical row, and explains the same after loading") {
  std::vector<double> size;
  std::vector<std::string> wood;
  std::vector<std::string> store;
  std::vector<double> price;
  for (int i = 0; i < 241; ++i) {
    size.push_back(std::pow(i * 37 % 241, 2) / 1000);
    wood.emplace_back(i % 3 == 0 ? "oak" : "pine");
    store.push_back("s" + std::to_string(i % 20));
    price.push_back(2 * size.back() + (i % 3 == 0 ? 10 : 0));
  }
  const bpnn::Dataset data = bpnn::dataset({{"size", {}, size},
                                            bpnn::text_column("wood", wood),
                                            bpnn::text_column("store_id", store),
                                            {"price", {}, price}},
                                           {.targets = {"price"}});
  const bpnn::Model model = bpnn::fit(data, {.layers = std::vector<std::size_t>()}).model;
  const std::vector<double>& typical = model.parts().typical;
  REQUIRE(typical.size() == 4);
  CHECK(gap(std::span(typical).first(3), std::array{14.4, 0.0, 1.0}) < 1e-12);
  CHECK(std::isnan(typical[3]));

  const auto row = model.encode({{"size", 4.4}, {"wood", "oak"}, {"store_id", "s3"}});
  const bpnn::Explanation why = bpnn::explain(model, row);
  CHECK(gap(why.values, std::array{-20, 10, 0}) < 0.01);
  std::stringstream file;
  bpnn::save(model, file);
  CHECK(bpnn::explain(bpnn::load_model(file), row).values == why.values);
}

TEST_CASE("explain refuses what is not one sample, and gives no shares for a dead sensor") {
  const bpnn::Model model = sample_model(false);
  CHECK_REFUSES("expected one sample", bpnn::explain(model, sample_rows()));
  CHECK_REFUSES("baseline: expected 3", bpnn::explain(model, {1, 0, 1}, {.baseline = {1}}));
  CHECK_REFUSES("evaluations", bpnn::explain(model, {1, 0, 1}, {.evaluations = 0}));
  CHECK_REFUSES("position below 2", bpnn::explain(model, {1, 0, 1}).largest(1, 2));
  CHECK(std::isnan(bpnn::explain(model, {not_a_number, 0, 1}).values(0, 0)));
}
