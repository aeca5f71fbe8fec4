#pragma once

#include <bpnn/core/statistics.hpp>
#include <bpnn/data/view.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/model/member.hpp>
#include <bpnn/model/packed_mlp.hpp>

namespace bpnn::detail {

/// What a network is asked to predict, and so its link, its first guess, its loss and its
/// residuals.
class Task {
 public:
  /// Numbers, by squared error.
  Task() = default;

  /// Numbers or classes, as the data have them.
  static Task of(const DatasetView& data) {
    return Task(data.has_classes() ? Kind::classes : Kind::numbers);
  }

  /// The size of the targets, which are absolute residuals, by Laplace likelihood.
  static Task noise() { return Task(Kind::noise); }

  /// That of the data, with the outputs on the log scale that all of the members fit so.
  static Task of(const DatasetView& data, const std::vector<Member>& members) {
    Task task = of(data).on_log_scale(first_indices(data.has_classes() ? 0 : data.targets));
    for (const Member& member : members) {
      for (std::size_t k = 0; k < member.shares.size(); ++k) {
        if (member.shares[k] > 0 && !member.encoder.targets[k].logarithm) {
          std::erase(task.log_outputs_, member.encoder.targets[k].output);
        }
      }
    }
    return task;
  }

  /// The same with the logarithms of these outputs, whose errors are then relative.
  Task on_log_scale(Indices outputs) const {
    Task task = *this;
    task.log_outputs_ = std::move(outputs);
    return task;
  }

  /// Whether the outputs are the probabilities of one target, and come from a softmax.
  bool is_classes() const { return kind_ == Kind::classes; }
  const Indices& log_outputs() const { return log_outputs_; }
  bool is_log(std::size_t output) const { return std::ranges::count(log_outputs_, output) > 0; }

  /// How a network's output becomes the model's, given the training rows.
  TargetEncoding link(const DatasetView& data, std::span<const std::size_t> rows,
                      std::size_t output) const {
    if (is_classes()) {
      return {output};
    }
    const bool logarithm = is_log(output);
    Moments moments;
    for (const std::size_t row : rows) {
      const double y = data.target(row, output);
      moments.add(logarithm ? std::log(y) : y, data.weight(row));
    }
    if (kind_ == Kind::noise) {
      return {output, std::max(moments.mean(), 1e-300), tuning::noise_contrast, true};
    }
    return {output, logarithm ? std::exp(moments.mean()) : moments.mean(), moments.deviation(),
            logarithm};
  }

  /// What a network is trained towards for the target `y`.
  double encode(const TargetEncoding& link, double y) const {
    return kind_ == Kind::noise ? y / link.offset : link.encode(y);
  }

  /// The biases of a network that knows only the targets of these rows.
  std::vector<double> first_guess(const DatasetView& data,
                                  std::span<const std::size_t> rows) const {
    std::vector<double> biases(data.fitted.size());
    if (!is_classes()) {
      return biases;  // the link has centred them
    }
    double total = 0;
    for (const std::size_t row : rows) {
      total += data.weight(row);
      if (data.has_labels()) {
        biases[data.class_of(row)] += data.weight(row);
      }
      for (std::size_t k = 0; !data.has_labels() && k < biases.size(); ++k) {
        biases[k] += data.weight(row) * data.target(row, k);
      }
    }
    for (double& bias : biases) {
      bias = std::log(bias / total + 0.5 / static_cast<double>(rows.size()));
    }
    return biases;
  }

  /// Returns one row's error against its encoded `targets`, and sets the derivatives of its loss by
  /// the outputs `z`. Logits become probabilities, whose error is the Brier score.
  double score(const float* targets, std::span<float> z, float* slopes) const {
    if (is_classes()) {
      apply_softmax(z.data(), z.size());
    }
    float error = 0;
    for (std::size_t k = 0; k < z.size(); ++k) {
      if (std::isnan(targets[k])) {
        slopes[k] = 0;
      } else if (kind_ == Kind::noise) {
        const float ratio = (targets[k] + std::exp(tuning::least_log_noise)) * std::exp(-z[k]);
        error += ratio - 1 - std::log(ratio);  // the deviance, which is zero for a perfect fit
        slopes[k] = 1 - ratio;
      } else {
        // A confident network's residuals would give subnormal products, which are slow.
        slopes[k] = std::abs(z[k] - targets[k]) < 1e-12F ? 0 : z[k] - targets[k];
        error += slopes[k] * slopes[k];
      }
    }
    return error;
  }

  /// How far a prediction is off: by a difference, or on the log scale by that of the logarithms.
  double residual(std::size_t output, double predicted, double actual) const {
    return is_log(output) ? std::log(predicted / actual) : predicted - actual;
  }

  /// A `residual` as it acts in a blend that is near the `leading` one. A blend averages
  /// predictions and not their logarithms, so ten times too much does far more harm than a tenth.
  double residual_in_blend(std::size_t output, double residual, double leading) const {
    return is_log(output) ? leading + std::expm1(residual - leading) : residual;
  }

  /// Changes one row's predictions of the `outputs` as `from` must change to become `to`.
  void move_like(std::span<double> row, const Indices& outputs, const double* from,
                 const double* to) const {
    constexpr double least_probability = 1e-9;
    for (std::size_t k = 0; k < row.size(); ++k) {
      row[k] = is_classes() ? std::log((row[k] + least_probability) * (to[k] + least_probability) /
                                       (from[k] + least_probability))
               : is_log(outputs[k]) && std::min(from[k], to[k]) > 0 ? row[k] * (to[k] / from[k])
                                                                    : row[k] + (to[k] - from[k]);
    }
    if (is_classes()) {
      apply_softmax(row.data(), row.size());
    }
  }

 private:
  enum class Kind { numbers, classes, noise };

  explicit Task(Kind kind) : kind_(kind) {}

  Kind kind_ = Kind::numbers;
  Indices log_outputs_;
};

}  // namespace bpnn::detail
