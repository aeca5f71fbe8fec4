#pragma once

#include <bpnn/functions/activations.hpp>
#include <bpnn/kernels/dispatch.hpp>

namespace bpnn::detail {

/// Replaces `count` sums by their activations, and writes the derivatives to `slopes` unless that
/// is null. Both must be padded like a `Buffer`.
template <class Activation, class Real>
BPNN_NOINLINE BPNN_API void activate_array(Real* values, std::size_t count,
                                           Real* slopes = nullptr) {
  dispatch<Real>([=]<class V>() BPNN_INLINE_LAMBDA {
    for (std::size_t i = 0; i < count; i += V::size) {
      const V z = load<V>(values + i);
      const V y = activate<Activation>(z);
      store_at(values + i, y);
      if (slopes != nullptr) {
        store_at(slopes + i, activation_slope<Activation>(z, y));
      }
    }
  });
}

}  // namespace bpnn::detail
