#pragma once

#include <concepts>
#include <cstddef>
#include <span>

namespace bpnn {

/// What a solver minimises: for `train`, the mean loss over all rows. The solver itself adds the
/// penalty `weight_decay() * |w|² / 2`.
template <class Real>
class Objective {
 public:
  virtual ~Objective() = default;

  /// The loss at `parameters`.
  virtual double value(std::span<const Real> parameters) = 0;
  /// The loss, also setting its `gradient`.
  virtual double value(std::span<const Real> parameters, std::span<Real> gradient) = 0;
  /// The strength of the penalty.
  virtual double weight_decay() const { return 0; }
};

/// An objective of the form |e|² / (2 * rows), where e holds `rows * outputs` residuals.
template <class Real>
class LeastSquares : public Objective<Real> {
 public:
  /// The loss, also setting its `gradient` and the upper triangle of JᵀJ / rows in the square,
  /// row-major `curvature`. J is the derivative of e by the parameters.
  virtual double linearize(std::span<const Real> parameters, std::span<Real> gradient,
                           std::span<Real> curvature) = 0;
  /// The length of e.
  virtual std::size_t residuals() const = 0;
};

/// The outcome of one iteration of a solver.
struct Iteration {
  double loss = 0;         ///< At the parameters that it left, without the penalty.
  bool converged = false;  ///< No step improves on those parameters.
};

/// A solver is a struct of settings with a const `start(objective, parameters, state)`. That gives
/// a function which improves the parameters by one iteration at each call. `state_size` and
/// `validate` are as for update rules.
template <class O, class Real = double>
concept Solver = requires(const O solver, LeastSquares<Real>& objective, std::span<Real> values) {
  { solver.start(objective, values, values)() } -> std::same_as<Iteration>;
};

namespace detail {

/// A solver that needs no residuals, and so takes any loss.
template <class O, class Real>
concept GradientSolver = requires(const O solver, Objective<Real>& loss, std::span<Real> values) {
  solver.start(loss, values, values);
};

}  // namespace detail
}  // namespace bpnn
