// The heart curve with a 1-5-1 network, and why a running error can deceive.
//
// On 10000 sorted samples the weights chase the curve as it passes, so outputs taken during an
// epoch trace a fine heart. The finished network has learned next to nothing.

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
       {"--starts", &starts, "Also report on this many random starts, such as 200"}});

  for (const std::size_t samples : sizes) {
    const std::string title = "Heart, " + std::to_string(samples) + " samples";
    std::cout << title << '\n';
    const auto x = example::column(-example::heart_reach, example::heart_reach, samples);
    const auto y = example::heart(x);
    bpnn::Network<bpnn::Sigmoid, bpnn::Sgd> net(
        {1, hidden, 1}, {.learning_rate = rate},
        {.seed = seed, .initializer = bpnn::Uniform{.low = 0, .high = 1, .bias_shift = -1}});

    // The bare loop again, because we want each output as it was before its own update.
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
