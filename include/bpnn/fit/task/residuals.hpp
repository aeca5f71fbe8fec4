#pragma once

#include <bpnn/core/statistics.hpp>
#include <bpnn/data/view.hpp>

namespace bpnn::detail {

/// Measures predictions against one target. `predictions` hold the `fitted` outputs of the first
/// of the `rows`, as many as they have. A classifier's outputs together are one target, so that its
/// squared error is the Brier score.
class Residuals {
 public:
  Residuals(const DatasetView& data, std::span<const std::size_t> rows, std::size_t target)
      : data_(data), rows_(rows), first_(target), width_(data.has_classes() ? data.outputs() : 1) {
    Moments values;
    Moments weights;
    for (const std::size_t row : rows) {
      values.add(data.target(row, data.fitted[target]));
      weights.add(data.weight(row));
    }
    unit_ = data.has_classes() || values.deviation() == 0 ? 1 : values.deviation();
    mean_weight_ = weights.mean();
  }

  static std::size_t targets(const DatasetView& data) {
    return data.has_classes() ? 1 : data.fitted.size();
  }

  /// Standardised, and times the root of the row's weight. Zero where the target is missing. With
  /// `relative` they are differences of logarithms.
  std::vector<double> of(const std::vector<double>& predictions, bool relative = false) const {
    std::vector<double> residuals;
    for (std::size_t i = 0; i * data_.fitted.size() < predictions.size(); ++i) {
      for (std::size_t k = first_; k < first_ + width_; ++k) {
        const double predicted = predictions[i * data_.fitted.size() + k];
        const double actual = data_.target(rows_[i], data_.fitted[k]);
        const double residual =
            relative ? std::log(predicted / actual) : (predicted - actual) / unit_;
        // One wild extrapolation must not overflow the sums.
        residuals.push_back(std::isnan(actual)
                                ? 0
                                : std::clamp(residual, -1e30, 1e30) *
                                      std::sqrt(data_.weight(rows_[i]) / mean_weight_));
      }
    }
    return residuals;
  }

  /// Each row's squared residual.
  std::vector<double> losses(const std::vector<double>& predictions, bool relative = false) const {
    const std::vector<double> residuals = of(predictions, relative);
    std::vector<double> squares(residuals.size() / width_);
    for (std::size_t i = 0; i < residuals.size(); ++i) {
      squares[i / width_] += residuals[i] * residuals[i];
    }
    return squares;
  }

  double mean_loss(const std::vector<double>& predictions, bool relative = false) const {
    const std::vector<double> squares = losses(predictions, relative);
    return std::accumulate(squares.begin(), squares.end(), 0.0) /
           static_cast<double>(squares.size());
  }

  /// How much likelier each row is, as a logarithm, under normal noise on the log scale around
  /// `logarithmic` than under normal noise around `raw`. It is the Box-Cox comparison:
  /// ln(raw RMSE) - ln(log RMSE) - mean ln y.
  double log_scale_advantage(const std::vector<double>& logarithmic,
                             const std::vector<double>& raw) const {
    Moments logarithms;
    for (std::size_t i = 0; i * data_.fitted.size() < raw.size(); ++i) {
      logarithms.add(std::log(data_.target(rows_[i], data_.fitted[first_]) / unit_),
                     data_.weight(rows_[i]));
    }
    return std::log(mean_loss(raw) / mean_loss(logarithmic, true)) / 2 - logarithms.mean();
  }

 private:
  const DatasetView& data_;
  std::span<const std::size_t> rows_;
  std::size_t first_;
  std::size_t width_;
  double unit_ = 1;
  double mean_weight_ = 1;
};

}  // namespace bpnn::detail
