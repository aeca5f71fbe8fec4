// Teaches: online learning inside a real-time control loop, with a `FixedNetwork`, which neither
// allocates nor throws. The plant (the system under control) moves by
// next state = f(state) + command,  and f drifts as it wears. A network predicts f, and the
// controller subtracts that from its command.
//
//     control
//
// Expect two tracking errors, and their plot in results/control.png. The controller whose network
// keeps learning, from one sample in each tick, has less than a tenth of the fixed one's error.

#include <bpnn/fixed_network.hpp>
#include <bpnn/network.hpp>
#include <iostream>

#include "support/results.hpp"

namespace {

// It needs only <bpnn/fixed_network.hpp>, so the loop would also run on a microcontroller.
using Net = bpnn::FixedNetwork<bpnn::Widths<1, 8, 1>, bpnn::Tanh, bpnn::Sgd>;

/// The plant's own motion. `wear` grows from 0 to 1, and the controller is never told.
double motion(double state, double wear) {
  return (0.7 - 0.4 * wear) * state + (0.2 + 0.4 * wear) * std::sin(2 * state) + 0.3 * wear;
}

/// Returns the tracking error at each tick.
std::vector<double> run(Net net, bool adapt, std::size_t ticks, std::uint64_t seed) {
  bpnn::Random noise(seed);
  std::vector<double> errors(ticks);
  double state = 0;
  for (std::size_t tick = 0; tick < ticks; ++tick) {
    const double wanted = std::sin(0.02 * static_cast<double>(tick));
    const double command = wanted - net.forward({state})[0];

    const double wear = static_cast<double>(tick) / static_cast<double>(ticks);
    state = motion(state, wear) + command + 0.005 * noise.normal();
    errors[tick] = state - wanted;

    if (adapt) {
      net.backward({state - command});  // what the plant did by itself
      net.step();  // returns false and changes nothing if the sample was not finite
    }
  }
  return errors;
}

}  // namespace

int main(int argc, char** argv) try {
  std::size_t ticks = 6000;
  double rate = 0.05;
  const auto [seed, folder] = example::parse_experiment(
      argc, argv, "Controls a drifting plant with a network that learns online.",
      {{"--ticks", &ticks, "Length of the run"}, {"--rate", &rate, "Learning rate"}});

  // Both controllers begin with a good model of the new plant.
  const auto states = example::column(-1.5, 1.5, 100);
  example::Array motions = states;
  for (double& value : motions) {
    value = motion(value, 0);
  }
  bpnn::Network<bpnn::Tanh, bpnn::Sgd> net({1, 8, 1}, {.learning_rate = rate},
                                           {.seed = seed, .initializer = bpnn::NguyenWidrow{}});
  bpnn::train(net, states, motions, {.max_epochs = 500});

  const std::vector<double> fixed = run(Net(net), false, ticks, seed);
  const std::vector<double> adaptive = run(Net(net), true, ticks, seed);
  const std::vector<double> none(ticks);
  std::cout << "RMS tracking error: fixed " << example::rmse(fixed, none) << ", adaptive "
            << example::rmse(adaptive, none) << '\n';
  example::plot(folder / "control", {"Tracking a drifting plant", "tick", "tracking error"},
                {{"fixed controller", {}, fixed}, {"adaptive controller", {}, adaptive}});
} catch (const std::exception& error) {
  return example::fail(error);
}
