#pragma once

#include <algorithm>
#include <bpnn/model/scaling.hpp>
#include <compare>
#include <cstddef>
#include <vector>

namespace bpnn {

inline constexpr std::size_t max_lag = 1000;      ///< Steps that a dynamic model may look back.
inline constexpr std::size_t max_signals = 1000;  ///< Its inputs and outputs together.

/// One of the values from which a network predicts the next outputs.
struct LaggedValue {
  std::size_t signal = 0;  ///< The system's inputs are counted first, and then its outputs.
  std::size_t lag = 0;     ///< Steps before the predicted one. An output's is at least 1.

  /// By signal, and then by lag.
  auto operator<=>(const LaggedValue&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// A NARX network: a linear function of the `values`, plus a layer of tanh units on the same ones.
struct DynamicNetwork {
  std::vector<LaggedValue> values;  ///< All are standardised.
  std::size_t units = 0;            ///< With none, it is linear.
  /// Those of a `Network` of values, units and outputs, if there are units, and then those of a
  /// `Network` of values and outputs alone.
  std::vector<double> parameters{};

  /// How many earlier rows it reads, and at least 1.
  std::size_t lags() const {
    std::size_t most = 1;
    for (const LaggedValue& value : values) {
      most = std::max(most, value.lag);
    }
    return most;
  }
};

/// How far one output of a run strays from the measurements. Its interval is y ± score * size.
struct RunErrors {
  /// The RMSE at 1, 2, 3... steps after the last measurement. The last holds for all later steps.
  std::vector<double> sizes{};
  std::vector<double> scores{};  ///< As in `Calibration`.
};

/// All that a `DynamicModel` holds, as plain data.
struct DynamicParts {
  /// A standardised output is held within this, so that no run can overflow.
  static constexpr double output_limit = 100;
  /// Likewise a standardised input.
  static constexpr double input_limit = 1e6;

  std::size_t inputs = 0;   ///< Of the system. There may be none.
  std::size_t outputs = 0;  ///< Of the system.
  Scaling scaling{};        ///< Of the inputs, and then the outputs.

  /// For each output, the share of its change from step to step that is not noise. A run begins
  /// with only that share of the measured changes, which a slow system would carry far.
  std::vector<double> trust{};
  /// Each runs on its own predictions. The model gives the mean of their middle half.
  std::vector<DynamicNetwork> networks{};
  /// The share of its error by which a measurement corrects the newest output.
  double gain = 1;
  std::vector<RunErrors> errors{};  ///< One for each output.

  /// How many earlier rows the networks read, and at least 1.
  std::size_t lags() const {
    std::size_t most = 1;
    for (const DynamicNetwork& network : networks) {
      most = std::max(most, network.lags());
    }
    return most;
  }

  /// How many of the lowest networks, and of the highest, are left out of each mean.
  std::size_t trimmed() const { return (networks.size() + 1) / 4; }
};

}  // namespace bpnn
