#pragma once

// Include doublefann.h or floatfann.h first. The two share their symbols, so a program has one.

#include <memory>

#include "../workload.hpp"

/// FANN with exact sigmoids, a linear output and plain online training on the squared error.
class Fann {
 public:
  Fann(const workload::Sizes& sizes, float rate, float momentum) {
    const std::vector<unsigned> widths(sizes.begin(), sizes.end());
    net_.reset(fann_create_standard_array(static_cast<unsigned>(widths.size()), widths.data()));
    fann_set_activation_function_hidden(get(), FANN_SIGMOID);
    fann_set_activation_steepness_hidden(get(), 0.5);  // FANN doubles it
    fann_set_activation_function_output(get(), FANN_LINEAR);
    fann_set_activation_steepness_output(get(), 1);
    fann_set_training_algorithm(get(), FANN_TRAIN_INCREMENTAL);
    fann_set_train_error_function(get(), FANN_ERRORFUNC_LINEAR);
    fann_set_learning_rate(get(), rate);
    fann_set_learning_momentum(get(), momentum);
  }

  fann* get() { return net_.get(); }

  void time_epochs(benchmark::State& state, workload::Data<fann_type> data) {
    for ([[maybe_unused]] auto iteration : state) {
      for (std::size_t r = 0; r < data.rows(); ++r) {
        fann_train(get(), data.x.data() + r * data.x.shape(1), data.y.data() + r * data.y.shape(1));
      }
    }
    workload::count_samples(state, data.rows());
  }

 private:
  std::unique_ptr<fann, decltype(&fann_destroy)> net_{nullptr, fann_destroy};
};
