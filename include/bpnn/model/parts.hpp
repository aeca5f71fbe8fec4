#pragma once

#include <bpnn/data/schema.hpp>
#include <bpnn/model/bounds.hpp>
#include <bpnn/model/group_offsets.hpp>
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
  GroupOffsets offsets{};  ///< They apply to the members' mean, before the bounds.
  /// A typical sample, with which `explain` compares. Empty if it is unknown.
  std::vector<double> typical{};

  /// For each input, whether NaN in it means a missing value, and not a NaN result.
  std::vector<bool> inputs_that_take_gaps() const {
    std::vector<bool> takes(inputs, guesses_gaps);
    for (const ColumnDomain& column : domain) {
      for (std::size_t i = 0; i < column.inputs(); ++i) {
        takes[column.first + i] = guesses_gaps || column.had_gaps || column.is_position ||
                                  i + column.further >= column.inputs();
      }
    }
    return takes;
  }

  /// The real numbers that an export stores: one score for each output, and all the rest.
  std::size_t parameter_count() const {
    std::size_t count = offsets.table.values.size() + offsets.narrowing.size();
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
