#pragma once

#include <bpnn/fit/learners/any_loss.hpp>
#include <bpnn/fit/learners/any_network.hpp>
#include <functional>

namespace bpnn::detail {

struct CategoryStatistics;
struct EncodingPlan;
struct Split;

/// The code that depends on the activation and the loss. All the rest of `fit` is compiled once.
struct Engines {
  LossFactory solver_loss;
  AnyActivation solver_activation;
  NetworkFactory stochastic_network;
  AnyActivation stochastic_activation;
  /// Only data with a schema needs it, so that a fit of arrays does not compile it.
  std::function<std::shared_ptr<const CategoryStatistics>(const Split&, const EncodingPlan&)>
      statistics{};
};

/// `Activation` is void for the defaults.
template <class Activation, class Loss>
BPNN_API Engines engines_for() {
  static_assert(std::is_void_v<Activation> || ActivationFunction<Activation>,
                "bpnn: the template argument of fit must be an activation such as bpnn::Tanh");
  using Smooth = std::conditional_t<std::is_void_v<Activation>, Tanh, Activation>;
  using Deep = std::conditional_t<std::is_void_v<Activation>, Relu, Activation>;
  return {make_loss<Smooth, Loss>, Smooth{}, NetworkWith<Deep>::make, Deep{}};
}

BPNN_PREBUILT(Engines engines_for<void, SquaredError<>>());
BPNN_PREBUILT(Engines engines_for<void, CrossEntropy>());

}  // namespace bpnn::detail
