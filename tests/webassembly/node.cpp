// The `emscripten` preset runs this in Node, where there is one thread and std::size_t has 32 bits.

#include <bpnn/io/model_file.hpp>
#include <bpnn/io/table.hpp>

#include "../support/networks.hpp"

TEST_CASE("fit learns a noisy function with its defaults, and predict gives it back") {
  constexpr double noise = 0.05;
  const Problem train(200, 2, 1, noise);
  const Problem test(200, 2, 1, 0, 2);
  const bpnn::Model model = bpnn::fit(train.x, train.y).model;
  CHECK(rmse(model.predict(test.x), test.y) < noise);
  CHECK_REFUSES("bpnn: ", model.predict({1, 2, 3}));
}

TEST_CASE("a table with categories gives a classifier, which survives a file") {
  std::string csv = "size,colour,verdict\n";
  for (int row = 0; row < 60; ++row) {
    const bool red = row % 3 == 0;
    csv += bpnn::detail::text(row % 7, red ? ",red,stop\n" : ",green,go\n");
  }
  bpnn::replace_file("lights.csv", csv);
  const bpnn::Dataset data =
      bpnn::dataset(bpnn::read_table("lights.csv"), {.targets = {"verdict"}});
  bpnn::save(bpnn::fit(data, {.threads = 2}).model, "lights.json");
  const bpnn::Model model = bpnn::load_model("lights.json");
  CHECK(model.classify(model.encode({{"size", 3.0}, {"colour", "red"}})).at(0) == "stop");
  CHECK(model.classify(model.encode({{"size", 3.0}, {"colour", "green"}})).at(0) == "go");
}
