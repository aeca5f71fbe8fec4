// Fits of tables with dates, many categories, words and groups.

#include <bpnn/data/cells/dates.hpp>
#include <bpnn/io/c_export.hpp>
#include <bpnn/io/model_file.hpp>
#include <bpnn/io/table.hpp>

#include "../support/shell.hpp"
#include "../support/simulation.hpp"

namespace {

using bpnn::detail::text;

/// The first rows of a table to fit, and the next ones to test on. `line(i, random)` gives row i.
struct TableSimulation {
  bpnn::Dataset train;
  bpnn::Dataset test;

  template <class Line>
  TableSimulation(const std::string& header, int rows, int test_rows, Line line,
                  bpnn::DatasetOptions options = {}) {
    bpnn::Random random(1);
    std::array contents{header + ",y\n", header + ",y\n"};
    for (int i = 0; i < rows + test_rows; ++i) {
      contents[i < rows ? 0 : 1] += line(i, random) + '\n';
    }
    options.targets = {"y"};
    train = bpnn::dataset({contents[0], "train"}, options);
    test = bpnn::dataset({contents[1], "test"}, train.schema, {});
  }

  bpnn::TargetErrors errors_of(const bpnn::Model& model) const {
    return bpnn::evaluate(model, test).targets.at(0);
  }
};

/// A fixed standard normal value for each category.
double effect_of(std::size_t category, std::uint64_t column = 0) {
  return bpnn::Random(category, 7 + column).normal();
}

std::string date_after(int days) {
  return bpnn::detail::date_text(bpnn::Calendar::day * (18'000 + days));
}

std::string weekly_sales(int day, bpnn::Random& random) {
  const double price = random.uniform();
  return text(date_after(day), ',', price, ',',
              10 + (day % 7 > 4 ? 3 : 0) - 2 * price + 0.3 * random.normal());
}

std::string store_sales(int i, bpnn::Random& random) {
  const double a = random.uniform(-1, 1);
  return text(i % 20, ',', a, ',', 3 * effect_of(i % 20) + std::sin(3 * a) + 0.3 * random.normal());
}

std::string brand_prices(int /*i*/, bpnn::Random& random) {
  const std::size_t brand = random.below(150);
  const double a = random.normal();
  return text('b', brand, ',', a, ',', effect_of(brand) + a + 0.3 * random.normal());
}

const bpnn::FitOptions only_adam{.method = bpnn::Method::adam};

}  // namespace

TEST_CASE("a series by date learns its cycles, and speaks of later rows") {
  const TableSimulation sales("day,price", 300, 70, weekly_sales);
  const auto [model, summary] = bpnn::fit(sales.train, only_adam);
  CHECK(sales.errors_of(model).rmse < 0.4);
  CHECK(sales.errors_of(model).coverage > 0.88);
  CHECK(summary.error == doctest::Approx(0.33).epsilon(0.3).scale(0));
  CHECK(contains(summary.text(), " for later rows, and "));
  CHECK(summary.importance.columns.at(0).name == "day");
  const auto is_outside = [&model = model](int day) {
    return static_cast<bool>(
        model.outside_range(model.encode({{"day", date_after(day)}, {"price", 0.5}}))[0]);
  };
  CHECK_FALSE(is_outside(500));
  CHECK(is_outside(700));
  CHECK(bpnn::partial_dependence(model, sales.train, 0).values.at(0) ==
        18'000 * bpnn::Calendar::day);
  CHECK(bpnn::refit(model, sales.test).summary.block_error.has_value());
  CHECK_FALSE(bpnn::fit(sales.train, {.layers = {{}}, .series = false}).summary.series);
  CHECK_REFUSES("cycles rise and fall", bpnn::fit(sales.train, {.increasing = {"DAY"}}));
}

TEST_CASE("a steady trend is carried forward") {
  const TableSimulation growth("day", 300, 50, [](int day, bpnn::Random& random) {
    return text(date_after(day), ',', day / 10.0 + 0.3 * random.normal());
  });
  CHECK(growth.errors_of(bpnn::fit(growth.train, only_adam).model).rmse < 1.5);  // without it, 17
}

TEST_CASE("a target of noise does not hide another target's trend") {
  bpnn::Random random(1);
  std::string content = "day,rising,noise\n";
  for (int day = 0; day < 300; ++day) {
    content += text(date_after(day), ',', day / 10.0 + 0.3 * random.normal(), ',');
    content += text(random.normal(), '\n');
  }
  const bpnn::Dataset data = bpnn::dataset({content, "train"}, {.targets = {"rising", "noise"}});
  const bpnn::Model model = bpnn::fit(data, only_adam).model;
  CHECK(std::abs(model.predict(model.encode({{"day", date_after(320)}}))(0) - 32) < 1.5);
}

TEST_CASE("the error and the intervals for later rows allow for what the last rows show") {
  const TableSimulation noisier("day,a", 500, 300, [](int day, bpnn::Random& random) {
    const double a = random.normal();
    return text(date_after(day), ',', a, ',', a + (day < 400 ? 0.1 : 1) * random.normal());
  });
  const bpnn::Fit fit = bpnn::fit(noisier.train, {.layers = {{}}});
  CHECK(fit.summary.error > 0.75 * noisier.errors_of(fit.model).rmse);
  CHECK(noisier.errors_of(fit.model).coverage > 0.85);
  CHECK_FALSE(bpnn::fit(noisier.train, {.time_budget = 1e-9}).summary.block_error.has_value());
}

TEST_CASE("an identifier is the group again if its series is none") {
  const TableSimulation visits("day,patient_id,a", 400, 1, [](int i, bpnn::Random& random) {
    return text(date_after(i), ',', store_sales(i, random));
  });
  CHECK(bpnn::fit(visits.train, {.layers = {{}}}).summary.error < 1);
  CHECK(bpnn::fit(visits.train, {.layers = {{}}, .series = false}).summary.error > 2);
}

TEST_CASE("many categories are learned, and an unseen one is answered and marked") {
  const TableSimulation prices("brand,a", 900, 300, brand_prices);
  const auto [model, summary] = bpnn::fit(prices.train, only_adam);
  CHECK(prices.errors_of(model).rmse < 0.4);
  CHECK(summary.error > 0.3);  // which is the noise
  const auto unseen = model.encode({{"brand", "new"}, {"a", 0}});
  CHECK(std::abs(model.predict(unseen)(0)) < 1);
  CHECK(model.outside_range(unseen)[0]);
  CHECK(contains(bpnn::predict(model, {"brand,a\nb1,-999\n", "new"}).messages[0], "mark of a gap"));
  CHECK(bpnn::partial_dependence(model, prices.train, 0).categories.size() == 25);
  CHECK(prices.errors_of(bpnn::refit(model, prices.test).model).rmse < 0.4);
  CHECK(bpnn::fit(prices.train, {.method = bpnn::Method::lbfgs, .max_parameters = 200})
            .model.parameter_count() <= 200);
}

TEST_CASE("categories that mean nothing do not flatter the error") {
  const TableSimulation noise("code", 600, 1, [](int /*i*/, bpnn::Random& random) {
    return text('c', random.below(200), ',', random.normal());
  });
  CHECK(bpnn::fit(noise.train, only_adam).summary.held_out.targets.at(0).r_squared < 0.02);
}

TEST_CASE("the effects of several columns add up, and each category may have a slope of its own") {
  const TableSimulation sums("p,q", 2000, 300, [](int /*i*/, bpnn::Random& random) {
    const std::size_t p = random.below(120);
    const std::size_t q = random.below(120);
    return text('p', p, ",q", q, ',', effect_of(p) + effect_of(q, 1) + 0.1 * random.normal());
  });
  CHECK(sums.errors_of(bpnn::fit(sums.train, {.layers = {{}}}).model).rmse < 0.13);
  const TableSimulation slopes("machine,a", 1500, 300, [](int i, bpnn::Random& random) {
    const double a = random.normal();
    return text('m', i % 30, ',', a, ',', effect_of(i % 30) * a + 0.1 * random.normal());
  });
  CHECK(slopes.errors_of(bpnn::fit(slopes.train, only_adam).model).rmse < 0.2);
}

TEST_CASE("a guessed group has offsets, and an error and intervals for new and for known groups") {
  const TableSimulation stores("store_id,a", 400, 400, store_sales);
  const auto [model, summary] = bpnn::fit(stores.train, only_adam);
  CHECK(stores.errors_of(model).rmse < 0.4);
  CHECK(stores.errors_of(model).coverage == doctest::Approx(0.95).epsilon(0.04).scale(0));
  CHECK(summary.known_group_error < 0.45);
  CHECK(summary.error > 2);
  const auto anywhere = bpnn::predict(model, {"a\n0.5\n", "new"});
  CHECK(anywhere.messages[0].empty());
  CHECK(anywhere.bounds.upper(0, 0) - anywhere.bounds.lower(0, 0) > 8);
  CHECK(bpnn::importance(model, stores.test).columns.at(0).name == "store_id");
  const bpnn::TargetErrors again = stores.errors_of(bpnn::refit(model, stores.train).model);
  CHECK(again.rmse < 0.4);
  CHECK(again.coverage > 0.9);
  CHECK(bpnn::fit(stores.train, {.method = bpnn::Method::lbfgs, .max_parameters = 100})
            .model.parameter_count() <= 100);
}

TEST_CASE("the error for known groups is not flattered where each has few rows") {
  const TableSimulation pairs("patient_id,a", 900, 900, [](int i, bpnn::Random& random) {
    const double a = random.normal();
    return text(i % 450, ',', a, ',', a + 2 * effect_of(i % 450) + random.normal());
  });
  const auto [model, summary] = bpnn::fit(pairs.train, {.layers = {{}}});
  CHECK(summary.known_group_error > pairs.errors_of(model).rmse);
}

TEST_CASE("a classifier has offsets for its groups too") {
  const TableSimulation clinics("clinic_id,a", 900, 900, [](int i, bpnn::Random& random) {
    const double a = random.normal();
    return text(i % 30, ',', a, 2 * effect_of(i % 30) + a + random.normal() > 0 ? ",yes" : ",no");
  });
  const auto [model, summary] = bpnn::fit(clinics.train, {.layers = {{}}});
  CHECK(bpnn::evaluate(model, clinics.test).classes.value().accuracy > 0.82);
  CHECK(summary.known_group_error < summary.error - 0.1);
  const auto [adapted, adapted_summary] = bpnn::refit(model, clinics.test);
  CHECK(adapted_summary.error ==
        doctest::Approx(1 - bpnn::evaluate(adapted, clinics.test).classes.value().accuracy)
            .epsilon(0.15)
            .scale(0));
}

TEST_CASE("dates, names and words reach a saved model and its C header alike" * needs_shell) {
  const TableSimulation mixed("when,brand,title,years", 600, 1, [](int i, bpnn::Random& random) {
    const std::size_t word = random.below(9);
    return text(date_after(i), ' ', i % 24, ":30,b", i % 40, ",w", word, " item", i, ',',
                i % 5 == 0 ? "<1" : text(i % 5), ',',
                effect_of(word) + effect_of(i % 40) + i % 7 + i % 5 + 0.1 * random.normal());
  });
  const Folder folder;
  const bpnn::Model fitted = bpnn::fit(mixed.train, {.layers = {{}}}).model;
  bpnn::save(fitted, folder / "model.json");
  const bpnn::Model model = bpnn::load_model(folder / "model.json");
  CHECK(model.schema().inputs == fitted.schema().inputs);
  const auto x = model.encode(
      {{"when", "1 Feb 2021 18:45"}, {"brand", "b7"}, {"title", "New W3!"}, {"years", "<1"}});
  REQUIRE(x.size() == 15);
  bpnn::export_c(model, folder / "m.h", {.name = "m"});
  folder.write("main.c", R"(#include <stdio.h>
#include "m.h"
int main(void) {
  m_real x[m_INPUTS], y[1];
  if (!m_set_time(x, 0, m_time(2021, 2, 1, 18, 45, 0)) || !m_self_test()) return 1;
  x[10] = m_position(10, "b7");
  x[11] = m_position(11, "New W3!");
  x[12] = m_position(12, "w3");
  x[13] = x[14] = 1;
  m_predict(x, y);
  printf("y=%.12f outside=%d\n", y[0], m_outside_range(x));
  return 0;
})");
  const Outcome run = folder.succeed(
      BPNN_C_COMPILER
      " -std=c99 -Wall -Wextra -pedantic -Wconversion -Werror main.c -lm -o program && ./program");
  CHECK(run.number("y=") == doctest::Approx(in_double(model).predict(x)(0)).epsilon(1e-9));
  CHECK(run.number("outside=") == 0);
}
