// XOR with a 2-2-1 network: the bare forward / backward / step loop.

#include <bpnn/bpnn.hpp>
#include <iostream>

#include "support/results.hpp"

int main(int argc, char** argv) try {
  std::size_t epochs = 50'000;
  double rate = 0.1;
  std::size_t starts = 0;
  const auto [seed, folder] = example::parse_experiment(
      argc, argv, "Learns XOR with plain backpropagation.",
      {{"--epochs", &epochs, "Passes over the four samples"},
       {"--rate", &rate, "Learning rate"},
       {"--starts", &starts, "Also report on this many random starts, such as 200"}});

  const xt::xtensor<double, 2> inputs{{1, 1}, {1, 0}, {0, 1}, {0, 0}};
  const xt::xtensor<double, 2> targets{{0}, {1}, {1}, {0}};

  // The loss owns the activation of the output: here a sigmoid, like the hidden units. The classic
  // program subtracts thresholds from [0, 1), which is to add biases from (-1, 0].
  bpnn::Network<bpnn::Sigmoid, bpnn::Sgd, bpnn::SquaredError<bpnn::Sigmoid>> net(
      {2, 2, 1}, {.learning_rate = rate},
      {.seed = seed, .initializer = bpnn::Uniform{.low = 0, .high = 1, .bias_shift = -1}});

  std::vector<double> errors;
  for (std::size_t epoch = 0; epoch < epochs; ++epoch) {
    double error = 0;
    for (std::ptrdiff_t i = 0; i < 4; ++i) {
      net.forward(xt::row(inputs, i));             // the outputs
      error += net.backward(xt::row(targets, i));  // the loss and its gradient
      net.step();                                  // better weights
    }
    errors.push_back(error);
  }

  const auto outputs = net.predict(inputs);
  bool solved = true;
  for (std::size_t i = 0; i < 4; ++i) {
    std::cout << inputs(i, 0) << " XOR " << inputs(i, 1) << " = " << outputs(i, 0) << '\n';
    solved = solved && std::round(outputs(i, 0)) == targets(i, 0);
  }
  std::cout << (solved ? "solved\n" : "NOT solved: too few epochs, or a local minimum\n");
  example::plot_errors(folder / "xor", "XOR", {{"2-2-1", {}, errors}});

  // Some starts sit in a local minimum, where more epochs do not help. The cure is another start,
  // and train_restarts runs many at once. Below this mean loss, no output can be off by a half.
  if (starts > 0) {
    const double goal = 0.5 * 0.5 / 2 / 4;
    example::print_starts(bpnn::train_restarts(
        net, inputs, targets, {.max_epochs = epochs, .shuffle = false, .goal = goal},
        {.count = starts}));
  }
} catch (const std::exception& error) {
  return example::fail(error);
}
