#pragma once

#include <bpnn/kernels/instructions.hpp>
#include <cmath>
#include <concepts>
#include <type_traits>

#ifdef __AVX2__
#include <bpnn/kernels/instructions_x86.hpp>
#endif

/// Arithmetic that reads the same for a `float`, a `double` and a SIMD vector of either.
namespace bpnn::simd {

/// The result of comparing two SIMD vectors, for `select`. Combine two with `&&` or `||`.
template <class Real, std::size_t Lanes>
struct alignas(Lanes * sizeof(Real)) Mask {
  /// @cond
  using Flags = typename detail::Instructions<Real, Lanes>::Flags;
  Flags flags;

  Mask() = default;
  BPNN_INLINE Mask(const Mask& other) : flags(other.flags) {}  // see Vector
  Mask& operator=(const Mask&) = default;

  BPNN_INLINE friend Mask operator&(Mask a, const Mask& b) {
    a.flags &= b.flags;
    return a;
  }
  BPNN_INLINE friend Mask operator|(Mask a, const Mask& b) {
    a.flags |= b.flags;
    return a;
  }
  BPNN_INLINE friend Mask operator!(Mask a) {
    if constexpr (Lanes == 1) {
      a.flags = !a.flags;
    } else {
      a.flags = static_cast<Flags>(~a.flags);
    }
    return a;
  }
  BPNN_INLINE friend Mask operator&&(const Mask& a, const Mask& b) { return a & b; }
  BPNN_INLINE friend Mask operator||(const Mask& a, const Mask& b) { return a | b; }
  /// @endcond
};

/// A SIMD vector of `Lanes` values. Arithmetic and comparisons work lane by lane, and a number
/// converts to a vector that holds it in every lane.
template <class Real, std::size_t Lanes>
struct alignas(Lanes * sizeof(Real)) Vector {
  static constexpr std::size_t size = Lanes;  ///< The number of lanes.

  /// The value in one lane.
  BPNN_INLINE Real get(std::size_t lane) const {
    if constexpr (Lanes == 1) {
      return data;
    } else {
      return data[lane];
    }
  }

  /// @cond
  using Instructions = detail::Instructions<Real, Lanes>;
  using Condition = Mask<Real, Lanes>;
  typename Instructions::Values data;

  Vector() = default;
  BPNN_INLINE Vector(Real value) { Instructions::broadcast(data, value); }
  // Not defaulted, so that a call which is not inlined passes vectors through memory. In registers,
  // an AVX-512 kernel and a function built for the baseline would look in different places.
  BPNN_INLINE Vector(const Vector& other) : data(other.data) {}
  Vector& operator=(const Vector&) = default;

#define BPNN_ARITHMETIC(op)                                                 \
  BPNN_INLINE friend Vector operator op(const Vector& a, const Vector& b) { \
    Vector result;                                                          \
    result.data = a.data op b.data;                                         \
    return result;                                                          \
  }                                                                         \
  BPNN_INLINE Vector& operator op##=(const Vector& other) {                 \
    data = data op other.data;                                              \
    return *this;                                                           \
  }
  BPNN_ARITHMETIC(+)
  BPNN_ARITHMETIC(-)
  BPNN_ARITHMETIC(*)
  BPNN_ARITHMETIC(/)
#undef BPNN_ARITHMETIC

  BPNN_INLINE friend Vector operator-(Vector x) {
    x.data = -x.data;
    return x;
  }
  BPNN_INLINE friend Condition operator<(const Vector& a, const Vector& b) {
    Condition result;
    Instructions::less(result.flags, a.data, b.data);
    return result;
  }
  BPNN_INLINE friend Condition operator<=(const Vector& a, const Vector& b) {
    Condition result;
    Instructions::at_most(result.flags, a.data, b.data);
    return result;
  }
  BPNN_INLINE friend Condition operator>(const Vector& a, const Vector& b) { return b < a; }
  BPNN_INLINE friend Condition operator>=(const Vector& a, const Vector& b) { return b <= a; }
  BPNN_INLINE friend Condition operator==(const Vector& a, const Vector& b) {
    return a <= b && b <= a;
  }
  BPNN_INLINE friend Condition operator!=(const Vector& a, const Vector& b) { return !(a == b); }
  /// @endcond
};

/// The widest SIMD vector that the compiler's flags allow.
template <class Real>
using Pack = Vector<Real, detail::native_lanes<Real>>;

/// @cond
template <class T>
struct LaneOf : std::type_identity<T> {};
template <class Real, std::size_t Lanes>
struct LaneOf<Vector<Real, Lanes>> : std::type_identity<Real> {};
/// @endcond

/// `float` or `double`: the type of one lane of `T`.
template <class T>
using Lane = typename LaneOf<T>::type;

}  // namespace bpnn::simd

namespace bpnn::detail {

template <class T>
inline constexpr std::size_t lanes = sizeof(T) / sizeof(simd::Lane<T>);

template <class Real>
using Bits = std::conditional_t<sizeof(Real) == 8, std::uint64_t, std::uint32_t>;

/// The bits of each lane of `T`, as unsigned integers.
template <class T>
using LaneBits = typename Register<Bits<simd::Lane<T>>, lanes<T>>::Type;

}  // namespace bpnn::detail

namespace bpnn::simd {

/// `number` in every lane.
template <class T>
BPNN_INLINE T constant(double number) {
  return T(static_cast<Lane<T>>(number));
}

/// `condition ? yes : no`, lane by lane.
template <class Condition, class T>
BPNN_INLINE T select(const Condition& condition, const T& yes, const T& no) {
  if constexpr (std::floating_point<T>) {
    return condition ? yes : no;
  } else {
    T result;
    T::Instructions::select(result.data, condition.flags, yes.data, no.data);
    return result;
  }
}

/// `a * b + c`, fused where the processor can.
template <class T>
BPNN_INLINE T multiply_add(const T& a, const T& b, const T& c) {
  if constexpr (std::floating_point<T>) {
    return a * b + c;
  } else {
    T result;
    T::Instructions::multiply_add(result.data, a.data, b.data, c.data);
    return result;
  }
}

/// The magnitude.
template <class T>
BPNN_INLINE T abs(const T& x) {
  if constexpr (std::floating_point<T>) {
    return std::abs(x);
  } else {
    constexpr auto all_but_sign = ~detail::Bits<Lane<T>>{0} >> 1U;
    T result;
    result.data =
        BPNN_BIT_CAST(decltype(x.data), BPNN_BIT_CAST(detail::LaneBits<T>, x.data) & all_but_sign);
    return result;
  }
}

/// The square root.
template <class T>
BPNN_INLINE T sqrt(const T& x) {
  if constexpr (std::floating_point<T>) {
    return std::sqrt(x);
  } else {
    T result;
    T::Instructions::sqrt(result.data, x.data);
    return result;
  }
}

/// The lesser, or `a` if either is NaN.
template <class T>
BPNN_INLINE T min(const T& a, const T& b) {
  if constexpr (std::floating_point<T>) {
    return b < a ? b : a;
  } else {
    T result;
    T::Instructions::min(result.data, a.data, b.data);
    return result;
  }
}

/// The greater, or `a` if either is NaN.
template <class T>
BPNN_INLINE T max(const T& a, const T& b) {
  if constexpr (std::floating_point<T>) {
    return a < b ? b : a;
  } else {
    T result;
    T::Instructions::max(result.data, a.data, b.data);
    return result;
  }
}

}  // namespace bpnn::simd
