#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace bpnn::detail {

/// What `FitOptions::effort` scales. Less effort runs fewer folds for fewer steps. More effort
/// trains wider networks for longer, with more decay so that they do not overfit.
struct Effort {
  double level;

  double folds() const { return std::pow(std::min(level, 1.0), 0.75); }
  double width() const { return std::pow(std::max(level, 1.0), 0.4); }
  double decay() const { return std::pow(std::max(level, 1.0), 0.3); }

  /// For steps, iterations or a solver's rows.
  template <class Count>
  std::size_t scaled(Count count) const {
    return static_cast<std::size_t>(
        std::ceil(static_cast<double>(count) * std::pow(level, level < 1 ? 0.6 : 0.2)));
  }
};

}  // namespace bpnn::detail
