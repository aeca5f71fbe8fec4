#pragma once

#include <bpnn/io/export/c/printer.hpp>
#include <bpnn/io/export/c/reals.hpp>
#include <bpnn/io/export/c/self_test.hpp>
#include <bpnn/io/export/lowering.hpp>

// Lays a model out as one pair of arrays for each function of an exported header.
namespace bpnn::detail {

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

/// All the constants of a header. A program links only those of the functions that it calls.
struct CConstants {
  Program program;
  CArrays prediction;
  CArrays bounds;
  CArrays range;
  CArrays interval;
  CArrays self_test;
  std::size_t code_bytes;  ///< Of the smallest integer that holds each code, and counts the inputs.

  CConstants(const Model& model, bool single_precision, double level)
      : program(lowered(model.parts(), single_precision ? Arithmetic::floats : Arithmetic::doubles,
                        level)),
        range(range_arrays(model.parts())),
        self_test(self_test_arrays(model, single_precision)) {
    CPrinter(program, prediction, bounds).print_all(program.prediction);
    interval.activations = prediction.activations;  // one function of the header holds them all
    CPrinter(program, interval, bounds).print_all(program.interval);
    std::size_t largest = model.inputs() + model.outputs();
    for (const CArrays* arrays : {&prediction, &interval}) {
      largest =
          arrays->codes.empty() ? largest : std::max(largest, std::ranges::max(arrays->codes));
    }
    code_bytes = code_bytes_for(largest);
  }

  bool has_bounds() const { return !bounds.numbers.empty(); }
  std::size_t widest() const { return std::max(prediction.widest, interval.widest); }
};

}  // namespace bpnn::detail
