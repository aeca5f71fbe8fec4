#include <bpnn/io/checkpoint.hpp>

#include "../support/networks.hpp"

namespace {

/// `net` has unusual settings, which the checkpoint must carry into a network that has none.
template <class Net>
void check_resumes_exactly(Net net, bpnn::TrainOptions options = {}) {
  const Problem data(70, 2, 1, 0.1);
  Net straight = net;
  options.max_epochs = 100;
  bpnn::train(straight, data.x, data.y, options);

  options.max_epochs = 50;
  bpnn::train(net, data.x, data.y, options);
  std::stringstream file;
  bpnn::save_checkpoint(net, file);
  Net resumed(net.topology());
  bpnn::load_checkpoint(resumed, file);
  bpnn::train(resumed, data.x, data.y, options);
  CHECK(gap(resumed.parameters(), straight.parameters()) == 0);
  CHECK(gap(resumed.optimizer_state(), straight.optimizer_state()) == 0);
  CHECK(gap(resumed.parameters(), net.parameters()) > 0);
}

}  // namespace

TEST_CASE("50 epochs, a checkpoint and 50 more equal 100, for every optimizer") {
  const bpnn::Topology sizes{2, 7, 1};
  const bpnn::NetworkOptions start{.seed = ~std::uint64_t{5}};
  const bpnn::TrainOptions cooling{.schedule = bpnn::cosine_decay(100)};
  check_resumes_exactly(SgdNet(sizes, {0.03}, start), cooling);
  check_resumes_exactly(FloatNet(sizes, {0.03}, start), {.batch_size = 8});
  check_resumes_exactly(MomentumNet(sizes, {0.02, 0.5}, start), cooling);
  check_resumes_exactly(AdamNet(sizes, {0.01, 0.8, 0.99, 1e-6, 0.1}, start), cooling);
  check_resumes_exactly(RpropNet(sizes, {0.02, 1e-3, 0.1}, start, {.delta = 0.1}));
  check_resumes_exactly(LbfgsNet(sizes, {.memory = 7}, start));
  check_resumes_exactly(MarquardtNet(sizes, {.damping = 1}, start));
  check_resumes_exactly(MarquardtNet(sizes, {.bayesian = true}, start));
}

TEST_CASE("a checkpoint does not load into the wrong network") {
  std::ostringstream out;
  bpnn::save_checkpoint(SgdNet({2, 3, 1}), out);
  const auto check = [&](auto net, const std::string& content, const char* cause) {
    const auto before = values_of(net.parameters());
    std::istringstream in(content);
    CHECK_REFUSES(cause, bpnn::load_checkpoint(net, in));
    CHECK(gap(net.parameters(), before) == 0);
  };
  check(AdamNet({2, 3, 1}), out.str(), "the checkpoint has sgd, but the network has adam");
  check(MomentumNet({2, 3, 1}), out.str(), "activation");
  check(FloatNet({2, 3, 1}), out.str(), "has double, but the network has float");
  check(SgdNet({2, 4, 1}), out.str(), "has [2,3,1], but the network has [2,4,1]");

  auto document = nlohmann::json::parse(out.str());
  document["parameters"][12] = "x";
  check(SgdNet({2, 3, 1}, {}, {.seed = 3}), document.dump(), "parameters[12]");
  document["settings"]["learning_rate"] = -1;
  check(SgdNet({2, 3, 1}), document.dump(), "learning_rate");
}
