#include <iterator>

#include "../support/shell.hpp"

namespace {

bool within(const std::vector<double>& values, std::size_t count, double low, double high) {
  return values.size() == count &&
         std::ranges::all_of(values, [=](double value) { return low <= value && value <= high; });
}

}  // namespace

TEST_CASE("xor prints the truth table, and most starts solve it") {
  const Folder folder;
  const Outcome run = folder.succeed("xor --starts 40");
  CHECK(gap(run.numbers(" = "), std::vector{0, 1, 1, 0}) < 0.1);
  CHECK(within(run.numbers("starts, "), 1, 75, 100));
  CHECK(contains(folder.succeed("xor --epochs 5").out, "NOT solved"));
}

TEST_CASE("the first example includes no file beside it, so it can be copied") {
  CHECK_FALSE(contains(contents(BPNN_SOURCE "/examples/01_xor.cpp"), "#include \""));
}

TEST_CASE("xor_momentum reaches its goal") {
  const Outcome run = Folder().succeed("xor_momentum");
  CHECK(gap(run.numbers(" = "), std::vector{0, 1, 1, 0}) < 0.05);
  CHECK(run.number("running E ") < 0.001);
}

TEST_CASE("heart shows that the running fit is an illusion") {
  const Outcome run = Folder().succeed("heart --epochs 101");
  CHECK(within(run.numbers("finished RMSE "), 2, 0.9, 1.2));
  CHECK(run.numbers("running RMSE ").at(1) < 0.15);
  CHECK(run.numbers("epoch 100: ").size() == 2);
  CHECK(contains(run.out, "hidden thresholds"));
}

TEST_CASE("sine fits better as the goal tightens") {
  const auto errors = Folder().succeed("sine").numbers("test RMSE ");
  CHECK(within(errors, 4, 0, 0.3));
  CHECK(errors.back() < 0.05);
}

TEST_CASE("abs_sine misses from most starts") {
  const Outcome run = Folder().succeed("abs_sine --hidden 4 --goal 0.05 --starts 40");
  CHECK(within(run.numbers("starts, "), 1, 1, 40));
  CHECK(run.numbers("test RMSE ").at(1) < 0.2);
}

TEST_CASE("surface says that it misses its goal") {
  const Outcome run = Folder().succeed("surface");
  CHECK(within(run.numbers("test RMSE "), 2, 0.15, 0.19));
  CHECK(run.numbers("MISSED the goal E < ").size() == 2);
}

TEST_CASE("plots are drawn, and without gnuplot the CSV is still written") {
  const Folder folder;
  if (folder.run("command -v gnuplot").status == 0) {
    folder.succeed("xor_momentum --output \"it's here\"");
    CHECK(contents(folder / "it's here/xor_momentum_error.png").starts_with("\x89PNG"));
  }
  const Outcome run = folder.succeed("p=$(command -v xor_momentum); PATH=/nowhere \"$p\"");
  CHECK(contains(run.out, "gnuplot is not installed"));
  CHECK(std::ranges::count(contents(folder / "results/xor_momentum_error.csv"), '\n') ==
        run.number("0.001 in ") + 1);
}

TEST_CASE("options have help, and bad ones fail with a message") {
  const Folder folder;
  CHECK(contains(folder.succeed("sine --help").out, "--seed"));
  for (const char* const mistake :
       {"sine --rate 0", "sine --epochs -1", "xor --colour", "xor --epochs -1", "xor --rate 1x"}) {
    const Outcome run = folder.run(mistake);
    CHECK(run.status > 0);
    CHECK_FALSE(run.errors.empty());
  }
}

#ifdef BPNN_MPIEXEC
TEST_CASE("two ranks with unequal shares match one process") {
  const auto weights = [](int ranks, double rows) {
    const Outcome run = Folder().succeed(BPNN_MPIEXEC " -n " + std::to_string(ranks) + " cluster");
    CHECK(run.number("holds ") == rows);
    CHECK(run.number("RMSE ") < 0.05);
    std::istringstream text(run.out.substr(run.out.find("weights") + 7));
    return std::vector<double>(std::istream_iterator<double>(text), {});
  };
  const auto alone = weights(1, 961);
  CHECK(alone.size() == 49);
  CHECK(gap(weights(2, 240), alone) < 1e-9);
}
#endif
