// None of these compiles, and each message must name the remedy.

#include <bpnn/network.hpp>

void mistakes() {
  bpnn::Network<bpnn::Adam, bpnn::Tanh> swapped({1, 1});
  bpnn::Network<bpnn::Tanh, bpnn::Adam, float> no_loss({1, 1});
  bpnn::Network<bpnn::Tanh, bpnn::LevenbergMarquardt, bpnn::Huber> not_squared({1, 1});
  bpnn::Network<bpnn::Tanh, bpnn::Lbfgs>({1, 1}).step();
}
