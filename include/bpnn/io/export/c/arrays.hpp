#pragma once

#include <bpnn/io/export/precision.hpp>

// The constant arrays that the C code in runtime.hpp reads from start to end.
namespace bpnn::detail {

/// The optional steps of the C code. The codes say which apply at each place.
enum CStep : std::uint16_t {
  c_scaled = 1,
  c_logarithm = 2,
  c_clipped = 4,
  c_marks_gaps = 8,
  c_lookup = 16,
  c_exponential = 32,
  c_shared = 64,
  c_softmax = 128,
  c_common_offset = 256,
  c_spread = 512,
  c_noise = 1024,
  c_offsets = 2048,
  c_embedding = 4096,
};

/// Two arrays that are read side by side.
struct CArrays {
  std::vector<std::size_t> codes;  ///< Counts, indices and sets of `CStep`.
  std::vector<double> numbers;
  unsigned steps = 0;                         ///< Every `CStep` that it uses.
  std::vector<std::string_view> activations;  ///< C expressions. Codes give positions in this.
  std::size_t widest = 1;                     ///< Units in its widest layer.

  void add_codes(std::initializer_list<std::size_t> more) { codes.insert(codes.end(), more); }
  void add_numbers(std::span<const double> more) {
    numbers.insert(numbers.end(), more.begin(), more.end());
  }

  /// Adds a code that holds those of the steps that apply.
  void add_steps(std::initializer_list<std::pair<CStep, bool>> choices) {
    unsigned chosen = 0;
    for (const auto& [step, applies] : choices) {
      chosen |= applies ? unsigned{step} : 0U;
    }
    codes.push_back(chosen);
    steps |= chosen;
  }
};

/// Whether an activation of the arrays calls this function of the maths library.
inline bool calls(std::string_view function, const CArrays& arrays) {
  return std::ranges::any_of(arrays.activations, [function](std::string_view expression) {
    return expression.find(function) != std::string_view::npos;
  });
}

}  // namespace bpnn::detail
