#pragma once

#include <bpnn/fit/task/task.hpp>

namespace bpnn::detail {

/// Corrects a candidate's systematic error, as its held-out predictions show it: the confidence of
/// a classifier, or the bias that comes of fitting a logarithm.
class Correction {
 public:
  Correction() = default;

  /// `predictions` are for the `rows`, and are corrected in place. Of those rows, only the
  /// `independent_share` counts as evidence.
  Correction(const Task& task, const DatasetView& data, std::span<const std::size_t> rows,
             std::vector<double>& predictions, double independent_share = 1)
      : factors_(data.fitted.size(), 1) {
    const std::size_t width = data.fitted.size();
    if (task.is_classes()) {
      sharpness_ = fit_sharpness(data, rows, predictions, independent_share);
      for (std::size_t i = 0; sharpness_ != 1 && i < rows.size(); ++i) {
        sharpen(std::span(predictions).subspan(i * width, width), sharpness_);
      }
    }
    for (std::size_t k = 0; k < width; ++k) {
      if (task.is_log(data.fitted[k])) {
        factors_[k] = fit_smearing(data, rows, predictions, k);
        for (std::size_t i = k; i < predictions.size(); i += width) {
          predictions[i] *= factors_[k];
        }
      }
    }
  }

  Member applied_to(Member member) const {
    multiply_all(member.mlp.layers.back().weights.storage(), sharpness_);
    multiply_all(member.mlp.layers.back().biases.storage(), sharpness_);
    for (std::size_t k = 0; k < factors_.size(); ++k) {
      member.encoder.targets[k].offset *= factors_[k];
    }
    return member;
  }

 private:
  static void sharpen(std::span<double> probabilities, double sharpness) {
    for (double& p : probabilities) {
      p = sharpness * std::log(std::max(p, 1e-30));
    }
    apply_softmax(probabilities.data(), probabilities.size());
  }

  /// Temperature scaling (Guo and others, 2017): the factor on the logits with the least log loss.
  /// It is 1 unless the gain is more than chance would give. It is never less, since averaging the
  /// networks lowers their confidence already, and lowering it further proved worse.
  static double fit_sharpness(const DatasetView& data, std::span<const std::size_t> rows,
                              const std::vector<double>& predictions, double independent_share) {
    const std::size_t width = data.outputs();
    const double evidence = independent_share * static_cast<double>(std::min(
                                                    rows.size(), tuning::sharpness_values / width));
    std::vector<double> row(width);
    const auto log_loss = [&](double sharpness) {
      Moments loss;
      for (std::size_t i = 0; i < rows.size() && i * width < tuning::sharpness_values; ++i) {
        std::copy_n(&predictions[i * width], width, row.begin());
        sharpen(row, sharpness);
        loss.add(-std::log(row[data.class_of(rows[i])] + tuning::sharpness_floor),
                 data.weight(rows[i]));
      }
      return loss.mean() * evidence;
    };
    double best = 1;
    double best_loss = log_loss(1) - tuning::least_sharpness_gain;
    for (const double sharpness : {1.1, 1.25, 1.5, 2.0}) {
      if (const double loss = log_loss(sharpness);
          loss < best_loss && independent_share * static_cast<double>(rows.size()) >= 50) {
        best = sharpness;
        best_loss = loss;
      }
    }
    return best;
  }

  /// exp of a fitted logarithm is a median, which lies below the mean. The smearing estimate (Duan,
  /// 1983) multiplies it by the mean of y / prediction. Large predictions count more here, since
  /// they decide the squared error.
  static double fit_smearing(const DatasetView& data, std::span<const std::size_t> rows,
                             const std::vector<double>& predictions, std::size_t k) {
    Moments ratios;
    Moments logarithms;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double predicted = predictions[i * data.fitted.size() + k];
      const double ratio = data.target(rows[i], data.fitted[k]) / predicted;
      ratios.add(ratio, data.weight(rows[i]) * std::sqrt(predicted));
      logarithms.add(std::log(ratio), data.weight(rows[i]));
    }
    // Log-normal noise would give exp(variance / 2). Much more than that is an accident.
    const double limit = std::exp(std::pow(logarithms.deviation(), 2));
    return std::clamp(ratios.mean(), 1.0, limit);
  }

  double sharpness_ = 1;
  std::vector<double> factors_;  // for each fitted output
};

}  // namespace bpnn::detail
