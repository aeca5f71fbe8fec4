// Files that released versions wrote. They, and the figures here, must never change.

#include <bpnn/io/checkpoint.hpp>
#include <bpnn/io/model_file.hpp>

#include "../support/models.hpp"

namespace {

std::string format_file(const char* name) {
  return std::string(BPNN_SOURCE "/tests/formats/") + name;
}

std::vector<double> expected(const char* key) {
  return nlohmann::json::parse(std::ifstream(format_file("v1-expected.json"))).at(key);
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

TEST_CASE("a version 1 checkpoint opens whole, and trains on as it did") {
  AdamNet net({3, 4, 1});
  bpnn::load_checkpoint(net, format_file("v1-checkpoint.json"));
  CHECK(gap(net.predict(sample_rows()), expected("checkpoint")) < 1e-12);
  bpnn::train(net, sample_rows(), {1, 0, -1, 2},
              {.max_epochs = 5, .batch_size = 2, .schedule = bpnn::cosine_decay(10)});
  CHECK(gap(net.predict(sample_rows()), expected("resumed")) < 1e-10);
}
