// Teaches: how to fit a curve or a surface precisely. It solves the tasks of examples 3, 5 and 6
// with enough tanh units, inputs scaled to [-1, 1], Nguyen-Widrow initial weights, the
// Levenberg-Marquardt solver and the best of four restarts.
//
//     solvers
//
// Expect a line for each task, with this test RMSE beside that of the "classic" method of the
// earlier examples: sigmoid units and gradient descent on one sample at a time. The heart and the
// surface should fall below 0.005. The plots are in results/.

#include <bpnn/bpnn.hpp>
#include <iostream>

#include "support/results.hpp"

using example::Array;

int main(int argc, char** argv) try {
  std::size_t iterations = 300;
  std::size_t starts = 4;
  const example::Common chosen = example::parse_experiment(
      argc, argv, "Fits the heart, |sine| and the surface with Levenberg-Marquardt.",
      {{"--epochs", &iterations, "Iterations of the solver"},
       {"--starts", &starts, "Sets of random initial weights to try; the best result is kept"}});

  // Both return a Model, which predicts like a network but has one type whatever trained it.
  const auto solve = [&](std::size_t hidden, const Array& x, const Array& y) -> bpnn::Model {
    bpnn::Network<bpnn::Tanh, bpnn::LevenbergMarquardt> net(
        {x.shape(1), hidden, 1}, {}, {.seed = chosen.seed, .initializer = bpnn::NguyenWidrow{}});
    bpnn::train_restarts(net, x, y, {.max_epochs = iterations}, {.count = starts});
    return net;
  };
  const auto classic = [&](std::size_t hidden, const bpnn::Momentum& rule, std::size_t epochs,
                           const Array& x, const Array& y) -> bpnn::Model {
    bpnn::Network<bpnn::Sigmoid, bpnn::Momentum> net(
        {x.shape(1), hidden, 1}, rule, {.seed = chosen.seed, .initializer = bpnn::Uniform{0, 1}});
    bpnn::train(net, x, y, {.max_epochs = epochs, .shuffle = false});
    return net;
  };
  const auto compare = [](const char* name, const Array& truth, const Array& old,
                          const Array& ours) {
    std::cout << name << ": test RMSE " << example::rmse(ours, truth) << ", classic "
              << example::rmse(old, truth) << '\n';
  };

  {
    constexpr double reach = example::heart_reach;
    const Array x = example::column(-reach, reach, 2000);
    const Array test = example::column(-reach, reach, 2777);
    const Array ours = solve(60, x / reach, example::heart(x)).predict(test / reach);
    const Array old = classic(5, {0.05, 0}, 1001, x, example::heart(x)).predict(test);
    compare("heart", example::heart(test), old, ours);
    example::plot(chosen.folder / "solved_heart", {"Heart from 2000 points"},
                  {{"training points", x, example::heart(x), example::Style::points},
                   {"Levenberg-Marquardt, 1-60-1", test, ours},
                   {"classic, 1-5-1", test, old}});
  }
  {
    constexpr double pi = std::numbers::pi;
    const Array x = example::column(0, 2 * pi, 9);
    const Array y = xt::abs(xt::sin(x));
    const Array test = example::column(0, 2 * pi, 361);
    const Array truth = xt::abs(xt::sin(test));
    const Array ours = solve(4, x / pi - 1, y).predict(test / pi - 1);
    const Array old = classic(4, {0.2, 0.05}, 20'000, x, y).predict(test);
    compare("|sine|", truth, old, ours);
    example::plot(chosen.folder / "solved_abs_sine", {"|sin x| from nine points, with 1-4-1"},
                  {{"target", test, truth},
                   {"training points", x, y, example::Style::points},
                   {"Levenberg-Marquardt", test, ours},
                   {"classic", test, old}});
  }
  {
    const Array points = example::grid(10, 21);
    const Array test = example::grid(10, 41);
    const Array ours = solve(24, points / 10, example::two_peaks(points)).predict(test / 10);
    const Array old =
        classic(4, {0.03, 0.01}, 1999, points, example::two_peaks(points)).predict(test);
    compare("surface", example::two_peaks(test), old, ours);
    example::plot_surface(chosen.folder / "solved_surface", "Levenberg-Marquardt, 2-24-1", test,
                          ours);
    example::plot_surface(chosen.folder / "solved_surface_classic", "Classic, 2-4-1", test, old);
  }
} catch (const std::exception& error) {
  return example::fail(error);
}
