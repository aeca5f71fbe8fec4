#pragma once

#include <bpnn/core/topology.hpp>
#include <bpnn/network/dropout.hpp>

namespace bpnn::detail {

/// Contiguous samples. `targets` may be null for a forward pass, and `weights` for equal ones.
template <class Real>
struct Rows {
  const Real* inputs = nullptr;
  const Real* targets = nullptr;
  const Real* weights = nullptr;
  std::size_t count = 0;
  Dropout dropout{};

  static Rows of_inputs(const Real* inputs, std::size_t count, const Dropout& dropout = {}) {
    return {inputs, nullptr, nullptr, count, dropout};
  }

  /// Whether the pass for one sample can take them. It has no dropout.
  bool is_plain_sample() const { return count == 1 && dropout.rate == 0; }

  /// At most `size` rows, from `first` on.
  Rows slice(const Layout& layout, std::size_t first, std::size_t size) const {
    return {inputs + first * layout.inputs(),
            targets == nullptr ? nullptr : targets + first * layout.outputs(),
            weights == nullptr ? nullptr : weights + first, std::min(size, count - first),
            dropout.after(first)};
  }
};

}  // namespace bpnn::detail
