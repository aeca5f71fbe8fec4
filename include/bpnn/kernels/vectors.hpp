#pragma once

#include <bpnn/kernels/simd.hpp>
#include <span>

namespace bpnn::detail {

template <class Real>
double inner(std::span<const Real> a, std::span<const Real> b) {
  Pack<Real> packed(0);
  std::size_t i = 0;
  for (; i + Pack<Real>::size <= a.size(); i += Pack<Real>::size) {
    packed = multiply_add(load<Pack<Real>>(&a[i]), load<Pack<Real>>(&b[i]), packed);
  }
  double total = sum(packed);
  for (; i < a.size(); ++i) {
    total += static_cast<double>(a[i]) * b[i];
  }
  return total;
}

/// out = start + factor * step. `out` may be `start`.
template <class Real>
void add_scaled(std::span<const Real> start, double factor, std::span<const Real> step,
                std::span<Real> out) {
  const auto scale = static_cast<Real>(factor);
  std::size_t i = 0;
  for (; i + Pack<Real>::size <= out.size(); i += Pack<Real>::size) {
    store_at(&out[i], load<Pack<Real>>(&start[i]) + load<Pack<Real>>(&step[i]) * scale);
  }
  for (; i < out.size(); ++i) {
    out[i] = start[i] + scale * step[i];
  }
}

}  // namespace bpnn::detail
