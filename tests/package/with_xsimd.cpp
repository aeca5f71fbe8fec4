// Networks and results pass between this file and one with another -march, whose xtensor has
// another allocator.

#if __has_include(<xsimd/xsimd.hpp>)
#define XTENSOR_USE_XSIMD
#endif
#include <bpnn/optimizers/sgd.hpp>
#include <bpnn/training/train.hpp>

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
