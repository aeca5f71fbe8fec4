#pragma once

#include <array>
#include <bpnn/kernels/exponential.hpp>

namespace bpnn::detail {

/// e^(-z²/2), or zero where that is so small that its products would be subnormal.
template <class T>
BPNN_INLINE T bell_curve(const T& z) {
  return flush_tiny(simd::exp(constant<T>(-0.5) * z * z));
}

/// The standard normal density φ.
template <class T>
BPNN_INLINE T normal_density(const T& z) {
  return constant<T>(std::numbers::inv_sqrtpi / std::numbers::sqrt2) * bell_curve(z);
}

/// For a ≥ 0, Φ(-a) = e^(-a²/2) P(u) / (a + c) with u = (a - c) / (a + c), where P is smooth
/// (Shepherd and Laframboise, 1981). The coefficients, highest first, interpolate P at Chebyshev
/// points over the range in which e^(-a²/2) is a normal number, to within half an epsilon.
template <class Real>
struct NormalTail;

template <>
struct NormalTail<float> {
  static constexpr float c = 4;
  static constexpr std::array coefficients{
      -0.000115179476F, 0.000213189038F, 0.00157861175F, -0.00353025500F, -0.00753303028F,
      0.0604068569F,    -0.186522134F,   0.387136710F,   -0.607896638F,   0.755285138F};
};

template <>
struct NormalTail<double> {
  static constexpr double c = 5;
  static constexpr std::array coefficients{
      2.2486889890442998e-09,  7.70411074831803e-09,    -1.0605042840364412e-08,
      -6.68442737110616e-08,   4.3627882448083997e-08,  4.345882511513333e-07,
      -3.3731747699167797e-07, -2.7703793804672555e-06, 3.981064717227525e-06,
      1.668170840148438e-05,   -4.976280899268775e-05,  -5.937586204629947e-05,
      0.0005448990529310252,   -0.0007978693764363472,  -0.002993376767843909,
      0.020795066797796167,    -0.06911863870656582,    0.16502036617048604,
      -0.31353315667129444,    0.49530561596997447,     -0.6653825028900568,
      0.769193049750063};
};

/// The standard normal distribution function Φ. NaN stays NaN.
template <class T>
BPNN_INLINE T normal_distribution(const T& z) {
  using Tail = NormalTail<Lane<T>>;
  constexpr std::size_t terms = Tail::coefficients.size();
  const T reciprocal = T(1) / (simd::abs(z) + T(Tail::c));
  const T u = multiply_add(T(-2 * Tail::c), reciprocal, T(1));
  // Horner's rule in u² for the odd and the even terms, which halves the chain of dependent steps.
  T odd(Tail::coefficients[0]);
  T even(Tail::coefficients[1]);
  BPNN_UNROLL
  for (std::size_t i = 2; i < terms; i += 2) {
    odd = multiply_add(odd, u * u, T(Tail::coefficients[i]));
    even = multiply_add(even, u * u, T(Tail::coefficients[i + 1]));
  }
  const T tail = multiply_add(odd, u, even) * reciprocal * bell_curve(z);
  return select(z < T(0), tail, T(1) - tail);
}

}  // namespace bpnn::detail
