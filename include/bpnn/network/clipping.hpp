#pragma once

#include <bpnn/kernels/vectors.hpp>
#include <bpnn/network/frozen_layers.hpp>

namespace bpnn::detail {

/// Scales `gradient` so that its part for the layers that are not `frozen` has a norm of at most
/// `limit` (Pascanu, Mikolov and Bengio, 2013). Returns that norm as it was. If it is not finite,
/// nothing changes.
template <class Real>
double clip_norm(const Layout& layout, const LayerSet& frozen, double limit, Real* gradient) {
  double norm = 0;
  for_parameters_of(~frozen, layout, [&](std::size_t offset, std::size_t count, std::size_t) {
    norm = std::hypot(norm, norm_of<Real>({gradient + offset, count}));
  });
  if (std::isfinite(norm) && norm > limit) {
    scale_values(gradient, layout.parameters(), static_cast<Real>(limit / norm), gradient);
  }
  return norm;
}

}  // namespace bpnn::detail
