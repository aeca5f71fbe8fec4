#include "../support/shell.hpp"

TEST_CASE("solvers fits what the classic experiments could not") {
  const Outcome run = Folder().succeed("solvers --starts 2");
  CHECK(run.number("heart: test RMSE ") < 0.005);
  CHECK(run.number("surface: test RMSE ") < 0.005);
  CHECK(run.number("|sine|: test RMSE ") < run.numbers("classic ").at(1));
}

TEST_CASE("calibration finds the temperature, with an interval that holds, and adapts it") {
  const Outcome run = Folder().succeed("calibration");
  CHECK(std::abs(run.number("counts mean ") - 26.05) < 0.3);
  CHECK(std::abs(run.number("covers ") - 95) < 4);
  CHECK(contains(run.out, "are outside"));
  const auto widths = run.numbers("interval width ");
  CHECK(widths.at(1) > 2 * widths.at(0));  // the true noise is three times as large at the hot end
  CHECK(run.numbers("slope ").at(0) < 0);
  CHECK(run.numbers("slope ").at(1) < run.numbers("slope ").at(0));
  CHECK(run.number("after refit ") < run.number("before refit ") / 2);
}

TEST_CASE("classifier separates the spirals") {
  CHECK(Folder().succeed("classifier").number("test error ") < 2);
}

TEST_CASE("control tracks better when it adapts") {
  const Outcome run = Folder().succeed("control");
  CHECK(run.number("adaptive ") < run.number("fixed ") / 10);
}

TEST_CASE("autoencoder tells faulty readings from healthy ones") {
  const Outcome run = Folder().succeed("autoencoder");
  CHECK(run.number("healthy ") < 3);
  CHECK(run.number("faulty ") > 95);
}

TEST_CASE("dropout lowers the loss on new rows") {
  const auto losses = Folder().succeed("dropout").numbers("new rows ");
  CHECK(losses.at(1) < 0.8 * losses.at(0));
}
