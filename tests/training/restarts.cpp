#include "../support/networks.hpp"

namespace {

template <class Net>
std::vector<bpnn::Report> check_like_lone_runs(const Net& fresh, const bpnn::TrainOptions& options,
                                               std::size_t count) {
  const Problem data(70, fresh.topology().inputs(), fresh.topology().outputs());
  Net best = fresh;
  auto reports = bpnn::train_restarts(best, data.x, data.y, options, {count, 1});
  REQUIRE(reports.size() == count);
  for (std::size_t k = 0; k < count; ++k) {
    Net lone = fresh;
    lone.reset(fresh.seed() + k);
    const auto report = bpnn::train(lone, data.x, data.y, options);
    CAPTURE(k);
    CHECK(reports[k].seed == lone.seed());
    CHECK(reports[k].stop == report.stop);
    CHECK(gap(reports[k].history, report.history) < 1e-9);
    if (lone.seed() == best.seed()) {
      CHECK(gap(best.parameters(), lone.parameters()) < 1e-9);
      CHECK(gap(best.optimizer_state(), lone.optimizer_state()) < 1e-9);
      CHECK(best.age().steps == lone.age().steps);
    }
  }
  CHECK(best.seed() == std::ranges::min(reports, {}, &bpnn::Report::loss).seed);

  Net threaded = fresh;
  const auto again = bpnn::train_restarts(threaded, data.x, data.y, options, {count, 3});
  CHECK(std::ranges::equal(again, reports, {}, &bpnn::Report::history, &bpnn::Report::history));
  CHECK(gap(threaded.parameters(), best.parameters()) == 0);
  return reports;
}

}  // namespace

TEST_CASE("each start equals a lone run with its seed, whatever the threads") {
  check_like_lone_runs(MomentumNet({1, 5, 1}, {}, {.seed = 40}), {.max_epochs = 4}, 37);
  check_like_lone_runs(MomentumNet({2, 16, 1}), {.max_epochs = 4, .shuffle = false}, 5);
  check_like_lone_runs(AdamNet({3, 4, 1, 2}),
                       {.max_epochs = 4, .batch_size = 1, .schedule = bpnn::cosine_decay(4)}, 11);
  check_like_lone_runs(AdamNet({2, 4, 1}), {.max_epochs = 4}, 4);
  check_like_lone_runs(MarquardtNet({2, 4, 1}), {.max_epochs = 4}, 4);
}

TEST_CASE("starts that stop early do not disturb their neighbours") {
  const auto reports = check_like_lone_runs(MomentumNet({2, 4, 1}), {.goal = 0.005}, 19);
  CHECK(std::ranges::min(reports, {}, &bpnn::Report::epochs).epochs <
        std::ranges::max(reports, {}, &bpnn::Report::epochs).epochs);
}

TEST_CASE("starts that diverge do not disturb their neighbours") {
  const Problem data(20);
  bpnn::Network<bpnn::Linear, bpnn::Sgd> net({2, 4, 1}, {0.1},
                                             {.initializer = bpnn::Uniform{-3, 3}});
  auto lone = net;
  const auto reports = bpnn::train_restarts(net, data.x, data.y, {.max_epochs = 20}, {.count = 40});
  const auto diverged = std::ranges::count(reports, bpnn::Stop::diverged, &bpnn::Report::stop);
  CHECK(diverged > 0);
  CHECK(diverged < 40);
  for (const bpnn::Report& report : reports) {
    lone.reset(report.seed);
    const auto alone = bpnn::train(lone, data.x, data.y, {.max_epochs = 20});
    CHECK(report.stop == alone.stop);
    if (alone.loss < 1) {
      CHECK(report.loss == doctest::Approx(alone.loss));
    }
  }
  CHECK(reports.at(net.seed()).loss < 0.05);
}

TEST_CASE("the callback stops one start, and an exception leaves the network as it was") {
  const Problem data(10);
  MomentumNet net({2, 3, 1});
  int endings = 0;
  const auto reports = bpnn::train_restarts(
      net, data.x, data.y, {.max_epochs = 5, .on_epoch = [&](const bpnn::Epoch& epoch) {
                              endings += epoch.last ? 1 : 0;
                              return epoch.start != 2;
                            }});
  CHECK(reports[2].stop == bpnn::Stop::callback);
  CHECK(reports[3].epochs == 5);
  CHECK(endings == 1);

  const auto before = values_of(net.parameters());
  const auto fail = [](const bpnn::Epoch&) -> bool { throw std::runtime_error("mine"); };
  CHECK_REFUSES("mine", bpnn::train_restarts(net, data.x, data.y, {.on_epoch = fail}));
  CHECK_REFUSES("count: expected 1 to", bpnn::train_restarts(net, data.x, data.y, {}, {0}));
  CHECK(gap(net.parameters(), before) == 0);
}

TEST_CASE("with a validation set, the best start is the one that validates best") {
  const Problem seen(15, 2, 1, 0.3, 1);
  const Problem held(40, 2, 1, 0.3, 2);
  MarquardtNet net({2, 8, 1});
  const auto reports = bpnn::train_restarts(net, seen.x, seen.y, {.validation = {held.x, held.y}});
  CHECK(net.seed() == std::ranges::min(reports, {}, &bpnn::Report::validation_loss).seed);
}

TEST_CASE("starts are fresh, even from a network that has been trained") {
  const Problem data(10);
  MomentumNet fresh({2, 3, 1});
  MomentumNet used = fresh;
  bpnn::train(used, data.x, data.y, {.max_epochs = 3});
  bpnn::train_restarts(fresh, data.x, data.y, {.max_epochs = 3}, {.count = 2});
  bpnn::train_restarts(used, data.x, data.y, {.max_epochs = 3}, {.count = 2});
  CHECK(gap(used.parameters(), fresh.parameters()) == 0);
}
