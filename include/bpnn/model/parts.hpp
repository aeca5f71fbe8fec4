#pragma once

#include <bpnn/data/schema.hpp>
#include <bpnn/model/bounds.hpp>
#include <bpnn/model/uncertainty.hpp>

namespace bpnn {

inline constexpr std::size_t max_networks = 100;  ///< In one model.

/// All that a `Model` holds, as plain data. Files and exports are written from this.
struct ModelParts {
  std::size_t inputs = 0;       ///< Values in one sample.
  std::size_t outputs = 0;      ///< Values in one prediction.
  std::vector<Member> members;  ///< Each output is the weighted mean of the members that give it.
  Schema schema{};              ///< The names. Any of its lists may be empty.
  Domain domain{};              ///< It covers every input, or is empty if it is unknown.
  Uncertainty uncertainty{};    ///< For intervals.
  /// For each input, +1 if the outputs can only rise with it, -1 if only fall, or 0. Empty if all
  /// are 0. The weights already obey it; `refit` needs to know it.
  std::vector<int> monotonic{};
  /// A NaN in a column that had no gaps in training makes every output NaN, unless this is set.
  bool guesses_gaps = false;
  /// For each output, the range to which predictions and intervals are limited. Empty if none is.
  std::vector<Bounds> bounds{};

  /// The real numbers that an export stores: one score for each output, and all the rest.
  std::size_t parameter_count() const {
    std::size_t count = 0;
    for (const auto* networks : {&members, &uncertainty.networks}) {
      for (const Member& member : *networks) {
        count += member.parameter_count();
      }
    }
    for (const ColumnDomain& column : domain) {
      // Only intervals use the middle.
      count += column.categories > 0 ? 0 : uncertainty.outputs.empty() ? 2 : 3;
    }
    for (const Calibration& known : uncertainty.outputs) {
      count += 3 + known.worth.size();
    }
    for (const Bounds& ends : bounds) {
      count += (std::isfinite(ends.low) ? 1 : 0) + (std::isfinite(ends.high) ? 1 : 0);
    }
    return count;
  }
};

}  // namespace bpnn
