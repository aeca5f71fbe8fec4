#pragma once

#include <bpnn/model/ensemble.hpp>
#include <bpnn/model/jacobian.hpp>
#include <bpnn/model/validation.hpp>

namespace bpnn::detail {

/// What a `Model` computes, for contiguous rows whose shape has been checked.
class Predictor {
 public:
  /// Rows for one call, whose working memory grows with them.
  static constexpr std::size_t block = 16 * Ensemble::block;

  explicit Predictor(ModelParts parts)
      : parts_(prepared(std::move(parts))),
        mean_(parts_.members, parts_.inputs, parts_.outputs),
        noise_(parts_.uncertainty.networks, parts_.inputs + parts_.outputs, parts_.outputs),
        takes_gaps_(parts_.inputs) {
    std::ranges::copy(parts_.inputs_that_take_gaps(), takes_gaps_.begin());
  }

  Predictor(const Predictor&) = delete;
  Predictor& operator=(const Predictor&) = delete;

  const ModelParts& parts() const { return parts_; }

  void predict(const double* x, std::size_t rows, double* out) const {
    mean_.predict(x, rows, out);
    add_offsets(x, rows, out);
    limit(out, rows);
    withhold(x, rows, out, parts_.outputs);
  }

  void jacobian(const double* x, std::size_t rows, double* out) const {
    const std::size_t size = parts_.outputs * parts_.inputs;
    std::fill_n(out, rows * size, 0);
    std::vector<double> means(rows * parts_.outputs);
    EnsembleJacobian of_mean(mean_);
    for (std::size_t r = 0; r < rows; ++r) {
      of_mean.add(x + r * parts_.inputs, out + r * size, &means[r * parts_.outputs]);
    }
    chain_last_steps(x, rows, means, out);
    withhold(x, rows, out, size);
  }

  /// It also writes the `predictions`.
  void interval(const double* x, std::size_t rows, double level, double* lower, double* upper,
                double* predictions) const {
    const std::size_t inputs = parts_.inputs;
    const std::size_t outputs = parts_.outputs;
    std::vector<double> scores;
    for (const Calibration& known : parts_.uncertainty.outputs) {
      scores.push_back(known.score_at(level));
    }
    // Until they are replaced, `lower` holds the predictions and `upper` their spread.
    mean_.predict(x, rows, lower, upper);
    add_offsets(x, rows, lower);
    limit(lower, rows);
    withhold(x, rows, lower, outputs);
    std::copy_n(lower, rows * outputs, predictions);
    std::vector<double> extended(rows * (inputs + outputs));
    for (std::size_t r = 0; r < rows; ++r) {
      std::copy_n(lower + r * outputs, outputs,
                  std::copy_n(x + r * inputs, inputs, &extended[r * (inputs + outputs)]));
    }
    std::vector<double> noise(rows * outputs);
    noise_.predict(extended.data(), rows, noise.data());
    for (std::size_t r = 0; r < rows; ++r, x += inputs, lower += outputs, upper += outputs) {
      for (std::size_t k = 0; k < outputs; ++k) {
        const double y = lower[k];
        const double factor = parts_.offsets.of(x) == nullptr ? 1 : parts_.offsets.narrowing[k];
        const double reach = scores[k] * parts_.uncertainty.sigma(k, parts_.domain, x, y, upper[k],
                                                                  noise[r * outputs + k], factor);
        const TargetEncoding around{k, y, reach, parts_.uncertainty.outputs[k].logarithm};
        lower[k] = around.decode(-1);
        upper[k] = around.decode(1);
      }
      limit(lower, 1);
      limit(upper, 1);
    }
  }

 private:
  static ModelParts prepared(ModelParts parts) {
    validate(parts);
    round_single_precision(parts.members);
    round_single_precision(parts.uncertainty.networks);
    return parts;
  }

  void add_offsets(const double* x, std::size_t rows, double* y) const {
    for (std::size_t r = 0; r < rows && parts_.offsets.table.width > 0; ++r) {
      parts_.offsets.apply(parts_.offsets.of(x + r * parts_.inputs), y + r * parts_.outputs);
    }
  }

  void limit(double* values, std::size_t rows) const {
    for (std::size_t k = 0; k < parts_.bounds.size(); ++k) {
      for (std::size_t at = k; at < rows * parts_.outputs; at += parts_.outputs) {
        values[at] = parts_.bounds[k].limit(values[at]);
      }
    }
  }

  /// A group's offsets may scale the outputs, and one that is held at a bound does not move.
  void chain_last_steps(const double* x, std::size_t rows, std::span<double> means,
                        double* jacobians) const {
    for (std::size_t r = 0; r < rows; ++r) {
      if (const double* const offsets = parts_.offsets.of(x + r * parts_.inputs)) {
        chain_offsets(parts_.offsets, offsets, &means[r * parts_.outputs], parts_.inputs,
                      jacobians + r * parts_.outputs * parts_.inputs);
      }
    }
    add_offsets(x, rows, means.data());
    for (std::size_t at = 0; at < means.size() && !parts_.bounds.empty(); ++at) {
      if (parts_.bounds[at % parts_.outputs].excludes(means[at])) {
        std::fill_n(jacobians + at * parts_.inputs, parts_.inputs, 0);
      }
    }
  }

  /// A dead sensor must not yield a plausible value.
  void withhold(const double* x, std::size_t rows, double* out, std::size_t per_row) const {
    for (std::size_t r = 0; r < rows; ++r, x += parts_.inputs) {
      for (std::size_t i = 0; i < parts_.inputs; ++i) {
        if (std::isnan(x[i]) && takes_gaps_[i] == 0) {
          std::fill_n(out + r * per_row, per_row, x[i]);
        }
      }
    }
  }

  ModelParts parts_;
  Ensemble mean_;
  Ensemble noise_;
  std::vector<char> takes_gaps_;  // for each input
};

}  // namespace bpnn::detail
