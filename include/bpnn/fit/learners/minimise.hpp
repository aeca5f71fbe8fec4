#pragma once

#include <bpnn/fit/tuning.hpp>
#include <bpnn/fit/validation/run_control.hpp>
#include <bpnn/optimizers/solver.hpp>
#include <cmath>
#include <utility>

namespace bpnn::detail {

/// Runs a solver until it converges, stalls, or has used its iterations or time. Returns the loss.
template <class Solver>
double minimise(const Solver& solver, LeastSquares<double>& objective, std::span<double> variables,
                std::size_t iterations, const RunControl& control, double tolerance = 0) {
  std::vector<double> state(solver.state_size(variables.size()));
  auto iterate = solver.start(objective, variables, std::span(state));
  Iteration outcome;
  double earlier = std::numeric_limits<double>::infinity();
  for (std::size_t i = 1; i <= iterations && !outcome.converged; ++i) {
    outcome = iterate();
    if (!control.proceed(static_cast<double>(i) / static_cast<double>(iterations)) ||
        (i % tuning::stall_iterations == 0 && std::abs(std::exchange(earlier, outcome.loss) -
                                                       outcome.loss) < tolerance * outcome.loss)) {
      break;
    }
  }
  return outcome.loss;
}

}  // namespace bpnn::detail
