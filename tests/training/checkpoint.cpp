#include <bpnn/io/checkpoint.hpp>
#include <nlohmann/json.hpp>

#include "../support/networks.hpp"

namespace {

template <class Net>
std::string saved(const Net& net) {
  std::ostringstream file;
  bpnn::save_checkpoint(net, file);
  return file.str();
}

template <class Net>
Net loaded(const bpnn::Topology& layers, const std::string& content) {
  std::istringstream file(content);
  Net net(layers);
  bpnn::load_checkpoint(net, file);
  return net;
}

/// `net` has unusual settings, which the checkpoint must carry into a network that has none.
template <class Net>
void check_resumes_exactly(Net net, bpnn::TrainOptions options = {}) {
  const Problem data(70, 2, 1, 0.1);
  Net straight = net;
  options.max_epochs = 100;
  bpnn::train(straight, data.x, data.y, options);

  options.max_epochs = 50;
  bpnn::train(net, data.x, data.y, options);
  Net resumed = loaded<Net>(net.topology(), saved(net));
  bpnn::train(resumed, data.x, data.y, options);
  CHECK(gap(resumed.parameters(), straight.parameters()) == 0);
  CHECK(gap(resumed.optimizer_state(), straight.optimizer_state()) == 0);
  CHECK(gap(resumed.parameters(), net.parameters()) > 0);
}

}  // namespace

TEST_CASE("50 epochs, a checkpoint and 50 more equal 100, for every optimizer") {
  const bpnn::Topology sizes{2, 7, 1};
  const bpnn::NetworkOptions start{.seed = ~std::uint64_t{5}};
  const bpnn::TrainOptions decaying{.schedule = bpnn::cosine_decay(100)};
  check_resumes_exactly(SgdNet(sizes, {0.03}, start), decaying);
  check_resumes_exactly(FloatNet(sizes, {0.03}, start), {.batch_size = 8});
  check_resumes_exactly(MomentumNet(sizes, {0.02, 0.5}, start), decaying);
  check_resumes_exactly(AdamNet(sizes, {0.01, 0.8, 0.99, 1e-6, 0.1}, start), decaying);
  check_resumes_exactly(
      MixedNet<bpnn::Muon>({2, 5, 2, 4, 1}, {0.01, 0.8, 0.1}, {.seed = 2, .dropout = 0.2}));
  check_resumes_exactly(RpropNet(sizes, {0.02, 1e-3, 0.1}, start, {.delta = 0.1}));
  check_resumes_exactly(LbfgsNet(sizes, {.memory = 7}, start));
  check_resumes_exactly(MarquardtNet(sizes, {.damping = 1}, start));
  check_resumes_exactly(MarquardtNet(sizes, {.bayesian = true}, start));
}

TEST_CASE_TEMPLATE("early stopping resumes exactly, wherever it is interrupted", Net, SgdNet,
                   AdamNet, LbfgsNet) {
  const Problem seen(20, 2, 1, 0.5, 1);
  const Problem held(30, 2, 1, 0.5, 2);
  Net fresh({2, 12, 1});
  if constexpr (bpnn::UpdateRule<typename Net::Optimizer>) {
    fresh.optimizer().learning_rate = 0.05;
  }
  const bpnn::TrainOptions options{.validation = {held.x, held.y, 6}};
  Net straight = fresh;
  std::vector<std::string> each_epoch;
  bpnn::TrainOptions saving = options;
  saving.on_epoch = [&](const bpnn::Epoch&) {
    each_epoch.push_back(saved(straight));
    return true;
  };
  const bpnn::Report whole = bpnn::train(straight, seen.x, seen.y, saving);
  REQUIRE(whole.stop == bpnn::Stop::patience);

  for (const std::size_t split : {std::size_t{1}, whole.best_epoch, whole.epochs - 2}) {
    CAPTURE(split);
    Net first = fresh;
    bpnn::TrainOptions part = options;
    part.max_epochs = split;
    bpnn::train(first, seen.x, seen.y, part);
    for (const std::string& file : {saved(first), each_epoch.at(split - 1)}) {
      Net resumed = loaded<Net>(fresh.topology(), file);
      const bpnn::Report rest = bpnn::train(resumed, seen.x, seen.y, options);
      CHECK(split + rest.epochs == whole.epochs);
      CHECK(rest.validation_loss == whole.validation_loss);
      CHECK(gap(resumed.parameters(), straight.parameters()) == 0);
    }
  }
}

TEST_CASE("early stopping begins again after a change of the rows or of the weights") {
  const Problem seen(20, 2, 1, 0.5, 1);
  const Problem held(30, 2, 1, 0.5, 2);
  LbfgsNet net({2, 12, 1});
  bpnn::train(net, seen.x, seen.y, {.validation = {held.x, held.y, 6}});
  const auto best_epoch = [&](LbfgsNet copy, const Matrix& y, const Matrix& held_y) {
    return bpnn::train(copy, seen.x, y, {.max_epochs = 1, .validation = {held.x, held_y}})
        .best_epoch;
  };
  CHECK(best_epoch(net, seen.y, held.y) == 0);
  CHECK(best_epoch(net, -seen.y, held.y) == 1);
  CHECK(best_epoch(net, seen.y, -held.y) == 1);
  net.biases(1)(0) += 5;
  CHECK(best_epoch(net, seen.y, held.y) == 1);
}

TEST_CASE("a checkpoint keeps the frozen layers, and the flat order of the parameters") {
  LbfgsNet net({2, 3, 1});
  net.freeze(1);
  check_resumes_exactly(net);
  const auto resumed = loaded<LbfgsNet>(net.topology(), saved(net));
  CHECK((resumed.frozen(1) && !resumed.frozen(0)));

  net.weights(0) = Matrix{{1, 2}, {3, 4}, {5, 6}};
  net.biases(0) = Matrix{7, 8, 9};
  net.weights(1) = Matrix{{10, 11, 12}};
  net.biases(1) = Matrix{13};
  const std::vector<double> flat{1, 3, 5, 2, 4, 6, 7, 8, 9, 10, 11, 12, 13};
  CHECK(values_of(net.parameters()) == flat);
  CHECK(nlohmann::json::parse(saved(net))["parameters"].get<std::vector<double>>() == flat);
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

TEST_CASE("a checkpoint between steps continues the dropout, and names each layer's activation") {
  SgdNet net({2, 30, 4, 4, 1}, {}, {.dropout = 0.5});
  net.forward({1, 1});
  const std::string file = saved(net);
  CHECK(loaded<SgdNet>(net.topology(), file).forward({1, 1}) == net.forward({1, 1}));
  CHECK_REFUSES("has tanh, but the network has tanh, linear, sigmoid",
                loaded<MixedNet<bpnn::Sgd>>(net.topology(), file));
}
