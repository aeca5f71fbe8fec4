#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <bpnn/core/buffer.hpp>
#include <bpnn/core/errors.hpp>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>

// g++ 12 warns falsely about its own AVX-512 intrinsics.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <xsimd/xsimd.hpp>
#pragma GCC diagnostic pop

/// Arithmetic that reads the same for a `float`, a `double` and a SIMD pack of either.
namespace bpnn::simd {

/// As many values as one SIMD register of the target processor holds.
template <class Real>
using Pack = xsimd::batch<Real>;

/// @cond
template <class T>
struct LaneOf : std::type_identity<T> {};
template <class Real, class Architecture>
struct LaneOf<xsimd::batch<Real, Architecture>> : std::type_identity<Real> {};
/// @endcond

/// `float` or `double`: the type of one lane of `T`.
template <class T>
using Lane = typename LaneOf<T>::type;

/// `number` in every lane.
template <class T>
[[gnu::always_inline]] inline T constant(double number) {
  return T(static_cast<Lane<T>>(number));
}

/// `condition ? yes : no`, lane by lane.
template <class Condition, class T>
[[gnu::always_inline]] inline T select(const Condition& condition, const T& yes, const T& no) {
  if constexpr (std::floating_point<T>) {
    return condition ? yes : no;
  } else {
    return xsimd::select(condition, yes, no);
  }
}

/// `a * b + c`, fused where the processor can.
template <class T>
[[gnu::always_inline]] inline T multiply_add(const T& a, const T& b, const T& c) {
  if constexpr (std::floating_point<T>) {
    return a * b + c;
  } else {
    return xsimd::fma(a, b, c);
  }
}

// xsimd overloads these for scalars too.
using xsimd::abs;
using xsimd::sqrt;

}  // namespace bpnn::simd

namespace bpnn::detail {

using simd::constant;
using simd::Lane;
using simd::multiply_add;
using simd::Pack;
using simd::select;

template <class T>
inline constexpr std::size_t lanes = sizeof(T) / sizeof(Lane<T>);

template <class Real>
using Bits = std::conditional_t<sizeof(Real) == 8, std::uint64_t, std::uint32_t>;

/// The compiler's own vector type.
template <class Real, std::size_t Count>
struct Register {
  using Type [[gnu::vector_size(Count * sizeof(Real))]] = Real;
};

template <class T>
[[gnu::always_inline]] inline T load(const Lane<T>* from) {
  if constexpr (std::floating_point<T>) {
    return *from;
  } else {
    return T::load_unaligned(from);
  }
}

// Not named `store`: argument-dependent lookup would find xsimd's, which needs alignment.
template <class T>
[[gnu::always_inline]] inline void store_at(Lane<T>* to, const T& value) {
  if constexpr (std::floating_point<T>) {
    *to = value;
  } else {
    value.store_unaligned(to);
  }
}

/// Zeroes the lanes from `count` on, whatever they hold.
template <class Real>
[[gnu::always_inline]] inline Pack<Real> keep_first(const Pack<Real>& values, std::size_t count) {
  static constexpr auto masks = [] {
    std::array<Real, 2 * max_lanes> table{};
    std::fill_n(table.begin(), max_lanes, std::bit_cast<Real>(~Bits<Real>{0}));
    return table;
  }();
  return values & load<Pack<Real>>(masks.data() + max_lanes - std::min(count, max_lanes));
}

/// Adds the halves until one value is left. xsimd's own sum is slower, and changed its name.
template <class Vector, std::size_t... I>
[[gnu::always_inline]] inline auto sum_halves(const Vector& values,
                                              std::index_sequence<I...> /*half*/) {
  if constexpr (sizeof...(I) == 1) {
    return values[0] + values[1];
  } else {
    return sum_halves(__builtin_shufflevector(values, values, I...) +
                          __builtin_shufflevector(values, values, (I + sizeof...(I))...),
                      std::make_index_sequence<sizeof...(I) / 2>());
  }
}

template <class Real>
[[gnu::always_inline]] inline Real sum(const Pack<Real>& values) {
  return sum_halves(values.data, std::make_index_sequence<Pack<Real>::size / 2>());
}

/// Zero for numbers so small that their products would be subnormal, which is slow.
template <class T>
[[gnu::always_inline]] inline T flush_tiny(const T& x) {
  using Limits = std::numeric_limits<Lane<T>>;
  return select(simd::abs(x) < T(Limits::min() / Limits::epsilon()), T(0), x);
}

/// Applies a function written for scalars to each lane.
template <class T, class Function, class... More>
T each_lane(Function function, const T& first, const More&... more) {
  using Values = std::array<Lane<T>, lanes<T>>;
  const auto unpack = [](const T& pack) {
    Values values;
    store_at(values.data(), pack);
    return values;
  };
  const auto apply = [&](const auto&... arguments) {
    Values results;
    for (std::size_t i = 0; i < results.size(); ++i) {
      results[i] = static_cast<Lane<T>>(function(arguments[i]...));
    }
    return load<T>(results.data());
  };
  return apply(unpack(first), unpack(more)...);
}

/// Values of type `T`, a scalar or a pack, that lie `stride` numbers apart.
template <class T>
struct Strided {
  Lane<T>* data;
  std::size_t stride;

  [[gnu::always_inline]] T operator[](std::size_t i) const { return load<T>(data + i * stride); }
  [[gnu::always_inline]] void set(std::size_t i, const T& value) const {
    store_at(data + i * stride, value);
  }
};

template <class Real>
bool all_finite(std::span<const Real> values) {
  Pack<Real> zero_or_nan(0);
  std::size_t i = 0;
  for (; i + Pack<Real>::size <= values.size(); i += Pack<Real>::size) {
    zero_or_nan += load<Pack<Real>>(&values[i]) * Real{0};
  }
  Real total = sum(zero_or_nan);
  for (; i < values.size(); ++i) {
    total += values[i] * 0;
  }
  return total == 0;
}

}  // namespace bpnn::detail
