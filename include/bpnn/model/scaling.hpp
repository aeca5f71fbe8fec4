#pragma once

#include <vector>

namespace bpnn {

/// Standardisation of some columns: raw = offset + scale * standard. Empty lists change nothing.
struct Scaling {
  std::vector<double> offset{};  ///< Usually each column's mean.
  std::vector<double> scale{};   ///< Usually each column's standard deviation.
};

}  // namespace bpnn
