#pragma once

// The build puts this header in front of the examples and the larger tests, only to save time. It
// is parsed once, and the functions below are compiled once instead of in each program that calls
// them. No source file depends on it.

#include <bpnn/bpnn.hpp>

// `prefix` is `extern template` to declare the instantiations, and `template` to define them.
#define INSTANTIATE_FIT(prefix)                                                      \
  prefix Fit fit(const Dataset&, const FitOptions&);                                 \
  prefix Fit fit(const Samples<double>&, const Samples<double>&, const FitOptions&); \
  prefix Fit fit_classifier(const Samples<double>&, const std::vector<std::string>&, \
                            const FitOptions&);                                      \
  prefix Fit refit(const Model&, const Dataset&, const FitOptions&);                 \
  prefix Fit refit(const Model&, const Samples<double>&, const Samples<double>&, const FitOptions&)

#define INSTANTIATE_TRAINING_OF(prefix, ...)                                                 \
  prefix Report train(Network<__VA_ARGS__>&, const Samples<double>&, const Samples<double>&, \
                      const TrainOptions&);                                                  \
  prefix std::vector<Report> train_restarts(Network<__VA_ARGS__>&, const Samples<double>&,   \
                                            const Samples<double>&, const TrainOptions&,     \
                                            const RestartOptions&)

#define INSTANTIATE_TRAINING(prefix)                  \
  INSTANTIATE_TRAINING_OF(prefix, Sigmoid, Momentum); \
  INSTANTIATE_TRAINING_OF(prefix, Tanh, Sgd);         \
  INSTANTIATE_TRAINING_OF(prefix, Tanh, LevenbergMarquardt)

namespace bpnn {
INSTANTIATE_FIT(extern template);
INSTANTIATE_TRAINING(extern template);
}  // namespace bpnn
