// Teaches: backpropagation itself, as a loop of `forward`, `backward` and `step`. A network of two
// inputs, two hidden units and one output learns XOR, which no linear model can represent.
//
//     xor
//     xor --starts 200
//
// Expect the truth table with outputs near 0 and 1, and the word "solved". The second command shows
// that about one in ten sets of initial weights fails. This file needs nothing but bpnn, so you can
// copy it into a project of your own.

#include <algorithm>
#include <bpnn/network.hpp>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

namespace {

struct Options {
  std::size_t epochs = 50'000;  // passes over the four samples
  double rate = 0.1;            // the learning rate
  std::size_t starts = 0;       // further sets of random initial weights to train from
  std::size_t seed = 0;
};

constexpr const char* usage = "usage: xor [--epochs 50000] [--rate 0.1] [--starts 0] [--seed 0]";

Options read_options(const std::vector<std::string>& words) {
  Options options;
  for (std::size_t i = 0; i < words.size(); i += 2) {
    std::istringstream value(i + 1 < words.size() ? words[i + 1] : "");
    const auto read = [&](const char* name, auto& option) {
      return words[i] == name && value.peek() != '-' && value >> option && value.eof();
    };
    if (!read("--epochs", options.epochs) && !read("--rate", options.rate) &&
        !read("--starts", options.starts) && !read("--seed", options.seed)) {
      throw std::invalid_argument(usage);
    }
  }
  return options;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (std::ranges::count(words, "--help") > 0) {
    std::cout << "Learns XOR with plain backpropagation.\n" << usage << '\n';
    return 0;
  }
  const auto [epochs, rate, starts, seed] = read_options(words);

  // Each row is one sample. The targets are the outputs that the network should learn to give.
  const xt::xtensor<double, 2> inputs{{1, 1}, {1, 0}, {0, 1}, {0, 0}};
  const xt::xtensor<double, 2> targets{{0}, {1}, {1}, {0}};

  // The template arguments are the hidden units' activation f, the optimizer, and the loss with the
  // output's activation. Both activations are the sigmoid, f(z) = 1 / (1 + exp(-z)). The initial
  // weights are random numbers from 0 to 1, and the initial biases from -1 to 0.
  bpnn::Network<bpnn::Sigmoid, bpnn::Sgd, bpnn::SquaredError<bpnn::Sigmoid>> net(
      {2, 2, 1}, {.learning_rate = rate},
      {.seed = seed, .initializer = bpnn::Uniform{.low = 0, .high = 1, .bias_shift = -1}});

  // An epoch is one pass over the samples.
  for (std::size_t epoch = 0; epoch < epochs; ++epoch) {
    for (std::ptrdiff_t i = 0; i < 4; ++i) {
      // From the inputs x, compute the hidden units h and the output y:
      //   h = f(W1 x + b1)        y = f(W2 h + b2)
      net.forward(xt::row(inputs, i));

      // Compare y with the target t, and return the loss L = (y - t)² / 2. The chain rule carries
      // the error back through the layers, and gives the derivative of L by every weight and bias:
      //   d2 = (y - t) y (1 - y)        dL/dW2 = d2 hᵀ        dL/db2 = d2
      //   d1 = (W2ᵀ d2) h (1 - h)       dL/dW1 = d1 xᵀ        dL/db1 = d1
      net.backward(xt::row(targets, i));

      // Move every weight and bias w a little way downhill (gradient descent):
      //   w = w - rate * dL/dw
      net.step();
    }
  }

  const auto outputs = net.predict(inputs);
  bool solved = true;
  for (std::size_t i = 0; i < 4; ++i) {
    std::cout << inputs(i, 0) << " XOR " << inputs(i, 1) << " = " << outputs(i, 0) << '\n';
    solved = solved && std::round(outputs(i, 0)) == targets(i, 0);
  }
  std::cout << (solved ? "solved\n" : "NOT solved: too few epochs, or a local minimum\n");

  // Some initial weights lead to a local minimum, where more epochs do not help. The remedy is to
  // start again from other weights, and train_restarts runs many such starts at once.
  if (starts > 0) {
    const double goal = 0.5 * 0.5 / 2 / 4;  // below this mean loss, all outputs round correctly
    auto reports = bpnn::train_restarts(net, inputs, targets,
                                        {.max_epochs = epochs, .shuffle = false, .goal = goal},
                                        {.count = starts});
    const auto reached = std::ranges::count(reports, bpnn::Stop::goal, &bpnn::Report::stop);
    std::ranges::sort(reports, {}, &bpnn::Report::epochs);
    std::cout << "  of " << starts << " starts, "
              << 100 * static_cast<double>(reached) / static_cast<double>(starts)
              << "% reach the goal; median epochs "
              << (reports[starts / 2].epochs + reports[(starts - 1) / 2].epochs) / 2 << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
