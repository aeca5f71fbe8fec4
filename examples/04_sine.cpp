// Teaches: testing a network on inputs that it did not train on. It learns one period of a sine
// from nine points, with 4 or 8 hidden units and ever tighter goals, and is tested on 361 points.
//
//     sine
//     sine --hidden 16 --goal 0.001
//
// Expect four runs that reach their goals for E, which is half the sum of the squared errors. A
// tighter goal takes more epochs, and lowers the test RMSE from about 0.1 to about 0.01. The plots
// in results/ show the fits, the error in each epoch, and the residuals (output minus target).

#include <bpnn/bpnn.hpp>
#include <iostream>

#include "support/results.hpp"

int main(int argc, char** argv) try {
  const auto chosen =
      example::parse_momentum(argc, argv, "Learns sin x from nine points.",
                              {.settings = {{4, 0.05}, {8, 0.05}, {8, 0.01}, {8, 0.001}}});

  const auto x = example::column(0, 2 * std::numbers::pi, 9);
  const auto test_x = example::column(0, 2 * std::numbers::pi, 361);
  example::CurveFigures figures("sin x", x, xt::sin(x), test_x, xt::sin(test_x));

  for (const example::Setting& setting : chosen.settings) {
    std::cout << "sin x, " << setting.name() << '\n';
    bpnn::Network<bpnn::Sigmoid, bpnn::Momentum> net(
        {1, setting.hidden, 1}, {.learning_rate = chosen.rate, .momentum = chosen.momentum},
        {.seed = chosen.seed, .initializer = bpnn::Uniform{0, 1}});
    const bpnn::TrainOptions options{.max_epochs = chosen.epochs,
                                     .shuffle = false,
                                     .goal = setting.goal / 9,
                                     .goal_rule = bpnn::GoalRule::running};

    // Any xtensor expression will do as data.
    const bpnn::Report report = bpnn::train(net, x, xt::sin(x), options);
    example::print_outcome(report, 9, setting.goal);
    figures.add(setting.name(), report, net.predict(test_x));

    if (chosen.starts > 0) {
      example::print_starts(
          bpnn::train_restarts(net, x, xt::sin(x), options, {.count = chosen.starts}));
    }
  }
  figures.draw(chosen.folder / "sine");
} catch (const std::exception& error) {
  return example::fail(error);
}
