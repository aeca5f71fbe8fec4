#pragma once

#include <bpnn/core/compiler.hpp>

namespace bpnn::detail {

/// Values in the widest SIMD vector (AVX-512 floats). All padding uses this figure and not that of
/// the target processor, since kernels choose their width at run time.
inline constexpr std::size_t max_lanes = 16;

BPNN_INLINE constexpr std::size_t round_up(std::size_t count, std::size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

}  // namespace bpnn::detail
