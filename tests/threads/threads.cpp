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
