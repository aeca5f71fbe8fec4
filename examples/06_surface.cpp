// Teaches: a network with two inputs, and what underfitting looks like. Four sigmoid units try to
// learn a surface with two peaks from unscaled inputs, first on a coarse grid and then on a fine
// one.
//
//     surface
//
// Expect both runs to end short of their goal, with a test RMSE near 0.17: more data does not help
// this small network. Compare the true and the learned surfaces in results/. Example 7 succeeds.

#include <bpnn/bpnn.hpp>
#include <iostream>

#include "support/results.hpp"

int main(int argc, char** argv) try {
  const auto chosen = example::parse_momentum(
      argc, argv, "Tries to learn a surface with two peaks.",
      {.settings = {{.hidden = 4, .goal = 0.1}}, .rate = 0.03, .momentum = 0.01, .epochs = 1999});
  const auto [hidden, goal] = chosen.settings.front();

  const auto fine = example::grid(10, 41);
  example::plot_surface(chosen.folder / "surface_true", "True surface", fine,
                        example::two_peaks(fine));

  for (const std::size_t side : {11, 21}) {
    const std::string title = "Surface learned from " + std::to_string(side) + " points a side";
    std::cout << title << '\n';
    const auto points = example::grid(10, side);
    const auto heights = example::two_peaks(points);
    const std::size_t rows = side * side;

    bpnn::Network<bpnn::Sigmoid, bpnn::Momentum> net(
        {2, hidden, 1}, {.learning_rate = chosen.rate, .momentum = chosen.momentum},
        {.seed = chosen.seed, .initializer = bpnn::Uniform{0, 1}});
    const bpnn::TrainOptions options{.max_epochs = chosen.epochs,
                                     .shuffle = false,
                                     .goal = goal / static_cast<double>(rows),
                                     .goal_rule = bpnn::GoalRule::running};
    const bpnn::Report report = bpnn::train(net, points, heights, options);
    example::print_outcome(report, rows, goal);

    // Judge it on a grid that it has not seen.
    const auto test_points = example::grid(10, side + 20);
    const auto learned = net.predict(test_points);
    std::cout << "  test RMSE " << example::rmse(learned, example::two_peaks(test_points)) << '\n';

    const auto stem = chosen.folder / ("surface_" + std::to_string(side));
    example::plot_surface(stem, title, test_points, learned);
    example::plot_errors(stem, title, {{"E", {}, example::summed_errors(report, rows)}});

    if (chosen.starts > 0) {
      example::print_starts(
          bpnn::train_restarts(net, points, heights, options, {.count = chosen.starts}));
    }
  }
} catch (const std::exception& error) {
  return example::fail(error);
}
