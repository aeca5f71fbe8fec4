#pragma once

#include <bpnn/io/export/c/constants.hpp>
#include <bpnn/io/export/cycles.hpp>
#include <bpnn/io/export/export_size.hpp>

namespace bpnn::detail {

inline std::size_t array_bytes(const CArrays& arrays, std::size_t code_bytes,
                               std::size_t real_bytes) {
  return arrays.codes.size() * code_bytes + arrays.numbers.size() * real_bytes;
}

/// Bytes of code for networks that use these steps and the activations of `arrays`, from builds
/// with avr-gcc 5.4 and avr-libc 2.0.
inline std::size_t network_code_bytes(unsigned steps, const CArrays& arrays) {
  const bool exponential = (steps & (c_exponential | c_softmax)) != 0 || calls("exp", arrays) ||
                           calls("tanh", arrays) || calls("erfc", arrays);
  const std::initializer_list<std::pair<bool, std::size_t>> costs{
      {true, 2400},  // start-up, float arithmetic and the layers
      {(steps & c_logarithm) != 0, 470},
      {(steps & c_clipped) != 0, 270},
      {(steps & c_lookup) != 0, 550},
      {(steps & c_embedding) != 0, 650},
      {(steps & c_offsets) != 0, 450},
      {(steps & c_softmax) != 0, 160},
      {(steps & c_spread) != 0, 600},
      {exponential, 650},
      {calls("tanh", arrays), 90},
      {calls("erfc", arrays), 270}};
  std::size_t bytes = 0;
  for (const auto& [applies, cost] : costs) {
    bytes += applies ? cost : 0;
  }
  return bytes;
}

inline ExportSize export_size(const Model& model, const CConstants& constants,
                              std::size_t real_bytes) {
  // Measured like the networks' code.
  constexpr std::size_t bounds_code = 180;
  constexpr std::size_t range_code = 300;
  constexpr std::size_t interval_code = 850;
  constexpr std::size_t self_test_code = 260;
  const unsigned steps = constants.prediction.steps | constants.interval.steps;
  const std::size_t call_frames = (steps & (c_embedding | c_offsets)) != 0 ? 240 : 200;

  const auto bytes = [&](const CArrays& arrays) {
    return array_bytes(arrays, constants.code_bytes, real_bytes);
  };
  const std::size_t limits = constants.has_bounds() ? bytes(constants.bounds) + bounds_code : 0;
  ExportSize size;
  size.flash = bytes(constants.prediction) + limits +
               network_code_bytes(constants.prediction.steps, constants.prediction);
  size.full_flash =
      bytes(constants.prediction) + limits + bytes(constants.range) + bytes(constants.interval) +
      bytes(constants.self_test) + network_code_bytes(steps, constants.interval) + self_test_code +
      (model.has_range() ? range_code : 0) + (model.has_intervals() ? interval_code : 0);
  // The arrays of the self-test and of the interval, beside those of the layers.
  const std::size_t locals = std::max(model.inputs() + 2 * model.outputs(),
                                      model.has_intervals() ? 4 * model.outputs() : 0);
  size.stack = (2 * constants.widest() + locals) * real_bytes + call_frames;
  constexpr CyclePrices prices{.call = 500,
                               .weight = 240,
                               .weight_on_zero = 110,
                               .unit = 320,
                               .curve = 2900,
                               .flag = 600,
                               .number = 1200,
                               .clip = 2500,
                               .lookup = 1500,
                               .lookup_value = 700,
                               .knot = 0,
                               .exponential = 2700};
  if (real_bytes == sizeof(float)) {
    size.cycles = CycleCount::of(constants.program, prices, model.has_range());
  }
  return size;
}

}  // namespace bpnn::detail
