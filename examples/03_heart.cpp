// Teaches: why you should shuffle the samples, and judge a network only after training. Five hidden
// units try to learn a rapidly oscillating curve whose outline is a heart, from sorted samples.
//
//     heart
//
// Expect a run on 100 samples and one on 10000, with plots in results/. In the second, the weights
// follow the curve as it passes, so the outputs taken during an epoch draw a fine heart, with a
// running RMSE (root mean square error) of 0.07. The finished network has an RMSE near 1, and is
// little better than a constant. Example 7 fits this curve properly.

#include <bpnn/bpnn.hpp>
#include <chrono>
#include <iostream>

#include "support/results.hpp"

int main(int argc, char** argv) try {
  std::vector<std::size_t> sizes{100, 10'000};
  std::size_t epochs = 1001;
  double rate = 0.05;
  std::size_t hidden = 5;
  std::size_t starts = 0;
  const auto [seed, folder] = example::parse_experiment(
      argc, argv, "Tries to learn the heart curve with plain backpropagation.",
      {{"--samples", &sizes, "Numbers of samples, one run for each"},
       {"--epochs", &epochs, "Passes over the samples"},
       {"--rate", &rate, "Learning rate"},
       {"--hidden", &hidden, "Hidden units"},
       {"--starts", &starts,
        "Also train from this many sets of random initial weights, and report medians"}});

  for (const std::size_t samples : sizes) {
    const std::string title = "Heart, " + std::to_string(samples) + " samples";
    std::cout << title << '\n';
    const auto x = example::column(-example::heart_reach, example::heart_reach, samples);
    const auto y = example::heart(x);
    bpnn::Network<bpnn::Sigmoid, bpnn::Sgd> net(
        {1, hidden, 1}, {.learning_rate = rate},
        {.seed = seed, .initializer = bpnn::Uniform{.low = 0, .high = 1, .bias_shift = -1}});

    // This loop is written out, to record each output as it was just before its own update.
    std::vector<double> running(samples);
    std::vector<double> errors(epochs);
    const auto began = std::chrono::steady_clock::now();
    for (std::size_t epoch = 0; epoch < epochs; ++epoch) {
      for (std::size_t i = 0; i < samples; ++i) {
        running[i] = net.forward({x.flat(i)}).flat(0);
        net.backward({y.flat(i)});
        net.step();
        errors[epoch] += std::abs(running[i] - y.flat(i));
      }
      if (epoch % 100 == 0) {
        const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - began;
        std::cout << "  epoch " << epoch << ": " << elapsed.count() << " s, summed |error| "
                  << errors[epoch] << '\n';
      }
    }

    // A threshold is a bias with the opposite sign: some textbooks write z = W x - threshold.
    const auto finished = net.predict(x);
    std::cout << "  hidden weights    " << xt::flatten(net.weights(0)) << '\n'
              << "  hidden thresholds " << -net.biases(0) << '\n'
              << "  output weights    " << xt::flatten(net.weights(1)) << '\n'
              << "  output threshold  " << -net.biases(1) << '\n'
              << "  running RMSE " << example::rmse(running, y) << '\n'
              << "  finished RMSE " << example::rmse(finished, y) << '\n';

    const auto stem = folder / ("heart_" + std::to_string(samples));
    example::plot(stem.string() + "_fit", {title},
                  {{"training points", x, y, example::Style::points},
                   {"outputs during the last epoch", x, running},
                   {"finished network", x, finished}});
    example::plot_errors(stem, title, {{"summed |error|", {}, errors}});

    if (starts > 0) {
      example::print_starts(
          bpnn::train_restarts(
              net, x, y, {.max_epochs = epochs, .shuffle = false, .on_epoch = bpnn::Progress()},
              {.count = starts}),
          /*has_goal=*/false);
    }
  }
} catch (const std::exception& error) {
  return example::fail(error);
}
