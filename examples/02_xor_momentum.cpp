// Teaches: `bpnn::train`, which runs the loop of the first example for you and stops at a goal, and
// momentum, which repeats a share of the last step. The task is XOR again, with four hidden units.
//
//     xor_momentum
//
// Expect the truth table, the goal reached in about 1100 epochs, and a plot of the error in
// results/. The error E is half the sum of the squared errors over all samples.

#include <bpnn/bpnn.hpp>
#include <iostream>

#include "support/results.hpp"

int main(int argc, char** argv) try {
  const auto chosen = example::parse_momentum(argc, argv, "Learns XOR with momentum.",
                                              {.settings = {{.hidden = 4, .goal = 0.001}}});
  const auto [hidden, goal] = chosen.settings.front();

  const xt::xtensor<double, 2> inputs{{0, 0}, {1, 0}, {0, 1}, {1, 1}};
  const xt::xtensor<double, 1> targets{0, 1, 1, 0};  // a single column may be a flat list

  // The default loss is the squared error of a linear output.
  bpnn::Network<bpnn::Sigmoid, bpnn::Momentum> net(
      {2, hidden, 1}, {.learning_rate = chosen.rate, .momentum = chosen.momentum},
      {.seed = chosen.seed, .initializer = bpnn::Uniform{0, 1}});

  // As in textbook backpropagation, take the samples in order, and stop on the running error: that
  // which is summed during an epoch, while the weights change. bpnn's loss is a mean over the
  // samples, so the goal for E is divided by their number.
  const bpnn::TrainOptions options{.max_epochs = chosen.epochs,
                                   .shuffle = false,
                                   .goal = goal / 4,
                                   .goal_rule = bpnn::GoalRule::running};
  const bpnn::Report report = bpnn::train(net, inputs, targets, options);

  const auto outputs = net.predict(inputs);
  for (std::size_t i = 0; i < 4; ++i) {
    std::cout << inputs(i, 0) << " XOR " << inputs(i, 1) << " = " << outputs(i, 0) << '\n';
  }
  example::print_outcome(report, 4, goal);
  example::plot_errors(chosen.folder / "xor_momentum", "XOR with momentum",
                       {{chosen.settings.front().name(), {}, example::summed_errors(report, 4)}});

  if (chosen.starts > 0) {
    example::print_starts(
        bpnn::train_restarts(net, inputs, targets, options, {.count = chosen.starts}));
  }
} catch (const std::exception& error) {
  return example::fail(error);
}
