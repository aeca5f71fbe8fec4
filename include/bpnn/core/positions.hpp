#pragma once

#include <cstddef>
#include <optional>

namespace bpnn::detail {

/// The whole position that is nearest to an input, if it is one of the first `count`. NaN has none.
inline std::optional<std::size_t> nearest_position(double input, std::size_t count) {
  input += 0.5;
  return input >= 0 && input < static_cast<double>(count)
             ? std::optional(static_cast<std::size_t>(input))
             : std::nullopt;
}

}  // namespace bpnn::detail
