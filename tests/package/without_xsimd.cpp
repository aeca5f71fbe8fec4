#include <bpnn/network/network.hpp>
#include <bpnn/optimizers/sgd.hpp>
#include <iostream>

using Net = bpnn::Network<bpnn::Tanh, bpnn::Sgd>;

Net make_network();
bpnn::Array<double> train_and_predict(Net& net, const bpnn::Array<double>& x);

int main() try {
  Net net = make_network();
  bpnn::Array<double> x = xt::linspace(-1.0, 1.0, 20);
  x.reshape({20, 1});
  const bpnn::Array<double> theirs = train_and_predict(net, x);
  const bool same = net.forward(x) == theirs;
  std::cout << "loss " << net.backward(x) << '\n';
  return same ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
