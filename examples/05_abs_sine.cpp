// Teaches: local minima, and `bpnn::train_restarts`, which trains from many sets of random initial
// weights and keeps the best network. The task is |sin x| from nine points, with a corner at pi.
//
//     abs_sine --starts 200
//
// Expect fewer than half of the starts to reach the goal for E, which is half the sum of the
// squared errors. Most of the others never learn the corner, and end with an RMSE near 0.3. The
// best start has a test RMSE below 0.1. The plots are in results/.

#include <bpnn/bpnn.hpp>
#include <iostream>

#include "support/results.hpp"

int main(int argc, char** argv) try {
  const auto chosen = example::parse_momentum(argc, argv, "Learns |sin x| from nine points.",
                                              {.settings = {{4, 0.05}, {8, 0.05}, {8, 0.001}}});

  const auto x = example::column(0, 2 * std::numbers::pi, 9);
  const auto test_x = example::column(0, 2 * std::numbers::pi, 361);
  const example::Array y = xt::abs(xt::sin(x));
  example::CurveFigures figures("|sin x|", x, y, test_x, xt::abs(xt::sin(test_x)));

  bpnn::TrainOptions options{
      .max_epochs = chosen.epochs, .shuffle = false, .goal_rule = bpnn::GoalRule::running};
  for (const example::Setting& setting : chosen.settings) {
    std::cout << "|sin x|, " << setting.name() << '\n';
    bpnn::Network<bpnn::Sigmoid, bpnn::Momentum> net(
        {1, setting.hidden, 1}, {.learning_rate = chosen.rate, .momentum = chosen.momentum},
        {.seed = chosen.seed, .initializer = bpnn::Uniform{0, 1}});
    options.goal = setting.goal / 9;

    // `train` does not throw if it fails to reach the goal. `report.stop` says why it ended.
    const bpnn::Report report = bpnn::train(net, x, y, options);
    example::print_outcome(report, 9, setting.goal);
    figures.add(setting.name(), report, net.predict(test_x));

    if (chosen.starts > 0) {
      const auto reports = bpnn::train_restarts(net, x, y, options, {.count = chosen.starts});
      example::print_starts(reports);
      // `net` now holds the best start. Start k has the seed `chosen.seed + k`.
      figures.add(setting.name() + ", best start", reports[net.seed() - chosen.seed],
                  net.predict(test_x));
    }
  }
  figures.draw(chosen.folder / "abs_sine");
} catch (const std::exception& error) {
  return example::fail(error);
}
