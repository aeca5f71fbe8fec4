#ifdef __linux__
#include <sched.h>
#endif

// The `thread` preset runs this under ThreadSanitizer.

#include <future>

#include "../support/networks.hpp"

TEST_CASE("many threads can predict with one network, and with one model") {
  const Problem data(200);
  SgdNet trained({2, 20, 1});
  bpnn::train_restarts(trained, data.x, data.y,
                       {.max_epochs = 3, .on_epoch = [](const bpnn::Epoch&) { return true; }},
                       {.count = 20, .threads = 4});
  const SgdNet& net = trained;
  const bpnn::Model model = net;
  const Matrix wanted = net.predict(data.x);
  const auto predict_all = [&] {
    double worst = std::max(gap(net.predict(data.x), wanted), gap(model.predict(data.x), wanted));
    for (std::size_t r = 0; r < 200; ++r) {
      std::array<double, 2> y{};
      net.predict(row_of(data.x, r), std::span(y).first(1));
      model.predict(row_of(data.x, r), std::span(y).last(1));
      worst = std::max(worst, gap(y, std::array{wanted(r, 0), wanted(r, 0)}));
    }
    return worst;
  };
  std::array<std::future<double>, 4> threads;
  std::ranges::generate(threads, [&] { return std::async(std::launch::async, predict_all); });
  for (auto& thread : threads) {
    CHECK(thread.get() < 1e-13);
  }
}

TEST_CASE("fit gives one model on any number of threads") {
  const Problem data(70, 2, 1, 0.1);
  const auto bounds = [&](std::size_t threads) {
    const bpnn::FitOptions options{.layers = {{3}}, .threads = threads, .progress = [](double) {}};
    return bpnn::fit(data.x, data.y, options).model.interval(data.x).upper;
  };
  CHECK(bounds(4) == bounds(1));
}

TEST_CASE("so does the default fit, in which the candidates compete") {
  const Problem data(40, 2, 1, 0.1);
  const auto bounds = [&](std::size_t threads) {
    return bpnn::fit(data.x, data.y, {.threads = threads}).model.interval(data.x).upper;
  };
  CHECK(bounds(4) == bounds(1));
}

#ifdef __linux__
TEST_CASE("the default number of threads is that of the cores in the affinity mask") {
  cpu_set_t all;
  REQUIRE(sched_getaffinity(0, sizeof(all), &all) == 0);
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  REQUIRE(sched_setaffinity(0, sizeof(one), &one) == 0);
  CHECK(bpnn::detail::thread_count(0) == 1);
  REQUIRE(sched_setaffinity(0, sizeof(all), &all) == 0);
  CHECK(bpnn::detail::thread_count(0) == CPU_COUNT(&all));
}
#endif

namespace {

template <class Net>
void check_any_threads_alike(const Net& start, std::size_t rows, bpnn::TrainOptions options) {
  const Problem data(rows, start.topology().inputs(), start.topology().outputs(), 0.1);
  options.sample_weights.assign(rows, 1);
  options.sample_weights[rows / 2] = 5;
  const auto trained = [&](std::size_t threads) {
    Net net = start;
    options.threads = threads;
    const bpnn::Report report = bpnn::train(net, data.x, data.y, options);
    return std::pair(values_of(net.parameters()), report.history);
  };
  const auto alone = trained(1);
  CHECK(gap(alone.first, start.parameters()) > 0);
  CHECK(trained(2) == alone);
  CHECK(trained(5) == alone);
}

}  // namespace

TEST_CASE("train gives the same weights on any number of threads") {
  check_any_threads_alike(AdamNet({150, 230, 3}, {}, {.dropout = 0.1}), 300,
                          {.max_epochs = 2, .batch_size = 140});
  check_any_threads_alike(AdamNet({8, 60, 60, 2}, {}, {.dropout = 0.1}), 1500,
                          {.max_epochs = 2, .batch_size = 700});
  check_any_threads_alike(MarquardtNet({6, 12, 2}), 2100, {.max_epochs = 22});
}

TEST_CASE("shares of the rows add up to the whole gradient and curvature") {
  const Problem data(2100, 8, 2);
  SgdNet shared({8, 60, 2}, {.learning_rate = 1}, {.dropout = 0.1});
  SgdNet whole = shared;
  bpnn::train(shared, data.x, data.y, {.max_epochs = 1, .batch_size = bpnn::full_batch});
  whole.forward(data.x);
  whole.backward(data.y);
  whole.step();
  CHECK(gap(shared.parameters(), whole.parameters()) < 1e-13);

  const MarquardtNet net({8, 6, 2});
  const bpnn::TrainOptions options;
  const bpnn::detail::TrainingSetup<MarquardtNet> setup(net, data.x, data.y, options);
  std::vector<double> gradient(net.parameters().size());
  std::vector<double> in_shares(gradient.size() * gradient.size());
  std::vector<double> at_once = in_shares;
  bpnn::detail::ResidualObjective<MarquardtNet>(net, setup)
      .linearize(net.parameters(), gradient, in_shares);
  bpnn::detail::Curvature<bpnn::Tanh, bpnn::SquaredError<>, double>(net.topology())
      .measure(net.parameters().data(), setup.rows(), at_once.data());
  CHECK(gap(in_shares, at_once) < 1e-13);
}

TEST_CASE("a team runs each job once, round after round, and passes on an exception") {
  const auto team = bpnn::detail::make_team(3);
  std::vector<int> runs(7);
  for (int round = 0; round < 500; ++round) {
    team->run(runs.size(), [&](std::size_t job) { ++runs[job]; });
  }
  CHECK_REFUSES("job 2", team->run(4, [](std::size_t job) {
    if (job == 2) {
      throw std::runtime_error("job 2");
    }
  }));
  team->run(runs.size(), [&](std::size_t job) { ++runs[job]; });
  CHECK(runs == std::vector(7, 501));
}
