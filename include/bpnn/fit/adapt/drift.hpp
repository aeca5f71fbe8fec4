#pragma once

#include <bpnn/fit/learners/objective.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/model/parts.hpp>
#include <bpnn/model/rounding.hpp>
#include <bpnn/optimizers/levenberg_marquardt.hpp>

namespace bpnn::detail {

/// A change in the gain and offset of some inputs and of the outputs, as between two units of one
/// sensor. It has so few parameters that a handful of rows can settle them.
struct Drift {
  std::string name;
  Indices inputs{};
  std::size_t output_terms = 0;  // 1 for an offset, 2 for a gain too

  std::size_t parameters(const DatasetView& data) const {
    return 2 * inputs.size() + output_terms * data.outputs();
  }
};

/// Fits a `Drift` to rows by least squares. Each change is relative to its column's spread, and
/// each gain is an exponential, so that monotonic inputs stay so.
class DriftFit final : public LeastSquares<double> {
 public:
  DriftFit(const ModelParts& old, const Drift& drift, const DatasetView& data,
           std::span<const std::size_t> rows)
      : old_(old),
        members_(in_double_precision(old.members)),
        drift_(drift),
        data_(data),
        sample_(take_sample(data.weights_of(rows), data.weights_of(rows), tuning::comparison_rows)),
        rows_(gathered(rows.data(), 1, sample_.positions)),
        x_(gathered(data.x, data.inputs, rows_)),
        ensemble_(members_, data.inputs, data.outputs()),
        inputs_(data.inputs),
        outputs_(data.outputs()) {
    for (const std::size_t row : rows_) {
      for (const std::size_t i : drift.inputs) {
        inputs_[i].add(data.row(row)[i]);
      }
      for (std::size_t k = 0; k < data.outputs(); ++k) {
        outputs_[k].add(data.target(row, k));
      }
    }
    const double total = std::accumulate(sample_.weights.begin(), sample_.weights.end(), 0.0);
    multiply_all(sample_.weights, static_cast<double>(rows_.size()) / total);
  }

  std::vector<Member> run(const RunControl& control) {
    std::vector<double> changes(drift_.parameters(data_));
    if (!changes.empty()) {
      minimise(LevenbergMarquardt{.damping = 1e-3}, *this, changes, tuning::drift_iterations,
               control);
    }
    apply(changes);
    std::vector<Member> moved = old_.members;
    for (std::size_t m = 0; m < moved.size(); ++m) {
      moved[m].encoder = members_[m].encoder;
    }
    return moved;
  }

  double value(std::span<const double> changes) override { return loss_of(residuals_at(changes)); }

  double value(std::span<const double> changes, std::span<double> gradient) override {
    std::vector<double> curvature(changes.size() * changes.size());
    return linearize(changes, gradient, curvature);
  }

  /// The Jacobian is by forward differences.
  double linearize(std::span<const double> changes, std::span<double> gradient,
                   std::span<double> curvature) override {
    constexpr double step = 1e-5;
    const std::vector<double> here = residuals_at(changes);
    const auto rows = static_cast<double>(rows_.size());
    std::vector<std::vector<double>> differences;
    for (std::size_t p = 0; p < changes.size(); ++p) {
      std::vector<double> moved(changes.begin(), changes.end());
      moved[p] += step;
      std::vector<double>& difference = differences.emplace_back(residuals_at(moved));
      add_scaled<double>(difference, -1, here, difference);
      gradient[p] = inner<double>(difference, here) / (step * rows);
      for (std::size_t q = 0; q <= p; ++q) {
        curvature[q * changes.size() + p] =
            inner<double>(differences[q], difference) / (step * step * rows);
      }
    }
    return loss_of(here);
  }

  /// Just enough to choose the smallest change where several would fit.
  double weight_decay() const override { return 1e-6; }
  std::size_t residuals() const override { return rows_.size() * data_.outputs(); }

 private:
  double loss_of(const std::vector<double>& residuals) const {
    return inner<double>(residuals, residuals) / (2 * static_cast<double>(rows_.size()));
  }

  std::vector<double> residuals_at(std::span<const double> changes) {
    apply(changes);
    std::vector<double> all(residuals());
    ensemble_.predict(x_.data(), rows_.size(), all.data());
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      old_.offsets.apply(old_.offsets.of(data_.row(rows_[i])), &all[i * data_.outputs()]);
    }
    for (std::size_t at = 0; at < all.size(); ++at) {
      const std::size_t i = at / data_.outputs();
      const std::size_t k = at % data_.outputs();
      const double unit =
          outputs_[k].deviation() > 0 && !data_.has_labels() ? outputs_[k].deviation() : 1;
      const double residual = (all[at] - data_.target(rows_[i], k)) / unit;
      // One wild extrapolation must not overflow the sums.
      all[at] = std::isnan(residual)
                    ? 0
                    : std::clamp(residual, -1e30, 1e30) * std::sqrt(sample_.weights[i]);
    }
    return all;
  }

  /// Only the encoders change.
  void apply(std::span<const double> changes) {
    const std::span<const double> of_outputs = changes.subspan(2 * drift_.inputs.size());
    for (std::size_t m = 0; m < members_.size(); ++m) {
      Encoder& encoder = members_[m].encoder = old_.members[m].encoder;
      for (InputEncoding& encoding : encoder.inputs) {
        const auto at = std::ranges::find(drift_.inputs, encoding.input) - drift_.inputs.begin();
        if (at < std::ssize(drift_.inputs)) {
          move_input(encoding, changes[2 * at], std::exp(changes[2 * at + 1]));
        }
      }
      for (std::size_t k = 0; drift_.output_terms > 0 && k < encoder.targets.size(); ++k) {
        const double* const own = &of_outputs[drift_.output_terms * encoder.targets[k].output];
        move_target(encoder.targets[k], own[0], drift_.output_terms > 1 ? std::exp(own[1]) : 1);
      }
    }
    ensemble_.read_scaling();
  }

  /// The network is to see mean + shift + gain * (x - mean). A logarithm can match that only in its
  /// value and slope at the mean.
  void move_input(InputEncoding& encoding, double shift, double gain) const {
    const double mean = inputs_[encoding.input].mean();
    const double moved = mean + shift * inputs_[encoding.input].deviation();
    const double wanted = encoding.scaled(moved);
    if (encoding.log_from > 0) {
      gain *= std::max(mean, encoding.log_from) / std::max(moved, encoding.log_from);
    }
    encoding.scale /= gain;
    encoding.centre += (encoding.scaled(mean) - wanted) * encoding.scale;
  }

  /// On the log scale, an offset is a factor and a gain is a power.
  void move_target(TargetEncoding& target, double shift, double gain) const {
    const Moments& known = outputs_[target.output];
    if (target.logarithm) {
      target.offset *= std::exp(shift);
    } else {
      const double unit = known.deviation() > 0 ? known.deviation() : 1;
      target.offset = known.mean() + shift * unit + gain * (target.offset - known.mean());
    }
    target.scale *= gain;
  }

  const ModelParts& old_;
  std::vector<Member> members_;  // in double, which the finite differences need
  const Drift& drift_;
  const DatasetView& data_;
  Sample sample_;
  Indices rows_;
  std::vector<double> x_;
  Ensemble ensemble_;
  std::vector<Moments> inputs_;
  std::vector<Moments> outputs_;
};

}  // namespace bpnn::detail
