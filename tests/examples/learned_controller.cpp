#include "../support/shell.hpp"

TEST_CASE("learned_controller tracks well, and again after tuning for a worn plant") {
  const Outcome run = Folder().succeed("learned_controller");
  CHECK(run.number("new plant ") < 0.03);
  CHECK(run.number("worn plant ") > 0.1);
  CHECK(run.number("after tuning ") < 0.03);
}

TEST_CASE("dynamics follows a new log, and steers the level to its goals") {
  const Folder folder;
  const Outcome run = folder.succeed("dynamics");
  CHECK(run.number("from the true level: ") < 0.02);
  CHECK(run.number("by at most ") < 0.02);
  CHECK(std::filesystem::exists(folder / "results/dynamics.csv"));
}
