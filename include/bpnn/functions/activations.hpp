#pragma once

#include <bpnn/functions/initializers.hpp>
#include <bpnn/kernels/normal.hpp>
#include <concepts>
#include <string_view>

namespace bpnn {

/// An activation has a `name` for model files, a static `value(z)`, and a static `slope(z, y)` that
/// is given y = value(z) too. Optional members: `vectorized = true` if both functions also take
/// SIMD vectors, the `initializer` that suits it (otherwise Glorot), and for `export_c` a
/// `c_expression` in z.
template <class A>
concept ActivationFunction = requires(double z) {
  { A::name } -> std::convertible_to<std::string_view>;
  { A::value(z) } -> std::convertible_to<double>;
  { A::slope(z, z) } -> std::convertible_to<double>;
};

/// 1 / (1 + e^-z), from 0 to 1.
struct Sigmoid {
  /// @cond
  static constexpr std::string_view name = "sigmoid";
  static constexpr std::string_view c_expression = "1 / (1 + exp(-z))";
  static constexpr bool vectorized = true;
  static constexpr Glorot initializer{.gain = 4};  // its slope is a quarter of tanh's
  template <class T>
  BPNN_INLINE static T value(T z) {
    return simd::sigmoid(z);
  }
  template <class T>
  BPNN_INLINE static T slope(T /*z*/, T y) {
    return y * (T(1) - y);
  }
  /// @endcond
};

/// tanh z, from -1 to 1. The usual choice for smooth curves.
struct Tanh {
  /// @cond
  static constexpr std::string_view name = "tanh";
  static constexpr std::string_view c_expression = "tanh(z)";
  static constexpr bool vectorized = true;
  template <class T>
  BPNN_INLINE static T value(T z) {
    return simd::tanh(z);
  }
  template <class T>
  BPNN_INLINE static T slope(T /*z*/, T y) {
    return simd::multiply_add(-y, y, T(1));
  }
  /// @endcond
};

/// max(z, 0). The usual choice for deep or wide networks.
struct Relu {
  /// @cond
  static constexpr std::string_view name = "relu";
  static constexpr std::string_view c_expression = "z < 0 ? 0 : z";
  static constexpr bool vectorized = true;
  static constexpr He initializer{};
  template <class T>
  BPNN_INLINE static T value(T z) {
    return simd::select(z < T(0), T(0), z);
  }
  template <class T>
  BPNN_INLINE static T slope(T /*z*/, T y) {
    return simd::select(y > T(0), T(1), T(0));
  }
  /// @endcond
};

/// z above zero and z / 100 below, so that no unit stops learning.
struct LeakyRelu {
  /// @cond
  static constexpr std::string_view name = "leaky_relu";
  static constexpr std::string_view c_expression = "z < 0 ? z / 100 : z";
  static constexpr bool vectorized = true;
  static constexpr He initializer{};
  template <class T>
  BPNN_INLINE static T value(T z) {
    return z * slope(z, z);
  }
  template <class T>
  BPNN_INLINE static T slope(T /*z*/, T y) {
    return simd::select(y > T(0), T(1), simd::constant<T>(0.01));
  }
  /// @endcond
};

/// z * sigmoid(z): like `Relu`, but with a continuous slope.
struct Silu {
  /// @cond
  static constexpr std::string_view name = "silu";
  static constexpr std::string_view c_expression = "z / (1 + exp(-z))";
  static constexpr bool vectorized = true;
  static constexpr He initializer{};
  template <class T>
  BPNN_INLINE static T value(T z) {
    return z * simd::sigmoid(z);
  }
  template <class T>
  BPNN_INLINE static T slope(T z, T y) {
    return simd::multiply_add(simd::sigmoid(z), T(1) - y, y);
  }
  /// @endcond
};

/// z * Φ(z), where Φ is the standard normal distribution: the exact GELU of Hendrycks and Gimpel
/// (2016), as in PyTorch.
struct Gelu {
  /// @cond
  static constexpr std::string_view name = "gelu";
  static constexpr std::string_view c_expression = "z * erfc(-z / sqrt(2)) / 2";
  static constexpr bool vectorized = true;
  static constexpr He initializer{};
  template <class T>
  BPNN_INLINE static T value(T z) {
    return z * detail::normal_distribution(z);
  }
  template <class T>
  BPNN_INLINE static T slope(T z, T /*y*/) {
    return simd::multiply_add(z, detail::normal_density(z), detail::normal_distribution(z));
  }
  /// @endcond
};

/// z unchanged: the output of a regression.
struct Linear {
  /// @cond
  static constexpr std::string_view name = "linear";
  static constexpr std::string_view c_expression = "z";
  static constexpr bool vectorized = true;
  template <class T>
  BPNN_INLINE static T value(T z) {
    return z;
  }
  template <class T>
  BPNN_INLINE static T slope(T /*z*/, T /*y*/) {
    return T(1);
  }
  /// @endcond
};

namespace detail {

// Declared and not detected: a template that calls std::sin looks as if it took SIMD vectors.
template <class F>
concept Vectorized = F::vectorized;

template <class A, class T>
BPNN_INLINE_CALLS BPNN_INLINE T activate(const T& z) {
  if constexpr (Vectorized<A>) {
    return A::value(z);
  } else {
    return each_lane([](auto lane) { return A::value(lane); }, z);
  }
}

template <class A, class T>
BPNN_INLINE_CALLS BPNN_INLINE T activation_slope(const T& z, const T& y) {
  if constexpr (Vectorized<A>) {
    return A::slope(z, y);
  } else {
    return each_lane([](auto... lane) { return A::slope(lane...); }, z, y);
  }
}

template <class A>
Initializer default_initializer() {
  if constexpr (requires { A::initializer; }) {
    return A::initializer;
  } else {
    return Glorot{};
  }
}

}  // namespace detail
}  // namespace bpnn
