#include <cfenv>
#include <set>
#include <thread>

#include "../support/networks.hpp"

namespace {

/// Records the gradient of the first weight, and changes nothing.
struct Recorder {
  std::vector<double>* seen = nullptr;
  void update(const bpnn::Step<double>& step) const { seen->push_back(step.gradient[0]); }
};

template <class Net>
void check_against_primitives(const bpnn::Topology& sizes, std::size_t batch) {
  const Problem data(23, sizes.inputs(), sizes.outputs());
  Net net(sizes);
  Net by_hand = net;
  const auto report =
      bpnn::train(net, data.x, data.y, {.max_epochs = 3, .batch_size = batch, .shuffle = false});
  std::vector<double> history(3);
  for (double& loss : history) {
    for (std::size_t first = 0, rows = 0; first < 23; first += rows) {
      rows = std::min(batch, 23 - first);
      by_hand.forward(rows_of(data.x, first, rows));
      loss += by_hand.backward(rows_of(data.y, first, rows)) * static_cast<double>(rows) / 23;
      by_hand.step();
    }
  }
  CAPTURE(batch);
  CHECK(gap(net.parameters(), by_hand.parameters()) < 1e-12);
  CHECK(gap(report.history, history) < 1e-12);
  CHECK(net.age().steps == by_hand.age().steps);
  by_hand.forward(data.x);
  CHECK(report.loss == doctest::Approx(by_hand.backward(data.y)).epsilon(1e-12));
}

}  // namespace

TEST_CASE("train equals the primitives, for every shape and batch size") {
  for (const bpnn::Topology& sizes : std::vector<bpnn::Topology>{
           {1, 2, 1}, {2, 1, 1}, {2, 7, 1}, {3, 1}, {3, 19, 1}, {2, 9, 1, 5, 3}}) {
    for (const std::size_t batch : std::array<std::size_t, 4>{1, 3, 10, bpnn::full_batch}) {
      check_against_primitives<SgdNet>(sizes, batch);
      check_against_primitives<MomentumNet>(sizes, batch);
      check_against_primitives<AdamNet>(sizes, batch);
    }
  }
}

TEST_CASE("by default each epoch visits every row once, in a new order that the seed decides") {
  const auto visits = [](std::uint64_t seed) {
    std::vector<double> seen;
    bpnn::Network<bpnn::Tanh, Recorder> net({1, 1}, {&seen}, {seed, bpnn::Uniform{0, 0}});
    bpnn::train(net, {1, 2, 3, 4, 5, 6, 7, 8}, std::vector(8, -1.0), {.max_epochs = 2});
    return seen;
  };
  const auto seen = visits(1);
  REQUIRE(seen.size() == 16);
  CHECK(std::set(seen.begin(), seen.begin() + 8) == std::set<double>{1, 2, 3, 4, 5, 6, 7, 8});
  CHECK(std::is_permutation(seen.begin(), seen.begin() + 8, seen.begin() + 8));
  CHECK_FALSE(std::equal(seen.begin(), seen.begin() + 8, seen.begin() + 8));
  CHECK(visits(1) == seen);
  CHECK(visits(2) != seen);

  // Equal sample weights take the general path, which must shuffle as the fused one does.
  const Problem data(20);
  SgdNet fused({2, 3, 1});
  SgdNet general = fused;
  bpnn::train(fused, data.x, data.y, {.max_epochs = 3});
  bpnn::train(general, data.x, data.y, {.max_epochs = 3, .sample_weights = std::vector(20, 2.0)});
  CHECK(gap(fused.parameters(), general.parameters()) < 1e-13);
}

TEST_CASE("by default the returned weights must meet the goal") {
  // The weights chase sorted samples, so the running loss is far below the true one.
  const Matrix x = xt::linspace(-1.0, 1.0, 3000);
  const Matrix y = xt::sin(20 * x);
  SgdNet net({1, 2, 1}, {0.2});
  bpnn::TrainOptions options{.max_epochs = 3, .shuffle = false, .goal = 0.01};
  CHECK(bpnn::train(net, x, y, options).stop == bpnn::Stop::epoch_limit);
  options.goal_rule = bpnn::GoalRule::running;
  const auto classic = bpnn::train(net, x, y, options);
  CHECK(classic.stop == bpnn::Stop::goal);
  CHECK(classic.loss > 0.1);

  const Problem data(30);
  SgdNet easy({2, 6, 1}, {0.1});
  const auto report = bpnn::train(easy, data.x, data.y, {.goal = 0.002});
  CHECK(report.loss < 0.002);
  CHECK(report.history.size() == report.epochs);
  CHECK(report.summary().starts_with("reached the goal after "));
}

TEST_CASE("the callback sees each epoch, and can stop the training") {
  const Problem data(10);
  SgdNet net({2, 3, 1});
  std::vector<double> losses;
  const auto report = bpnn::train(net, data.x, data.y,
                                  {.max_epochs = std::numeric_limits<std::size_t>::max(),
                                   .on_epoch = [&](const bpnn::Epoch& epoch) {
                                     losses.push_back(epoch.loss);
                                     return epoch.number < 4;
                                   }});
  CHECK(report.stop == bpnn::Stop::callback);
  CHECK(report.epochs == 4);
  CHECK(losses == report.history);
}

TEST_CASE("progress is a bar on a terminal, and a few plain lines elsewhere") {
  const Problem data(10);
  SgdNet net({2, 3, 1});
  std::ostringstream log;
  bpnn::train(net, data.x, data.y, {.max_epochs = 200, .on_epoch = bpnn::Progress(log)});
  CHECK(log.str().starts_with("epoch 1  loss "));
  CHECK(contains(log.str(), "\nepoch 200  loss "));
  CHECK(std::ranges::count(log.str(), '\n') < 10);
  CHECK_FALSE(contains(log.str(), "\r"));

  std::ostringstream screen;
  bpnn::Progress bar(screen, true);
  bar({.number = 1, .fraction = 0.25});
  std::this_thread::sleep_for(std::chrono::milliseconds(120));
  bar({.number = 2, .fraction = 0.5});
  CHECK(contains(screen.str(), "\r[##########..........] epoch 2"));
  CHECK(contains(screen.str(), " s left"));
  CHECK(contains(screen.str(), " s spent"));
  bar({.number = 4, .fraction = 1, .last = true});
  CHECK(screen.str().ends_with("\n"));
}

TEST_CASE("a run that diverges says so, and keeps finite weights") {
  const Problem data(10);
  for (const double rate : {3.0, 1e3, 1e200}) {
    for (const std::size_t batch : {1, 10}) {
      SgdNet net({2, 3, 1}, {rate});
      const auto report = bpnn::train(net, data.x, data.y, {.batch_size = batch});
      CHECK(report.stop == bpnn::Stop::diverged);
      CHECK(std::isfinite(report.loss));
      CHECK(gap(net.parameters(), net.parameters()) == 0);
      CHECK(contains(report.summary(), "learning rate"));
    }
  }
  SgdNet net({2, 3, 1}, {1e200});
  CHECK(bpnn::train(net, data.x, data.y, {.max_epochs = 1, .batch_size = 10}).stop ==
        bpnn::Stop::diverged);
}

TEST_CASE("bad data and options are refused before any weight changes") {
  Problem data(6);
  SgdNet net({2, 3, 1});
  const auto before = values_of(net.parameters());
  const auto train = [&](const bpnn::TrainOptions& options) {
    bpnn::train(net, data.x, data.y, options);
  };
  CHECK_REFUSES("Y: expected shape (6, 1)", bpnn::train(net, data.x, {1, 2}));
  CHECK_REFUSES("X: expected", bpnn::train(net, Matrix::from_shape({0, 2}), data.y));
  CHECK_REFUSES("batch_size", train({.batch_size = 0}));
  CHECK_REFUSES("goal", train({.goal = not_a_number}));
  CHECK_REFUSES("schedule", train({.schedule = [](std::uint64_t) { return -1.0; }}));
  CHECK_REFUSES("weight_decay", train({.weight_decay = -1}));
  CHECK_REFUSES("sample_weights: expected 6", train({.sample_weights = {1}}));
  CHECK_REFUSES("got -1 at row 2", train({.sample_weights = {1, 1, -1, 1, 1, 1}}));
  CHECK_REFUSES("only zeros", train({.sample_weights = std::vector(6, 0.0)}));
  CHECK_REFUSES("validation.targets", train({.validation = {.inputs = data.x}}));
  CHECK_REFUSES("patience", train({.validation = {data.x, data.y, 0}}));
  data.y(5, 0) = infinity;
  CHECK_REFUSES("Y: expected finite numbers, got inf at row 5, column 0", train({}));
  data.x(4, 1) = not_a_number;
  CHECK_REFUSES("X: expected finite numbers, got nan at row 4, column 1", train({}));
  net.optimizer().learning_rate = 0;
  CHECK_REFUSES("learning_rate", bpnn::train(net, {1, 2}, {1}));
  CHECK(gap(net.parameters(), before) == 0);
}

TEST_CASE("the state of dead units decays to zero, never to subnormal numbers") {
  const Problem data(8, 1);
  const auto check = [&](auto net) {
    std::ranges::fill(net.optimizer_state(), 1e-280);
    bpnn::train(net, Matrix(data.x * 0), data.y, {.max_epochs = 900, .batch_size = 8});
    CHECK(net.optimizer_state()[0] == 0);
  };
  const int rounding = std::fegetround();
  check(MomentumNet({1, 2, 1}));
  check(AdamNet({1, 2, 1}));
  const volatile double tiny = std::numeric_limits<double>::min();
  CHECK(tiny / 2 > 0);  // the caller still has subnormal numbers
  CHECK(std::fegetround() == rounding);
}
