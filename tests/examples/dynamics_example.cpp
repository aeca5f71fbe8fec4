#include "../support/shell.hpp"

TEST_CASE("dynamics follows a new log, and steers the level to its goals") {
  const Folder folder;
  const Outcome run = folder.succeed("dynamics");
  CHECK(run.number("from the true level: ") < 0.02);
  CHECK(run.number("by at most ") < 0.02);
  CHECK(std::filesystem::exists(folder / "results/dynamics.csv"));
}
