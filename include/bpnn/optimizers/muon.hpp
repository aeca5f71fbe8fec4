#pragma once

#include <bpnn/kernels/orthogonalise.hpp>
#include <bpnn/optimizers/adam.hpp>
#include <bpnn/optimizers/apply_rule.hpp>

namespace bpnn {

/// Muon (Jordan and others, 2024), which makes the step of each hidden layer's weights an
/// orthogonal matrix, so that weak directions learn as fast as strong ones. That step is Nesterov
/// momentum, made orthogonal and scaled by 0.2 √(its longer side) to be about as large as Adam's
/// (Liu and others, 2025). The biases and the last layer take `Adam` with the same rate and decay.
/// Its state is laid out as Adam's, with the momentum in the place of m.
struct Muon {
  double learning_rate = 0.01;  ///< Its steps never shrink by themselves, so use a schedule.
  double momentum = 0.95;       ///< The share of the mean gradient that each step keeps.
  double weight_decay = 0;      ///< Decoupled: each step shrinks w by this times the rate.

  /// @cond
  static constexpr std::string_view name = "muon";
  // Making a step orthogonal costs about as much as the gradient of four times the layer's width
  // in rows.
  static constexpr std::size_t default_batch_size = 128;
  static constexpr std::size_t state_size(std::size_t parameters) { return 2 * parameters; }

  static constexpr std::size_t scratch_size(std::span<const std::size_t> widths) {
    std::size_t size = 0;
    for (std::size_t l = 0; l + 2 < widths.size(); ++l) {
      size = std::max(size, scratch_for(widths[l], widths[l + 1]));
    }
    return size;
  }

  template <class Fail = detail::Reject>
  void validate(Fail fail = {}) const {
    detail::require_positive("learning_rate", learning_rate, fail);
    detail::require_fraction("momentum", momentum, fail);
    detail::require_non_negative("weight_decay", weight_decay, fail);
  }

  template <class Real>
  void update(const Step<Real>& step) const {
    const Adam adam{.learning_rate = learning_rate, .weight_decay = weight_decay};
    std::size_t first = 0;
    for (std::size_t l = 0; l + 2 < step.widths.size(); ++l) {
      const std::size_t units = step.widths[l + 1];
      update_matrix(step, first, step.widths[l], units);
      first += step.widths[l] * units;
      detail::apply_rule_to(adam, step, first, units);
      first += units;
    }
    detail::apply_rule_to(adam, step, first, step.parameters.size() - first);
  }

  static constexpr std::size_t scratch_for(std::size_t rows, std::size_t columns) {
    return detail::round_up(rows * columns, detail::max_lanes) +
           detail::orthogonalise_memory(rows, columns);
  }

  /// Moves the matrix of weights that begins at `first`.
  template <class Real>
  void update_matrix(const Step<Real>& step, std::size_t first, std::size_t rows,
                     std::size_t columns) const {
    const std::size_t size = rows * columns;
    Real* const direction = step.scratch.data();
    const auto kept = static_cast<Real>(momentum);
    each_weight(size, direction, &step.gradient[first], &step.state[first],
                [kept]<class T>(T& ahead, const T& gradient, T& mean) BPNN_INLINE_LAMBDA {
                  mean = detail::flush_tiny(simd::multiply_add(T(kept), mean - gradient, gradient));
                  ahead = simd::multiply_add(T(kept), mean - gradient, gradient);
                });
    detail::orthogonalise(direction, rows, columns,
                          direction + detail::round_up(size, detail::max_lanes));
    const double rate = learning_rate * step.rate_factor;
    const auto descent =
        static_cast<Real>(-rate * 0.2 * std::sqrt(static_cast<double>(std::max(rows, columns))));
    const auto shrunk = static_cast<Real>(1 - rate * weight_decay);
    each_weight<0>(size, &step.parameters[first], direction, direction,
                   [=]<class T>(T& weight, const T& along) BPNN_INLINE_LAMBDA {
                     weight = simd::multiply_add(T(descent), along,
                                                 detail::flush_tiny(T(shrunk) * weight));
                   });
  }

 private:
  template <std::size_t StateArrays = 1, class Real, class Function>
  static void each_weight(std::size_t size, Real* values, const Real* gradient, Real* state,
                          const Function& function) {
    detail::dispatch<Real>([=]<class V>() BPNN_INLINE_LAMBDA {
      detail::update_run<StateArrays, V>(function, values, gradient, state, size, size);
    });
  }
  /// @endcond
};

}  // namespace bpnn
