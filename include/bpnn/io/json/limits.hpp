#pragma once

#include <cstddef>

namespace bpnn {

inline constexpr std::size_t max_document_bytes = 512U << 20U;  ///< Of a model or checkpoint file.
inline constexpr std::size_t max_nesting = 16;                  ///< Of their arrays and objects.

}  // namespace bpnn
