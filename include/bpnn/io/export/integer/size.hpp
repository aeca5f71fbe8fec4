#pragma once

#include <bpnn/io/export/cycles.hpp>
#include <bpnn/io/export/export_size.hpp>
#include <bpnn/io/export/integer/model.hpp>

// The bytes of code and the cycles here are from builds with avr-gcc 5.4, and runs in simavr.
namespace bpnn::detail {

/// With the start-up code and the curves, for networks that use these steps.
inline std::size_t integer_code_bytes(unsigned steps, std::size_t outputs) {
  using Step = IntegerShape::Step;
  // clang-format off
  const std::initializer_list<std::pair<Step, std::size_t>> costs{
      {Step::Flag, 40}, {Step::Logarithmic, 270}, {Step::Clipped, 180}, {Step::MarksGaps, 50},
      {Step::Lookup, 180}, {Step::Embedded, 310}, {Step::Curved, 100}, {Step::Softmax, 370},
      {Step::Exponential, 150}, {Step::Shifted, 80}, {Step::Grouped, 550}};
  // clang-format on
  std::size_t bytes = outputs > 1 ? 1840 : 1600;
  for (const auto& [step, cost] : costs) {
    bytes += (steps & step) != 0 ? cost : 0;
  }
  return bytes;
}

inline ExportSize integer_size(const IntegerModel& fixed, const Words& self_test) {
  constexpr CyclePrices prices{.call = 300,
                               .weight = 42,
                               .weight_on_zero = 42,
                               .unit = 350,
                               .curve = 250,
                               .flag = 170,
                               .number = 640,
                               .clip = 540,
                               .lookup = 280,
                               .lookup_value = 180,
                               .knot = 10,
                               .exponential = 900};
  const Model& model = fixed.integers().model();
  const IntegerShape& shape = fixed.shape();
  const std::size_t outputs = model.outputs();
  const bool is_flat = model.inputs() == 1;

  ExportSize size{.error = fixed.error()};
  std::size_t code = 0;
  std::size_t more_code = 0;  // of the other functions
  if (fixed.is_table()) {
    code = is_flat ? 630 : 1000;
    more_code = model.has_intervals() ? 1650 + code : 450;
    size.cycles = is_flat ? 420 + 130 * outputs : 600 + 350 * outputs;
  } else {
    code = integer_code_bytes(shape.PredictionSteps, outputs);
    more_code = integer_code_bytes(shape.PredictionSteps | shape.IntervalSteps, outputs) - code +
                500 + (model.has_intervals() ? 2400 : 0) +
                ((shape.IntervalSteps & IntegerShape::Spread) != 0 ? 450 : 0);
    size.cycles = CycleCount::of(fixed.program(), prices, model.has_range());
  }
  size.flash = fixed.prediction_words().bytes() + code;
  size.full_flash = size.flash + more_code + fixed.interval_words().bytes() +
                    fixed.range_words().bytes() + self_test.bytes();
  // The state, the arrays of the self-test, and the frames of the calls.
  size.stack = 4 * (std::size_t{shape.Widest} + shape.MostSums + 4 * outputs + model.inputs()) +
               (fixed.is_table() ? 90 : 170);
  return size;
}

}  // namespace bpnn::detail
