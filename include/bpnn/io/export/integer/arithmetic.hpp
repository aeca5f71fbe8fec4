#pragma once

#include <bpnn/io/export/integer/curves.hpp>
#include <bpnn/io/export/integer/shared_code.hpp>

// The arithmetic of an integer header. It holds for an `int` of 16 bits too. Like every
// compiler, it takes integers to be in two's complement, and >> to keep the sign.
//
// A *fraction* is a uint16_t that counts 65536ths, and so do logarithms, which are to base 2. Each
// function keeps the direction of its exact form in every argument, so a monotonic model stays so.
namespace bpnn::detail {

struct IntegerArithmetic {
  static constexpr std::int32_t Missing = std::numeric_limits<std::int32_t>::min();
  /// Results saturate here, so that the sum or difference of two cannot overflow.
  static constexpr std::int32_t Largest = std::int32_t{1} << 29;
  /// A probability of 1.
  static constexpr std::int32_t Certain = 100'000;
  /// The logarithm of e.
  static constexpr std::int32_t LogE = 94'548;

  const std::uint16_t* LogCurve = unit_curves().logarithm.data();
  const std::uint16_t* ExpCurve = unit_curves().exponential.data();
  const std::uint16_t* ClipCurve = unit_curves().clip.data();
  const std::uint16_t* HypotenuseCurve = unit_curves().hypotenuse.data();

  const std::uint16_t* Ranges = fixed_ranges().data();

  /// The ends of all results, of those that cannot be negative, and of the steps of `power`.
  static const Words& fixed_ranges() {
    static const Words ranges = [] {
      Words words;
      for (const std::int32_t end : {-Largest, Largest, 0, Largest, -31 * 65536, 0}) {
        words.add_long(end);
      }
      return words;
    }();
    return ranges;
  }

  static std::uint16_t word_at(const std::uint16_t* at) { return *at; }

  // clang-format off
  // NOLINTBEGIN(readability-*)
  // An AVR has its own forms of these three, which give the same.
  BPNN_SHARED_CODE(portable_code,
    int32_t long_at(const uint16_t* at) {
      return (int32_t)((uint32_t)word_at(at + 1) << 16 | word_at(at));
    }

    // The nearest integer to the product with a fraction.
    int32_t times(int32_t value, uint16_t share) {
      const uint32_t low = (uint32_t)(uint16_t)value * share + 0x8000u;
      return (int32_t)(int16_t)((uint32_t)value >> 16) * share + (int32_t)(low >> 16);
    }

    // Each product loses its lowest byte, which leaves room for 511 of the largest.
    int32_t dot(const uint16_t* weights, const int16_t* values, uint16_t count) {
      int32_t sum = 0;
      for (; count > 0; --count) sum += ((int32_t)(int16_t)word_at(weights++) * *values++) >> 8;
      return sum;
    }
  )

  BPNN_SHARED_CODE(arithmetic_code,
    int32_t limited(int32_t value, const uint16_t* ends) {
      int32_t end = long_at(ends);
      if (value < end) return end;
      end = long_at(ends + 2);
      return value > end ? end : value;
    }

    int32_t saturated(int32_t value) { return limited(value, Ranges); }
    int32_t as_size(int32_t value) { return limited(value, Ranges + 4); }

    int32_t shifted(int32_t value, int8_t left) {
      return left < 0 ? value >> -left : (int32_t)((uint32_t)value << left);
    }

    // For a whole below 2^31. It saturates.
    uint16_t fraction(uint32_t part, uint32_t whole) {
      uint16_t result = 0;
      if (part >= whole) return 0xFFFFu;
      for (uint8_t bits = 16; bits > 0; --bits) {
        part <<= 1;
        result = (uint16_t)(result << 1);
        if (part >= whole) {
          part -= whole;
          result |= 1;
        }
      }
      return result;
    }

    // The rise wraps where it is negative, which adds `along` to the product.
    uint16_t between(uint16_t from, uint16_t to, uint16_t along) {
      const uint16_t start = to < from ? (uint16_t)(from - along) : from;
      return (uint16_t)(start + (((uint32_t)(uint16_t)(to - from) * along + 0x8000u) >> 16));
    }

    // The segment of a quadratic B-spline that three points control, by de Boor's algorithm.
    uint16_t curve(const uint16_t* points, uint16_t along) {
      const uint16_t middle = word_at(points + 1), half = along >> 1;
      const uint16_t before = between(word_at(points), middle, half | 0x8000u);
      return between(before, between(middle, word_at(points + 2), half), along);
    }

    // One of the `UnitCurves`.
    uint16_t unit_curve(const uint16_t* points, uint16_t along) {
      return (uint16_t)(curve(points + (along >> 11), (uint16_t)(along << 5)) - 0x4000u);
    }

    // Of a value of at least 1.
    int32_t logarithm(uint32_t value) {
      uint8_t octaves = 32;
      for (uint8_t top = 0; top == 0 && octaves > 0; --octaves) {
        top = (uint8_t)(value >> 24) & 0x80u;
        value <<= 1;
      }
      return (int32_t)((uint32_t)octaves << 16) + 2 * (int32_t)unit_curve(LogCurve, (uint16_t)(value >> 16));
    }

    // Largest * 2^(step / 65536), which saturates there.
    int32_t power(int32_t step) {
      step = limited(step, Ranges + 8);
      return shifted((int32_t)unit_curve(ExpCurve, (uint16_t)step) + 0x8000, (int8_t)((step >> 16) + 14));
    }

    // value * 2^(step / 65536), from 0 to Largest.
    int32_t grown(int32_t value, int32_t step) {
      for (value = as_size(value); step >= 0x10000 && value > 0 && value < Largest; step -= 0x10000) value = as_size(2 * value);
      value += 2 * times(value, unit_curve(ExpCurve, (uint16_t)step));
      return as_size(shifted(value, (int8_t)(limited(step, Ranges + 8) >> 16)));
    }

    // Of two sides from 0 to Largest.
    int32_t hypotenuse(int32_t a, int32_t b) {
      const int32_t longer = a > b ? a : b;
      const uint16_t slope = fraction((uint32_t)(a + b - longer), (uint32_t)longer);
      return as_size(longer + times(longer, unit_curve(HypotenuseCurve, slope)));
    }
  )
  // NOLINTEND(readability-*)
  // clang-format on
};

/// In place of `portable_code`, for which avr-gcc takes twice the cycles.
inline constexpr const char* avr_code = R"(
static inline int32_t @long_at(const uint16_t* at) { return (int32_t)pgm_read_dword(at); }

static inline int32_t @times(int32_t value, uint16_t share) {
  int32_t result;
  uint8_t below = 0x80, zero;
  __asm__(
      "clr %[zero]\n"
      "mulsu %D[v], %B[s]\n movw %C[r], r0\n"
      "mul %B[v], %B[s]\n movw %A[r], r0\n"
      "mul %A[v], %A[s]\n add %[below], r1\n adc %A[r], %[zero]\n"
      "adc %B[r], %[zero]\n adc %C[r], %[zero]\n adc %D[r], %[zero]\n"
      "mul %A[v], %B[s]\n add %[below], r0\n adc %A[r], r1\n"
      "adc %B[r], %[zero]\n adc %C[r], %[zero]\n adc %D[r], %[zero]\n"
      "mul %B[v], %A[s]\n add %[below], r0\n adc %A[r], r1\n"
      "adc %B[r], %[zero]\n adc %C[r], %[zero]\n adc %D[r], %[zero]\n"
      "mul %C[v], %A[s]\n add %A[r], r0\n adc %B[r], r1\n adc %C[r], %[zero]\n adc %D[r], %[zero]\n"
      "mul %C[v], %B[s]\n add %B[r], r0\n adc %C[r], r1\n adc %D[r], %[zero]\n"
      "mulsu %D[v], %A[s]\n sbc %D[r], %[zero]\n add %B[r], r0\n adc %C[r], r1\n adc %D[r], %[zero]\n"
      "clr r1"
      : [r] "=&r"(result), [below] "+&r"(below), [zero] "=&r"(zero)
      : [v] "a"(value), [s] "a"(share));
  return result;
}

static inline int32_t @dot(const uint16_t* weights, const int16_t* values, uint16_t count) {
  int32_t sum = 0;
  int16_t weight, value;
  uint8_t zero;
  __asm__(
      "clr %[zero]\n"
      "1: lpm %A[w], Z+\n lpm %B[w], Z+\n ld %A[v], X+\n ld %B[v], X+\n"
      "muls %B[w], %B[v]\n sbc %D[sum], %[zero]\n"
      "add %B[sum], r0\n adc %C[sum], r1\n adc %D[sum], %[zero]\n"
      "mul %A[w], %A[v]\n"
      "add %A[sum], r1\n adc %B[sum], %[zero]\n adc %C[sum], %[zero]\n adc %D[sum], %[zero]\n"
      "mulsu %B[w], %A[v]\n sbc %A[v], %A[v]\n" /* which leaves the sign in a spent register */
      "add %A[sum], r0\n adc %B[sum], r1\n adc %C[sum], %A[v]\n adc %D[sum], %A[v]\n"
      "mulsu %B[v], %A[w]\n sbc %A[v], %A[v]\n"
      "add %A[sum], r0\n adc %B[sum], r1\n adc %C[sum], %A[v]\n adc %D[sum], %A[v]\n"
      "sbiw %[count], 1\n brne 1b\n clr r1"
      : [sum] "+r"(sum), [w] "=&a"(weight), [v] "=&a"(value), [zero] "=&r"(zero),
        [count] "+w"(count), "+z"(weights), "+x"(values)
      :
      : "memory");
  return sum;
}
)";

}  // namespace bpnn::detail
