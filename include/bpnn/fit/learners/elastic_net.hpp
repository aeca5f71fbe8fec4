#pragma once

#include <bpnn/fit/learners/objective.hpp>

namespace bpnn::detail {

/// Accelerated proximal gradient descent with backtracking (FISTA; Beck and Teboulle, 2009) on
/// loss + penalty * (|w|₁ + |w|² / 20). The biases follow the first `weights` variables,
/// and are not penalised.
inline void descend_with_thresholds(ConstrainedObjective& objective, const std::vector<int>& signs,
                                    std::size_t weights, std::vector<double>& variables,
                                    double penalty, std::size_t limit, const RunControl& control) {
  std::vector<double> ahead = variables;
  std::vector<double> next(variables.size());
  std::vector<double> gradient(variables.size());
  double rate = 1;
  for (std::size_t i = 0; i < limit && control.proceed(); ++i) {
    const double loss = objective.value(ahead, gradient);
    double moved = 0;
    for (; rate > 1e-9; rate /= 2) {
      add_scaled<double>(ahead, -rate, gradient, next);
      for (std::size_t p = 0; p < weights; ++p) {
        next[p] = std::copysign(std::max(std::abs(next[p]) - rate * penalty, 0.0), next[p]) /
                  (1 + rate * penalty / 10);
      }
      project_on_signs(signs, next.data());
      double slope = 0;
      moved = 0;
      for (std::size_t p = 0; p < next.size(); ++p) {
        slope += gradient[p] * (next[p] - ahead[p]);
        moved += (next[p] - ahead[p]) * (next[p] - ahead[p]);
      }
      if (objective.value(next) <= loss + slope + moved / (2 * rate) + 1e-12) {
        break;
      }
    }
    const double momentum = static_cast<double>(i) / static_cast<double>(i + 3);
    for (std::size_t p = 0; p < next.size(); ++p) {
      ahead[p] = next[p] + momentum * (next[p] - variables[p]);
    }
    variables = next;
    if (std::sqrt(moved) < rate * penalty / 20) {
      break;
    }
  }
}

}  // namespace bpnn::detail
