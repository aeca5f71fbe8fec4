// Teaches: a classifier of your own, with `one_hot`, `CrossEntropy` and dropout. A large network
// learns 200 noisy rows by heart, and is then too sure of itself. Dropout zeroes a random half of
// its hidden units for each row while it learns, so that no unit can rely on the others.
//
//     dropout
//
// Expect a lower loss on new rows with dropout than without. This file needs nothing but bpnn.

#include <bpnn/network.hpp>
#include <iostream>

namespace {

struct Labelled {
  bpnn::Array<double> inputs;
  std::vector<std::size_t> labels;  // 0, 1 or 2
};

/// Each class raises its own third of the 12 inputs a little above the noise.
Labelled simulate(std::size_t rows, bpnn::Random& random) {
  Labelled data{bpnn::Array<double>::from_shape({rows, 12}), std::vector<std::size_t>(rows)};
  for (std::size_t r = 0; r < rows; ++r) {
    data.labels[r] = random.below(3);
    for (std::size_t i = 0; i < 12; ++i) {
      data.inputs(r, i) = 0.5 * random.normal() + (i % 3 == data.labels[r] ? 0.4 : 0);
    }
  }
  return data;
}

}  // namespace

int main() {
  bpnn::Random random(1);
  const Labelled known = simulate(200, random);
  const Labelled fresh = simulate(5000, random);

  for (const double dropout : {0.0, 0.5}) {
    bpnn::Network<bpnn::Relu, bpnn::Adam, bpnn::CrossEntropy> net({12, 64, 64, 3}, {},
                                                                  {.dropout = dropout});
    bpnn::train(net, known.inputs, bpnn::one_hot(known.labels), {.max_epochs = 100});

    // `predict` uses every unit, and gives a probability for each class.
    const bpnn::Array<double> probabilities = net.predict(fresh.inputs);
    double loss = 0;
    for (std::size_t r = 0; r < fresh.labels.size(); ++r) {
      loss -=
          std::log(probabilities(r, fresh.labels[r])) / static_cast<double>(fresh.labels.size());
    }
    std::cout << "dropout " << dropout << ": log loss on new rows " << loss << '\n';
  }
}
