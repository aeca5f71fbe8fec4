// Networks and results pass between this file and one whose xtensor has another allocator.

#define XTENSOR_USE_XSIMD
#include <bpnn/bpnn.hpp>

using Net = bpnn::Network<bpnn::Tanh, bpnn::Sgd>;

Net make_network() {
  Net net({1, 9, 1}, {.learning_rate = 0.1});
  net.forward({0.5});
  return net;
}

bpnn::Array<double> train_and_predict(Net& net, const bpnn::Array<double>& x) {
  bpnn::train(net, x, x, {.max_epochs = 200, .validation = {x, x}});
  return net.predict(x);
}
