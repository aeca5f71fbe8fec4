#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace bpnn {

/// How `fit` trains its networks.
enum class Method {
  automatic,            ///< Tries those that suit the data, and weighs them by held-out error.
  levenberg_marquardt,  ///< With Bayesian regularisation. For regression with small networks.
  lbfgs,                ///< With weight decay.
  adam,                 ///< With decoupled weight decay. Any size.
};

/// Overrides for the choices of `fit` and `fit_classifier`. The activation is their template
/// argument. Name the fields in this order.
struct FitOptions {
  /// The widths of the hidden layers only. An empty vector gives a linear model.
  std::optional<std::vector<std::size_t>> layers{};
  Method method = Method::automatic;     ///< Naming one also saves the time of trying the others.
  std::optional<double> weight_decay{};  ///< In place of each method's own regularisation.
  std::size_t networks = 6;              ///< The most to average. 1 gives the smallest model.
  std::uint64_t seed = 0;                ///< The same seed gives the same model.
  std::size_t threads = 0;               ///< 0 uses every core. The model does not depend on it.
  /// Seconds, roughly; 0 for no limit. If it cuts training short, the model depends on the timing.
  double time_budget = 0;
  /// Called with the share that is done, by one thread at a time. `Progress()` shows a bar.
  std::function<void(double)> progress{};
};

}  // namespace bpnn
