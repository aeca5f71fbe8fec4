#pragma once

#include <bpnn/io/export/c/arrays.hpp>
#include <bpnn/io/export/c/self_test.hpp>

// Lays a model out as one pair of arrays for each function of an exported header.
namespace bpnn::detail {

inline CArrays prediction_arrays(const ModelParts& parts, bool single_precision) {
  CArrays arrays;
  for (const bool takes_gaps : parts.inputs_that_take_gaps()) {
    arrays.codes.push_back(takes_gaps ? 1 : 0);
  }
  const CommonOffset common_offset(parts.members, parts.outputs);
  arrays.add_networks(parts.members, common_offset.subtracted, single_precision);
  if (std::ranges::any_of(common_offset.added, [](double value) { return value != 0; })) {
    arrays.steps |= c_common_offset;
    arrays.add_numbers(common_offset.added);
  }
  if (const GroupOffsets& offsets = parts.offsets; offsets.table.width > 0) {
    arrays.steps |= c_offsets;
    arrays.add_codes({offsets.table.input, offsets.table.rows()});
    arrays.add_numbers(offsets.table.values);
    for (const bool multiplies : offsets.multiplies) {
      arrays.add_steps({{c_exponential, multiplies}});
    }
    arrays.codes.push_back(offsets.normalises ? 1 : 0);
  }
  return arrays;
}

/// For each output, whether it has a low and a high end, and those ends. Empty if none has any.
inline CArrays bounds_arrays(const ModelParts& parts, bool single_precision) {
  CArrays arrays;
  for (const Bounds& ends : single_precision ? float_bounds(parts.bounds) : parts.bounds) {
    for (const double end : {ends.low, ends.high}) {
      arrays.codes.push_back(std::isfinite(end) ? 1 : 0);
      if (std::isfinite(end)) {
        arrays.numbers.push_back(end);
      }
    }
  }
  return arrays.numbers.empty() ? CArrays() : arrays;
}

inline bool has_further_inputs(const ModelParts& parts) {
  return std::ranges::any_of(parts.domain,
                             [](const ColumnDomain& column) { return column.further > 0; });
}

/// Only intervals need each column's middle.
inline CArrays range_arrays(const ModelParts& parts) {
  CArrays arrays;
  for (const ColumnDomain& column : parts.domain) {
    arrays.add_codes({column.categories, column.had_gaps ? 0U : 1U});
    if (has_further_inputs(parts) && column.categories == 0) {
      arrays.codes.push_back(column.further);
    }
    if (column.categories == 0 && parts.uncertainty.outputs.empty()) {
      arrays.add_numbers(std::array{column.low, column.high});
    } else if (column.categories == 0) {
      arrays.add_numbers(std::array{column.low, column.middle, column.high});
    }
  }
  return arrays;
}

/// Its list of activations continues that of the `prediction`.
inline CArrays interval_arrays(const ModelParts& parts, bool single_precision, double level,
                               const CArrays& prediction) {
  CArrays arrays;
  arrays.activations = prediction.activations;
  const std::vector<Calibration>& outputs = parts.uncertainty.outputs;
  if (outputs.empty()) {
    return arrays;
  }
  arrays.add_networks(parts.uncertainty.networks, std::vector(parts.outputs, 0.0),
                      single_precision);
  const bool averaged = (prediction.steps & c_shared) != 0;
  const bool spreads = averaged && std::ranges::any_of(outputs, [](const Calibration& known) {
                         return known.spread_weight > 0;
                       });
  for (const Calibration& known : outputs) {
    arrays.numbers.push_back(known.noise);
    if (spreads) {
      arrays.steps |= c_spread;
      arrays.add_steps({{c_exponential, known.logarithm}});
      arrays.numbers.push_back(known.spread_weight);
    }
  }
  arrays.add_numbers(parts.offsets.narrowing);
  for (std::size_t c = 0; c < parts.domain.size(); ++c) {
    for (const Calibration& known : outputs) {
      arrays.numbers.push_back(known.worth[c]);
    }
  }
  for (const Calibration& known : outputs) {
    arrays.add_steps({{c_exponential, known.logarithm}});
    arrays.numbers.push_back(known.score_at(level));
  }
  return arrays;
}

/// All the constants of a header. A program links only those of the functions that it calls.
struct CConstants {
  CArrays prediction;
  CArrays bounds;
  CArrays range;
  CArrays interval;
  CArrays self_test;
  std::size_t code_bytes;  ///< Of the smallest integer that holds each code, and counts the inputs.

  CConstants(const Model& model, bool single_precision, double level)
      : prediction(prediction_arrays(model.parts(), single_precision)),
        bounds(bounds_arrays(model.parts(), single_precision)),
        range(range_arrays(model.parts())),
        interval(interval_arrays(model.parts(), single_precision, level, prediction)),
        self_test(self_test_arrays(model, single_precision)) {
    std::size_t largest = model.inputs() + model.outputs();
    for (const CArrays* arrays : {&prediction, &interval}) {
      largest =
          arrays->codes.empty() ? largest : std::max(largest, std::ranges::max(arrays->codes));
    }
    code_bytes = largest <= 0xFF ? 1 : largest <= 0xFFFF ? 2 : 4;
  }

  bool has_bounds() const { return !bounds.numbers.empty(); }
  std::size_t widest() const { return std::max(prediction.widest, interval.widest); }
};

}  // namespace bpnn::detail
