#include "../support/shell.hpp"

TEST_CASE("learned_controller tracks well, and again after tuning for a worn plant") {
  const Outcome run = Folder().succeed("learned_controller");
  CHECK(run.number("new plant ") < 0.03);
  CHECK(run.number("worn plant ") > 0.1);
  CHECK(run.number("after tuning ") < 0.03);
}
