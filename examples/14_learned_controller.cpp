// Teaches: training one network through another, with `input_gradient`, `backward_from` and
// `freeze`. The right command for a plant (the system under control) is unknown, so the controller
// network has no targets. Instead a second network, the model, predicts where a command leads, and
// its error is backpropagated through the model to the controller.
//
//     learned_controller
//
// Expect a tracking error near 0.01 for the new plant, about 0.12 once the plant is worn, and near
// 0.01 again after fine-tuning the model's last layer.

#include <bpnn/bpnn.hpp>
#include <iostream>

#include "support/command_line.hpp"

namespace {

using Rows = bpnn::Array<double>;
using PlantModel = bpnn::Network<bpnn::Tanh, bpnn::LevenbergMarquardt>;  // state, command -> next
using Controller = bpnn::Network<bpnn::Tanh, bpnn::Adam>;                // state, wanted -> command

/// The plant's next state. `wear` is 0 for a new plant, and 1 for a worn one.
double plant(double state, double command, double wear) {
  return 0.3 * std::sin(2 * state) + (1 - 0.3 * wear) * (command + 0.3 * std::tanh(2 * command));
}

Rows random_pairs(std::size_t rows, double reach, bpnn::Random& random) {
  Rows pairs = Rows::from_shape({rows, 2});
  std::ranges::generate(pairs, [&] { return random.uniform(-reach, reach); });
  return pairs;
}

void fit_model(PlantModel& model, std::size_t trials, double wear, bpnn::Random& random) {
  const Rows tried = random_pairs(trials, 1.5, random);
  std::vector<double> reached(trials);
  for (std::size_t r = 0; r < trials; ++r) {
    reached[r] = plant(tried(r, 0), tried(r, 1), wear);
  }
  bpnn::train(model, tried, reached, {.max_epochs = 50, .weight_decay = 1e-7});
}

/// The model never takes a step here, so only the controller learns.
void train_controller(Controller& controller, PlantModel& model, bpnn::Random& random) {
  for (int step = 0; step < 3000; ++step) {
    const Rows tasks = random_pairs(32, 1, random);
    Rows tried = tasks;
    xt::col(tried, 1) = xt::col(controller.forward(tasks), 0);
    model.forward(tried);
    model.backward(xt::col(tasks, 1));  // the error of the predicted state against the wanted one
    controller.backward_from(xt::col(model.input_gradient(), 1));  // its derivative by the command
    controller.step(1 - step / 3000.0);
  }
}

/// The root mean square error of the real plant as it follows a sine.
double tracking_error(const Controller& controller, double wear) {
  constexpr int ticks = 500;
  double state = 0;
  double squares = 0;
  for (int tick = 0; tick < ticks; ++tick) {
    const double wanted = 0.9 * std::sin(0.05 * tick);
    state = plant(state, controller.predict({state, wanted})(0), wear);
    squares += std::pow(state - wanted, 2);
  }
  return std::sqrt(squares / ticks);
}

}  // namespace

int main(int argc, char** argv) try {
  std::size_t seed = 0;
  example::parse(argc, argv, "Trains a controller through a network model of its plant.",
                 {{"--seed", &seed, "The random seed of the initial weights and the trials"}});
  bpnn::Random random(seed);
  PlantModel model({2, 12, 1}, {}, {.seed = seed});
  Controller controller({2, 16, 1}, {.learning_rate = 0.03}, {.seed = seed});

  fit_model(model, 400, 0, random);
  train_controller(controller, model, random);
  std::cout << "RMS tracking error: new plant " << tracking_error(controller, 0) << ", worn plant "
            << tracking_error(controller, 1);

  // 30 trials are too few for all 49 parameters, but enough for the last layer's 13.
  model.freeze(0);
  fit_model(model, 30, 1, random);
  train_controller(controller, model, random);
  std::cout << ", after tuning " << tracking_error(controller, 1) << '\n';
} catch (const std::exception& error) {
  return example::fail(error);
}
