#pragma once

#include <bpnn/core/topology.hpp>
#include <bpnn/functions/losses.hpp>
#include <bpnn/functions/per_layer.hpp>
#include <bpnn/optimizers/solver.hpp>
#include <bpnn/optimizers/update_rule.hpp>

namespace bpnn {

/// How a network draws its initial weights, and whether it drops units while it learns.
struct NetworkOptions {
  std::uint64_t seed = 0;  ///< Decides the initial weights, every shuffle and the dropped units.
  std::optional<Initializer> initializer{};  ///< By default, one that suits each activation.
  double dropout = 0;  ///< The chance that `forward` and `train` zero a hidden unit for a row.
};

namespace detail {

/// Explains a wrong template argument of a network.
template <class Activation, class Optimizer, class Loss, class Real>
constexpr bool check_arguments() {
  static_assert(Hidden<Activation>::is_valid,
                "bpnn: the first argument of Network must be an activation such as bpnn::Tanh: a "
                "struct with a static name, value(z) and slope(z, y)");
  static_assert(UpdateRule<Optimizer, Real> || Solver<Optimizer, Real>,
                "bpnn: the second argument of Network must be an optimizer such as bpnn::Adam: a "
                "struct with a const update(bpnn::Step<Real>)");
  static_assert(LossFunction<Loss>,
                "bpnn: the third argument of Network must be a loss such as bpnn::SquaredError<>; "
                "float or double comes fourth");
  static_assert(std::same_as<Real, float> || std::same_as<Real, double>,
                "bpnn: the fourth argument of Network must be float or double");
  static_assert(
      !Solver<Optimizer, Real> || GradientSolver<Optimizer, Real> || is_squared_error<Loss>,
      "bpnn: this solver needs bpnn::SquaredError; use bpnn::Lbfgs for other losses");
  return true;
}

template <class Activation, class Optimizer, class Real>
const NetworkOptions& checked_options(const NetworkOptions& options, const Topology& topology) {
  if (!Hidden<Activation>::suits(topology.depth() - 1)) {
    reject("layers: expected ", Hidden<Activation>::size,
           " hidden widths, one for each activation of PerLayer, got ", topology.depth() - 1);
  }
  if (options.initializer) {
    std::visit([](const auto& kind) { validated(kind); }, *options.initializer);
  }
  require_fraction("dropout", options.dropout);
  if (options.dropout > 0 && !UpdateRule<Optimizer, Real>) {
    reject(
        "dropout: expected 0, since a solver needs a loss that is not random; use bpnn::Adam, or "
        "weight_decay");
  }
  return options;
}

}  // namespace detail
}  // namespace bpnn
