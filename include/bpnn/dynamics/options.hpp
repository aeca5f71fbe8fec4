#pragma once

#include <bpnn/core/xtensor.hpp>
#include <bpnn/fit/options.hpp>

namespace bpnn {

/// One unbroken log of a system, with a row for each step of time. A single column may be flat.
struct Record {
  Array<double> inputs;   ///< (rows, inputs). For no inputs, it is (rows, 0).
  Array<double> outputs;  ///< (rows, outputs). NaN is a missing measurement.
};

/// Overrides for the choices of `fit_dynamics`. Name the fields in this order.
struct DynamicsOptions {
  /// How many earlier values of each output a prediction reads.
  std::optional<std::size_t> output_lags{};
  /// How many values of each input it reads, from the dead time back.
  std::optional<std::size_t> input_lags{};
  /// For each input, or one for all, the steps before it acts on an output. With 0 it acts in its
  /// own row. By default they are found.
  std::vector<std::size_t> dead_times{};
  std::uint64_t seed = 0;                  ///< The same seed gives the same model.
  std::size_t threads = 0;                 ///< 0 uses every core. The model does not depend on it.
  double time_budget = 0;                  ///< As in `FitOptions`.
  std::function<void(double)> progress{};  ///< As in `FitOptions`.
  std::function<bool()> should_stop{};     ///< As in `FitOptions`.
};

}  // namespace bpnn
