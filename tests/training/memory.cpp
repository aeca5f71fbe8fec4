#include "../support/allocations.hpp"
#include "../support/networks.hpp"

TEST_CASE_TEMPLATE("after their first call the primitives allocate nothing", Net, AdamNet,
                   FloatNet) {
  for (const std::size_t rows : {1, 3, 40, 300}) {
    const Problem data(rows);
    Net net({2, 20, 1});
    net.freeze(0);
    const auto cycle = [&] {
      net.forward(data.x);
      net.backward(data.y);
      net.backward_from(data.y);
      net.input_gradient();
      net.step();
      net.forward({1, 2});
      net.backward({3});
      net.input_gradient();
      net.step();
    };
    CHECK(allocations_in(cycle).count > 0);
    CHECK(allocations_in(cycle).count == 0);
  }
}

TEST_CASE_TEMPLATE("an epoch allocates nothing", Net, SgdNet, AdamNet, RpropNet, LbfgsNet,
                   MarquardtNet) {
  const Problem data(150, 2, 1, 0.1);
  Net net({2, 5, 1});
  std::vector<std::size_t> counts;
  counts.reserve(10);
  bpnn::train(net, data.x, data.y,
              {.max_epochs = 10,
               .goal = 1e-9,
               .on_epoch =
                   [&](const bpnn::Epoch&) {
                     counts.push_back(allocations_so_far().count);
                     return true;
                   },
               .validation = {data.x, data.y}});
  REQUIRE(counts.size() == 10);
  CHECK(counts.back() == counts.front());
}

TEST_CASE("predicting one row allocates nothing, and more rows need no more scratch") {
  const FloatNet net({2, 32, 32, 1});
  std::vector<float> out(5000);
  CHECK(allocations_in([&] { net.predict({1, 2}, std::span(out).first(1)); }).count == 0);
  const auto bytes = [&](std::size_t rows) {
    const Problem data(rows);
    return allocations_in([&] { net.predict(data.x, std::span(out).first(rows)); }).bytes;
  };
  CHECK(bytes(5000) < 2 * bytes(500));
}

TEST_CASE("the memory of Levenberg-Marquardt does not grow with the rows") {
  const auto bytes = [](std::size_t rows) {
    const Problem data(rows);
    MarquardtNet net({2, 5, 1});
    return allocations_in([&] { bpnn::train(net, data.x, data.y, {.max_epochs = 1}); }).bytes;
  };
  CHECK(bytes(5000) == bytes(500));
}
