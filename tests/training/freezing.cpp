#include "../support/networks.hpp"

namespace {

/// The weights and biases of one layer.
template <class Net>
std::vector<double> layer_values(const Net& net, std::size_t layer) {
  const bpnn::detail::Layer& place = net.topology().layout().layers().at(layer);
  return values_of(net.parameters().subspan(place.weights, (place.inputs + 1) * place.outputs));
}

/// Freezes each layer in turn after some training, when the optimizer has momentum in all of them.
template <class Net, class Learn>
void check_freezes(Net trained, Learn learn) {
  learn(trained);
  for (std::size_t frozen = 0; frozen < trained.topology().depth(); ++frozen) {
    Net net = trained;
    net.freeze(frozen);
    learn(net);
    for (std::size_t l = 0; l < net.topology().depth(); ++l) {
      CHECK(net.frozen(l) == (l == frozen));
      CHECK((layer_values(net, l) == layer_values(trained, l)) == (l == frozen));
    }
    net.unfreeze(frozen);
    learn(net);
    CHECK(layer_values(net, frozen) != layer_values(trained, frozen));
  }
}

}  // namespace

TEST_CASE("a frozen layer stays the same in step, despite momentum and decay") {
  const Problem data(20);
  check_freezes(AdamNet({2, 4, 3, 1}, {.weight_decay = 0.1}), [&](AdamNet& net) {
    net.forward(data.x);
    net.backward(data.y);
    net.step();
  });
}

TEST_CASE_TEMPLATE("a frozen layer stays the same in train and in restarts", Net, MomentumNet,
                   AdamNet, RpropNet, LbfgsNet, MarquardtNet) {
  const Problem data(40);
  for (const double decay : {0.0, 0.01}) {
    const bpnn::TrainOptions options{.max_epochs = 3, .weight_decay = decay};
    check_freezes(Net({2, 4, 3, 1}), [&](Net& net) { bpnn::train(net, data.x, data.y, options); });
    check_freezes(Net({2, 4, 1}), [&](Net& net) {
      net.reset(net.seed() + 3);  // or the same start could win again
      bpnn::train_restarts(net, data.x, data.y, options, {.count = 3, .threads = 1});
    });
  }
}

TEST_CASE_TEMPLATE("a layer that on_epoch freezes stays as it was then", Net, MomentumNet,
                   LbfgsNet) {
  const Problem data(40);
  Net net({2, 4, 1});
  std::vector<double> then;
  const auto freeze_later = [&](const bpnn::Epoch& epoch) {
    if (epoch.number == 3) {
      net.freeze(0);
      then = layer_values(net, 0);
    }
    return true;
  };
  // These validation targets make an earlier epoch the best.
  const auto report =
      bpnn::train(net, data.x, data.y,
                  {.max_epochs = 6, .on_epoch = freeze_later, .validation = {data.x, -data.y}});
  CHECK(report.epochs == 6);
  CHECK(layer_values(net, 0) == then);
}

TEST_CASE_TEMPLATE("on a frozen first layer, a solver finds the ridge regression of the last", Net,
                   LbfgsNet, MarquardtNet) {
  const Problem data(40);
  Net net({2, 4, 1});
  net.freeze(0);
  bpnn::train(net, data.x, data.y, {.weight_decay = 0.1});
  net.forward(data.x);
  net.backward(data.y);
  for (std::size_t i = 12; i < 17; ++i) {
    CHECK(std::abs(net.gradient()[i] + 0.1 * net.parameters()[i]) < 1e-6);
  }
}

TEST_CASE("freezing refuses a layer that does not exist, and train a network with none to train") {
  SgdNet net({1, 1});
  CHECK_REFUSES("layer: expected 0 to 0", net.freeze(1));
  net.freeze(0);
  CHECK_REFUSES("call unfreeze", bpnn::train(net, {1}, {1}));
}
