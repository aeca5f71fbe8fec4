// Files that released versions wrote. They, and the figures here, must never change.

#include <bpnn/io/checkpoint.hpp>
#include <bpnn/io/model_file.hpp>
#include <bpnn/io/table.hpp>
#include <nlohmann/json.hpp>

#include "../support/random_models.hpp"

namespace {

std::string format_file(const std::string& name) {
  return std::string(BPNN_SOURCE "/tests/formats/") + name;
}

std::vector<double> expected(const char* key) {
  return nlohmann::json::parse(std::ifstream(format_file("v1-expected.json"))).at(key);
}

nlohmann::json expected_of(int version, const std::string& kind) {
  const std::string name = 'v' + std::to_string(version) + "-expected.json";
  return nlohmann::json::parse(std::ifstream(format_file(name))).at(kind);
}

/// JSON has no NaN, so the file holds null.
std::vector<double> numbers_in(const nlohmann::json& list) {
  std::vector<double> values;
  for (const nlohmann::json& value : list) {
    values.push_back(value.is_null()      ? not_a_number
                     : value.is_boolean() ? static_cast<double>(value.get<bool>())
                                          : value.get<double>());
  }
  return values;
}

/// Networks in float round differently with each instruction set.
constexpr double float_tolerance = 1e-5;

/// Loads the model, and checks it on the rows whose results were written with it.
bpnn::Model checked_model(int version, const std::string& kind, double tolerance) {
  const bpnn::Model model =
      bpnn::load_model(format_file('v' + std::to_string(version) + '-' + kind + ".json"));
  const nlohmann::json written = expected_of(version, kind);
  const std::vector<double> values = numbers_in(written.at("rows"));
  Matrix rows = Matrix::from_shape({values.size() / model.inputs(), model.inputs()});
  std::ranges::copy(values, rows.data());
  CHECK(relative_gap(model.predict(rows), numbers_in(written.at("predict"))) < tolerance);
  CHECK(gap(model.outside_range(rows), numbers_in(written.at("outside_range"))) == 0);
  if (kind == "regression") {
    const auto [lower, upper] = model.interval(rows, 0.9);
    CHECK(relative_gap(lower, numbers_in(written.at("lower"))) < tolerance);
    CHECK(relative_gap(upper, numbers_in(written.at("upper"))) < tolerance);
  }
  return model;
}

}  // namespace

TEST_CASE("a version 1 regression model opens whole") {
  const bpnn::Model model = bpnn::load_model(format_file("v1-regression.json"));
  CHECK(gap(model.predict(sample_rows()), expected("regression")) < 1e-10);
  CHECK(gap(model.interval(sample_rows(), 0.5).upper, expected("upper")) < 1e-10);
  CHECK(model.outside_range(sample_rows()) == std::vector{false, true, false, true});
  CHECK(model.names().targets == std::vector<std::string>{"strain", "heat"});
  CHECK(model.names().inputs.at(1).categories == std::vector<std::string>{"no", "yes"});
}

TEST_CASE("a version 1 classifier opens whole") {
  const bpnn::Model model = bpnn::load_model(format_file("v1-classifier.json"));
  CHECK(gap(model.predict(sample_rows()), expected("classifier")) < 1e-12);
  CHECK(model.classes() == std::vector<std::string>{"sound", awkward_text});
}

TEST_CASE("version 1 keeps its rules for constant inputs, NaN and a missing range") {
  auto file = nlohmann::json::parse(std::ifstream(format_file("v1-regression.json")));
  const auto load = [&file] {
    std::istringstream in(file.dump());
    return bpnn::load_model(in);
  };
  const bpnn::Model whole = load();
  CHECK(whole.predict({10, 7, 0}) == whole.predict({10, 1, 0}));  // its second input is constant
  CHECK(std::isnan(whole.predict({10.0, not_a_number, 0.0})(0)));
  CHECK(whole.outside_range({{10.0, not_a_number, 0.0}, {10, 0, 0}, {10, 2, 0}}) ==
        std::vector{true, false, true});

  file["inputs"].erase("low");
  file["inputs"].erase("high");
  CHECK_FALSE(load().has_range());
  CHECK(load().interval(sample_rows()).upper == whole.interval(sample_rows()).upper);

  file["inputs"]["scale"] = {0, 0, 0};
  CHECK(gap(load().predict({400, 1, 0}), whole.predict({10.0, 0.3, 0.5})) < 1e-12);
  file["networks"][0]["layers"][1] = 900'000;
  CHECK_REFUSES("weights[0]: expected an array of 900000", load());
}

TEST_CASE("version 2 models open whole") {
  const bpnn::Names names = checked_model(2, "regression", 1e-12).names();
  CHECK(names.inputs.at(0).categories == std::vector<std::string>{"kind0", "kind1"});
  CHECK(names.inputs.at(0).pooled == std::vector<std::string>{"rare"});
  CHECK(names.targets == std::vector<std::string>{"y0", "y1"});
  CHECK(checked_model(2, "classifier", 1e-12).classes().at(1) == "y1");
}

TEST_CASE("version 3 models open whole, with embeddings, offsets, bounds and networks in float") {
  CHECK(checked_model(3, "regression", float_tolerance).parts().members.at(0).single_precision);
  CHECK(checked_model(3, "classifier", float_tolerance).classes().at(1) == "y1");
}

TEST_CASE("a version 3 model reads dates, units, words, codes and groups as it did") {
  const bpnn::Model model = bpnn::load_model(format_file("v3-table.json"));
  const nlohmann::json written = expected_of(3, "table");
  const bpnn::Predictions all =
      bpnn::predict(model, {written.at("csv").get<std::string>(), "new.csv"});
  CHECK(relative_gap(all.values, numbers_in(written.at("predict"))) < float_tolerance);
  CHECK(relative_gap(all.bounds.lower, numbers_in(written.at("lower"))) < float_tolerance);
  CHECK(nlohmann::json(all.outside_range) == written.at("outside_range"));
  CHECK(relative_gap(model.predict(model.parts().typical),
                     std::vector{written.at("typical").get<double>()}) < float_tolerance);
}

TEST_CASE("a version 1 dynamic model opens whole") {
  const nlohmann::json written = expected_of(3, "dynamics");
  bpnn::DynamicState state = bpnn::load_dynamics(format_file("v1-dynamics.json"))
                                 .start({0.3, -0.2, 0.1, 0.5}, {0.5, 0.1, 0.4, 0.2});
  state.step({0.7});
  state.correct({0.6});
  const std::vector<double> plan{1, 0.5, -1, 0};
  CHECK(gap(state.simulate(plan), numbers_in(written.at("simulate"))) < 1e-12);
  CHECK(gap(state.interval(plan, 0.5).upper, numbers_in(written.at("upper"))) < 1e-12);
}

TEST_CASE("a version 1 checkpoint opens whole, and trains on as it did") {
  AdamNet net({3, 4, 1});
  bpnn::load_checkpoint(net, format_file("v1-checkpoint.json"));
  CHECK(gap(net.predict(sample_rows()), expected("checkpoint")) < 1e-12);
  bpnn::train(net, sample_rows(), {1, 0, -1, 2},
              {.max_epochs = 5, .batch_size = 2, .schedule = bpnn::cosine_decay(10)});
  CHECK(gap(net.predict(sample_rows()), expected("resumed")) < 1e-10);
}

TEST_CASE("a version 2 checkpoint opens whole, and resumes with its frozen layer and patience") {
  const auto file =
      nlohmann::json::parse(std::ifstream(format_file("v2-checkpoint-expected.json")));
  const auto written = [&file](const char* key) { return file.at(key).get<std::vector<double>>(); };
  AdamNet net({3, 4, 3, 1});
  bpnn::load_checkpoint(net, format_file("v2-checkpoint.json"));
  CHECK(gap(net.predict(sample_rows()), written("predict")) < 1e-12);
  CHECK(std::array{net.frozen(0), net.frozen(1), net.frozen(2)} == std::array{false, true, false});
  const bpnn::Report report = bpnn::train(net, sample_rows(), {1, 0, -1, 2},
                                          {.max_epochs = 30,
                                           .batch_size = 2,
                                           .schedule = bpnn::cosine_decay(40),
                                           .validation = {sample_rows(), {1, 0, 1, 0}, 9}});
  CHECK(gap(report.history, written("resumed_history")) < 1e-10);
  CHECK(gap(net.predict(sample_rows()), written("resumed")) < 1e-10);
}

TEST_CASE("a version 3 checkpoint opens whole, and resumes with its dropout and Muon's state") {
  const nlohmann::json written = expected_of(3, "checkpoint");
  MixedNet<bpnn::Muon> net({3, 4, 2, 3, 1});
  bpnn::load_checkpoint(net, format_file("v3-checkpoint.json"));
  const Matrix x = sample_rows() / 100.0;
  CHECK(gap(net.forward(x), numbers_in(written.at("forward"))) < 1e-12);
  bpnn::train(net, x, {1, 0, -1, 2}, {.max_epochs = 5, .batch_size = 2});
  CHECK(gap(net.predict(x), numbers_in(written.at("resumed"))) < 1e-10);
}
