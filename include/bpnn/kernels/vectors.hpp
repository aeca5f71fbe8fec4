#pragma once

#include <bpnn/kernels/product.hpp>
#include <span>

namespace bpnn::detail {

/// The inner product.
template <class Real>
BPNN_NOINLINE BPNN_API double inner(std::span<const Real> a, std::span<const Real> b) {
  return dispatch<Real>(
      [=]<class V>() BPNN_INLINE_LAMBDA { return dot_product<V>(a.data(), b.data(), a.size()); });
}

/// The Euclidean norm, also where the squares overflow.
template <class Real>
double norm_of(std::span<const Real> values) {
  double norm = std::sqrt(inner(values, values));
  if (std::isinf(norm)) {
    norm = 0;
    for (const double value : values) {
      norm = std::hypot(norm, value);
    }
  }
  return norm;
}

/// out = start + factor * step. `out` may be either of the others.
template <class Real>
BPNN_NOINLINE BPNN_API void add_scaled(std::span<const Real> start, double factor,
                                       std::span<const Real> step, std::span<Real> out) {
  dispatch<Real>([=]<class V>() BPNN_INLINE_LAMBDA {
    const V scale = constant<V>(factor);
    std::size_t i = 0;
    for (; i + V::size <= out.size(); i += V::size) {
      store_at(&out[i], multiply_add(scale, load<V>(&step[i]), load<V>(&start[i])));
    }
    if (const std::size_t rest = out.size() - i; rest > 0) {
      store_first(
          &out[i],
          multiply_add(scale, load_first<V>(&step[i], rest), load_first<V>(&start[i], rest)), rest);
    }
  });
}

/// out = factor * values. `out` may be `values`.
template <class Real>
BPNN_NOINLINE BPNN_API void scale_values(const Real* values, std::size_t count, Real factor,
                                         Real* out) {
  dispatch<Real>([=]<class V>() BPNN_INLINE_LAMBDA {
    for (std::size_t i = 0; i < count; i += V::size) {
      const std::size_t some = std::min(V::size, count - i);
      store_first(out + i, load_first<V>(values + i, some) * V(factor), some);
    }
  });
}

/// Sets `out` to factor * values, or adds that to it.
template <class Real>
void write_scaled(std::span<const Real> values, Real factor, bool add, Real* out) {
  if (add) {
    add_scaled<Real>({out, values.size()}, factor, values, {out, values.size()});
  } else {
    scale_values(values.data(), values.size(), factor, out);
  }
}

BPNN_PREBUILT(double inner(std::span<const float>, std::span<const float>));
BPNN_PREBUILT(double inner(std::span<const double>, std::span<const double>));
BPNN_PREBUILT(void add_scaled(std::span<const float>, double, std::span<const float>,
                              std::span<float>));
BPNN_PREBUILT(void add_scaled(std::span<const double>, double, std::span<const double>,
                              std::span<double>));
BPNN_PREBUILT(void scale_values(const float*, std::size_t, float, float*));
BPNN_PREBUILT(void scale_values(const double*, std::size_t, double, double*));

}  // namespace bpnn::detail
