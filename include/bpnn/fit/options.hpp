#pragma once

#include <bpnn/model/bounds.hpp>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace bpnn {

/// How `fit` trains its networks.
enum class Method {
  automatic,            ///< Tries those that suit the data, and weighs them by held-out error.
  levenberg_marquardt,  ///< With Bayesian regularisation. For regression with small networks.
  lbfgs,                ///< A quasi-Newton method, for small networks.
  adam,                 ///< Mini-batch gradient descent with early stopping. Any size.
};

/// Overrides for the choices of `fit` and `fit_classifier`. The activation is their template
/// argument. Name the fields in this order.
struct FitOptions {
  /// The widths of the hidden layers only. An empty vector gives a linear model.
  std::optional<std::vector<std::size_t>> layers{};
  Method method = Method::automatic;  ///< Naming one also saves the time of trying the others.
  /// An L2 penalty in place of each method's own regularisation. As in `TrainOptions`, it adds this
  /// times half the sum of squared weights to the mean loss, which is on standardised data.
  std::optional<double> weight_decay{};
  std::size_t networks = 40;  ///< The most to average. With 1, it is trained on all rows.
  std::uint64_t seed = 0;     ///< The same seed gives the same model.
  std::size_t threads = 0;    ///< 0 uses every core. The model does not depend on it.
  /// Seconds, roughly; 0 for no limit. If it cuts training short, the model depends on the timing.
  double time_budget = 0;
  /// Called with the share that is done, about ten times a second and by one thread at a time.
  /// `Progress()` shows a bar on a terminal.
  std::function<void(double)> progress{};
  /// The most numbers that the model may store, as `Model::parameter_count` counts; 0 for no limit.
  /// Within it, the model is the smallest that the held-out rows cannot tell from the largest.
  std::size_t max_parameters = 0;
  /// For each input or each column: +1 if the outputs may only rise with it, -1 if only fall, or 0.
  /// For two classes it constrains the probability of the second.
  std::vector<int> monotonic{};
  std::vector<std::string> increasing{};  ///< Columns that are +1 in `monotonic`, by name.
  std::vector<std::string> decreasing{};  ///< Columns that are -1 in `monotonic`, by name.
  /// Whether the rows are a series in time order, which is cross-validated in contiguous blocks. By
  /// default a series is recognised by an input that wanders.
  std::optional<bool> series{};
  /// The range of each target, or one range for all. By default a target that piles up against 0, 1
  /// or 100 has that bound. `{bpnn::Bounds{}}` gives none.
  std::vector<Bounds> bounds{};
  /// Asked about ten times a second, by one thread at a time. If it returns true, `fit` throws
  /// `Stopped`.
  std::function<bool()> should_stop{};
  /// Scales the work, from 0.01 to 100: 0.2 gives a quick look, and 10 the most accurate model.
  /// Unlike a `time_budget`, it gives the same model every time.
  double effort = 1;
};

/// `FitOptions::should_stop` ended a fit.
class Stopped : public std::runtime_error {
 public:
  Stopped() : runtime_error("bpnn: the fit was stopped, as should_stop asked") {}
};

}  // namespace bpnn
