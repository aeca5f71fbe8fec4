#pragma once

#include <bit>
#include <bpnn/kernels/lanes.hpp>
#include <limits>
#include <numbers>

namespace bpnn {

namespace detail {

/// exp(x) = scale * (even + r * odd) / (even - r * odd), a Padé approximant after the range
/// reduction x = n ln 2 + r (Cody and Waite, 1980).
/// Sigmoid and tanh divide anyway, so this quotient is free to them and halves the polynomial's
/// degree.
template <class T>
struct ExpQuotient {
  T scale;
  T r;
  T even;
  T odd;
};

/// Past this magnitude exp leaves the normal numbers, and `exp_quotient` gives nonsense. Callers
/// replace that afterwards: clamping first would lengthen the chain that limits online training.
template <class T>
inline constexpr double exp_limit = sizeof(Lane<T>) == 8 ? 708 : 87;

template <class T>
BPNN_INLINE T shift_into_exponent(const T& x) {
  using Integer = Bits<Lane<T>>;
  constexpr int shift = std::numeric_limits<Lane<T>>::digits - 1;
  if constexpr (std::floating_point<T>) {
    return std::bit_cast<T>(static_cast<Integer>(std::bit_cast<Integer>(x) << shift));
  } else {
    T result;
    result.data = BPNN_BIT_CAST(decltype(x.data), BPNN_BIT_CAST(LaneBits<T>, x.data) << shift);
    return result;
  }
}

/// a - b, which no flag may merge with the sum that made `a`.
template <class T>
BPNN_INLINE T subtract_as_written(const T& a, const T& b) {
  BPNN_KEEP_ORDER
  if constexpr (std::floating_point<T>) {
    return a - b;
  } else {
    T result;
    result.data = a.data - b.data;
    return result;
  }
}

/// The parts of exp(Factor * x). `Factor` is 1, -1 or 2, and is folded into the constants.
template <int Factor, class T>
BPNN_INLINE ExpQuotient<T> exp_quotient(const T& x) {
  constexpr bool is_double = sizeof(Lane<T>) == 8;
  constexpr double f = Factor;
  constexpr double f2 = f * f;
  const auto c = [](double number) BPNN_INLINE_LAMBDA { return constant<T>(number); };

  // Adding this rounds to a whole number n, and leaves the exponent of 2^n in the low bits.
  const T rounder = c(is_double ? 0x1.8p52 + 1023 : 0x1.8p23 + 127);
  const T rounded = multiply_add(x, c(f * std::numbers::log2e), rounder);
  const T n = subtract_as_written(rounded, rounder);

  // ln 2 in two parts, the first so short that its product with n is exact. The second is so small
  // that it can correct the scale instead of r, off the critical path.
  constexpr double ln2_high = is_double ? 0x1.62e42fefa38p-1 : 0x1.62e4p-1;
  constexpr double ln2_low = is_double ? 0x1.ef35793c7673p-45 : std::numbers::ln2 - ln2_high;
  const T r = multiply_add(n, c(-ln2_high / f), x);
  const T r2 = r * r;
  const T scale = shift_into_exponent(rounded) * multiply_add(n, c(-ln2_low), c(1));

  if constexpr (is_double) {
    const T even = multiply_add(multiply_add(r2, c(f2 * f2 * f2 / 665280), c(f2 * f2 / 792)),
                                r2 * r2, multiply_add(r2, c(f2 * 5 / 44), c(1)));
    const T odd =
        multiply_add(multiply_add(r2, c(f * f2 * f2 / 15840), c(f * f2 / 66)), r2, c(f / 2));
    return {scale, r, even, odd};
  } else {
    return {scale, r, multiply_add(r2, c(f2 / 10), c(1)),
            multiply_add(r2, c(f * f2 / 120), c(f / 2))};
  }
}

/// tanh x = x P(x²) / Q(x²), fitted for the least relative error on [0, 9.1], beyond which it
/// rounds to 1. In `float` this takes half the operations of the way through exp.
template <class T>
BPNN_INLINE T rational_tanh(const T& given) {
  const auto limited = [](const T& value, float limit) BPNN_INLINE_LAMBDA {
    return simd::max(simd::min(value, T(limit)), T(-limit));
  };
  const T x = limited(given, 9.1F);
  const T u = x * x;
  const auto quartic = [&u](float a, float b, float c, float d) BPNN_INLINE_LAMBDA {
    return multiply_add(multiply_add(multiply_add(multiply_add(T(d), u, T(c)), u, T(b)), u, T(a)),
                        u, T(1));
  };
  return limited(x * quartic(0.133775011F, 0.00349129178F, 2.05341184e-05F, 1.3242901e-08F) /
                     quartic(0.46710822F, 0.0258609187F, 0.000327842339F, 7.73247962e-07F),
                 1);
}

}  // namespace detail

namespace simd {

/// e^x, to 3 epsilon. Zero below -708 and infinite above 708 (87 for `float`); NaN stays NaN.
template <class T>
BPNN_INLINE T exp(const T& x) {
  auto [scale, r, even, odd] = detail::exp_quotient<1>(x);
  const T extreme = select(x < T(0), T(0), T(std::numeric_limits<Lane<T>>::infinity()));
  return select(abs(x) > constant<T>(detail::exp_limit<T>), extreme,
                scale * (multiply_add(r, odd, even) / (even - r * odd)));
}

/// 1 / (1 + e^-x), to 3 epsilon. Zero below -708 (-87 for `float`); NaN stays NaN.
template <class T>
BPNN_INLINE T sigmoid(const T& x) {
  auto [scale, r, even, odd] = detail::exp_quotient<-1>(x);
  const T total = multiply_add(scale + T(1), even, (scale - T(1)) * r * odd);
  return select(abs(x) > constant<T>(detail::exp_limit<T>), select(x < T(0), T(0), T(1)),
                (even - r * odd) / total);
}

/// tanh x, to 3 epsilon even near zero; NaN stays NaN.
template <class T>
BPNN_INLINE T tanh(const T& x) {
  if constexpr (sizeof(Lane<T>) == 4) {
    return detail::rational_tanh(x);
  } else {
    auto [scale, r, even, odd] = detail::exp_quotient<2>(x);
    const T less = scale - T(1);
    const T more = scale + T(1);
    return select(
        abs(x) > constant<T>(detail::exp_limit<T> / 2), select(x < T(0), T(-1), T(1)),
        multiply_add(less, even, more * r * odd) / multiply_add(more, even, less * r * odd));
  }
}

}  // namespace simd
}  // namespace bpnn
