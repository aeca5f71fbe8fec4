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

BPNN_PREBUILT(double inner(std::span<const float>, std::span<const float>));
BPNN_PREBUILT(double inner(std::span<const double>, std::span<const double>));
BPNN_PREBUILT(void add_scaled(std::span<const float>, double, std::span<const float>,
                              std::span<float>));
BPNN_PREBUILT(void add_scaled(std::span<const double>, double, std::span<const double>,
                              std::span<double>));
BPNN_PREBUILT(void scale_values(const float*, std::size_t, float, float*));
BPNN_PREBUILT(void scale_values(const double*, std::size_t, double, double*));

}  // namespace bpnn::detail
