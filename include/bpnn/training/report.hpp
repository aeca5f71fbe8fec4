#pragma once

#include <bpnn/core/errors.hpp>
#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace bpnn {

/// Why training ended.
enum class Stop {
  epoch_limit,  ///< `max_epochs` were run.
  goal,         ///< The loss fell below the goal.
  callback,     ///< `on_epoch` returned false.
  diverged,     ///< The loss or the weights overflowed. The last finite weights are kept.
  converged,    ///< The solver found no better weights.
  patience,     ///< The validation loss stopped improving.
};

/// The reason in a few words.
inline std::string_view describe(Stop stop) {
  switch (stop) {
    case Stop::epoch_limit:
      return "reached the epoch limit";
    case Stop::goal:
      return "reached the goal";
    case Stop::callback:
      return "stopped by the callback";
    case Stop::diverged:
      return "diverged (lower the learning rate or scale the data)";
    case Stop::converged:
      return "converged";
    case Stop::patience:
      return "stopped improving on the validation set";
  }
  return "";
}

/// Writes `describe(stop)`.
inline std::ostream& operator<<(std::ostream& out, Stop stop) { return out << describe(stop); }

/// The outcome of one call to `train`.
struct Report {
  double loss = 0;         ///< The mean loss of the returned weights, without any weight decay.
  std::size_t epochs = 0;  ///< Epochs completed in this call.
  Stop stop = Stop::epoch_limit;  ///< Not converging is a result, never an exception.
  /// Each epoch's mean loss. For update rules it is taken while the weights change.
  std::vector<double> history;
  std::vector<double> validation_history;  ///< After each epoch, if there is a validation set.
  double validation_loss = 0;              ///< Of the returned weights, likewise.
  /// The epoch whose weights validation kept, from 1. It is 0 if they are from an earlier call.
  std::size_t best_epoch = 0;
  std::uint64_t seed = 0;  ///< The network's seed, which repeats this run.

  /// One line for people to read.
  std::string summary() const {
    std::string line = detail::text(describe(stop), " after ", epochs,
                                    epochs == 1 ? " epoch" : " epochs", "; loss ", loss);
    if (best_epoch > 0) {
      line += detail::text("; kept epoch ", best_epoch, ", validation loss ", validation_loss);
    } else if (!validation_history.empty()) {
      line += detail::text("; kept an earlier call's weights, validation loss ", validation_loss);
    }
    return line;
  }
};

/// Writes `report.summary()`.
inline std::ostream& operator<<(std::ostream& out, const Report& report) {
  return out << report.summary();
}

}  // namespace bpnn
