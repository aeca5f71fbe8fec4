#pragma once

#include <bpnn/io/export/c/arrays.hpp>
#include <ostream>

namespace bpnn {

/// The memory that an exported header needs, in bytes. The constants are counted exactly. The code
/// is estimated for an 8-bit AVR at -Os, with the arithmetic and maths functions that it links.
struct ExportSize {
  std::size_t flash = 0;       ///< For a program that calls only `NAME_predict`.
  std::size_t full_flash = 0;  ///< With the interval, the range check and the self-test too.
  std::size_t stack = 0;       ///< For the function that needs the most.

  /// Prints all three as a phrase.
  friend std::ostream& operator<<(std::ostream& out, const ExportSize& size) {
    return out << detail::text("about ", size.flash, " bytes of flash (", size.full_flash,
                               " with every function) and ", size.stack, " of stack");
  }
};

namespace detail {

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
  constexpr std::size_t range_code = 300;
  constexpr std::size_t interval_code = 850;
  constexpr std::size_t self_test_code = 260;
  constexpr std::size_t call_frames = 200;

  const auto bytes = [&](const CArrays& arrays) {
    return array_bytes(arrays, constants.code_bytes, real_bytes);
  };
  ExportSize size;
  size.flash = bytes(constants.prediction) +
               network_code_bytes(constants.prediction.steps, constants.prediction);
  size.full_flash = bytes(constants.prediction) + bytes(constants.range) +
                    bytes(constants.interval) + bytes(constants.self_test) +
                    network_code_bytes(constants.prediction.steps | constants.interval.steps,
                                       constants.interval) +
                    self_test_code + (model.has_range() ? range_code : 0) +
                    (model.has_intervals() ? interval_code : 0);
  // The arrays of the self-test and of the interval, beside those of the layers.
  const std::size_t locals = std::max(model.inputs() + 2 * model.outputs(),
                                      model.has_intervals() ? 4 * model.outputs() : 0);
  size.stack = (2 * constants.widest() + locals) * real_bytes + call_frames;
  return size;
}

}  // namespace detail
}  // namespace bpnn
