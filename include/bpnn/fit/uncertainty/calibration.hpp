#pragma once

#include <bpnn/fit/search/selection.hpp>
#include <bpnn/fit/task/log_scale.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/fit/uncertainty/noise.hpp>

namespace bpnn::detail {

/// Turns held-out residuals into an `Uncertainty`, by locally weighted conformal prediction (Lei
/// and others, 2018): it learns their size, and takes quantiles of the residuals divided by it.
class IntervalCalibration {
 public:
  IntervalCalibration(const DatasetView& data, const Folds& folds, const Selection& selection)
      : data_(data),
        selection_(selection),
        outputs_(data.outputs()),
        log_outputs_(log_scale_outputs(selection.members, outputs_)),
        schema_{} {
    const auto rows = folds.rows_in(0, selection.fold_members.size());
    // The copy of the inputs must stay small beside a large table.
    const std::size_t most = std::clamp<std::size_t>(4'000'000 / data.inputs, 2000, 10'000);
    const std::size_t stride = (rows.size() - 1) / most + 1;
    for (std::size_t i = 0; i < rows.size(); i += stride) {
      const double* const row_predictions = &selection.predictions[i * outputs_];
      rows_.push_back(rows[i]);
      clusters_.push_back(folds.clusters()[rows[i]]);
      weights_.push_back(data.weight(rows[i]));
      extended_.insert(extended_.end(), data.row(rows[i]), data.row(rows[i] + 1));
      extended_.insert(extended_.end(), row_predictions, row_predictions + outputs_);
      for (std::size_t k = 0; k < outputs_; ++k) {
        const double actual = data.target(rows[i], k);
        sizes_.push_back(std::abs(is_log(k) ? std::log(actual / row_predictions[k])
                                            : actual - row_predictions[k]));
      }
    }
    schema_.inputs = data.schema->inputs;
    schema_.inputs.resize(schema_.inputs.empty() ? 0 : schema_.inputs.size() + outputs_);
  }

  /// `changes` are those of `Shuffling`. Sets the coverage in `held_out` too.
  Uncertainty run(const std::vector<std::vector<double>>& changes, const FitOptions& options,
                  NetworkFactory make, std::size_t room, double seconds,
                  Evaluation& held_out) const {
    const DatasetView sizes{
        &schema_, extended_.data(), sizes_.data(), rows_.size(), data_.inputs + outputs_,
        outputs_, weights_,         clusters_};
    NoiseModel noise = NoiseLearning(sizes, options, make).learn(room, seconds);
    const std::vector<double> spread = spread_of(selection_.members, rows_.size());
    const std::vector<double> averaged = averaged_shares(noise.held_out);

    Uncertainty uncertainty{.networks = std::move(noise.networks),
                            .extrapolation = tuning::extrapolation};
    for (std::size_t k = 0; k < outputs_; ++k) {
      std::vector<double> scores;
      std::vector<double> weights;
      std::vector<double> predictions;
      for (std::size_t i = 0, at = k; i < rows_.size(); ++i, at += outputs_) {
        if (!std::isnan(sizes_[at])) {
          const double sigma = std::hypot(noise.held_out[at], tuning::spread_weight * spread[at]);
          scores.push_back(sigma > 0 ? sizes_[at] / sigma : 0);
          weights.push_back(weights_[i]);
          predictions.push_back(predicted(i, k));
        }
      }
      Calibration known{.logarithm = is_log(k), .scores = quantiles(scores, weights)};
      held_out.targets[k].coverage = coverage(scores, weights);

      // Sigma is made a standard deviation, so that the columns' worth can be added to it.
      const double usual = known.score_at(0.95) / normal_half_width(0.95);
      const double unit = usual > 0 ? usual : 1;
      for (double& score : known.scores) {
        score /= unit;
      }
      const double factor = unit *
                            std::sqrt(std::fmax(1 - tuning::spread_on_new_rows * averaged[k],
                                                tuning::least_variance_left)) *
                            widening_for_fifths(scores, weights, predictions, usual);
      known.noise = factor * noise.constants[k];
      known.spread_weight = factor * tuning::spread_weight;
      for (Member& network : uncertainty.networks) {
        network.encoder.targets[k].offset *= factor;
      }
      for (const std::vector<double>& change : changes) {
        // Two random values differ by √2 times as much as one does from the mean.
        known.worth.push_back(std::max(change[k] / std::numbers::sqrt2, mean_size(k) / 2));
      }
      uncertainty.outputs.push_back(std::move(known));
    }
    return uncertainty;
  }

 private:
  bool is_log(std::size_t k) const { return std::ranges::binary_search(log_outputs_, k); }

  double predicted(std::size_t i, std::size_t k) const {
    return extended_[i * (data_.inputs + outputs_) + data_.inputs + k];
  }

  double mean_size(std::size_t k) const {
    Moments sizes;
    for (std::size_t at = k; at < sizes_.size(); at += outputs_) {
      sizes.add(sizes_[at]);
    }
    return sizes.mean();
  }

  /// The members' standard deviation on the first rows, on the scale of the residuals.
  std::vector<double> spread_of(std::span<const Member> members, std::size_t count) const {
    const std::vector<double> x = gathered(data_.x, data_.inputs, std::span(rows_).first(count));
    std::vector<double> mean(count * outputs_);
    std::vector<double> spread(mean.size());
    Ensemble(members, data_.inputs, outputs_).predict(x.data(), count, mean.data(), spread.data());
    for (std::size_t i = 0; i < spread.size(); ++i) {
      spread[i] /= is_log(i % outputs_) ? predicted(i / outputs_, i % outputs_) : 1;
    }
    return spread;
  }

  /// Each held-out row was predicted by one network of a kind, where the model averages several.
  /// By the ambiguity decomposition (Krogh and Vedelsby, 1995), that takes their variance off the
  /// squared error. This is the share that it takes, for each output. Rows count in inverse
  /// proportion to their `noise`, so that neither the quietest nor the noisiest decide it.
  std::vector<double> averaged_shares(const std::vector<double>& noise) const {
    const std::size_t count = std::min<std::size_t>(rows_.size(), 500);
    const auto weighted_squares = [&](const std::vector<double>& values, std::size_t k) {
      Moments squares;
      for (std::size_t at = k; at < values.size(); at += outputs_) {
        squares.add(values[at] * (values[at] / noise[at]));
      }
      return squares.mean();
    };
    std::vector<double> shares(outputs_);
    for (const auto& [first, end] : selection_.siblings) {
      const auto siblings = std::span(selection_.members).subspan(first, end - first);
      const std::vector<double> spread = spread_of(siblings, count);
      for (std::size_t j = 0; j < siblings[0].shares.size(); ++j) {
        const std::size_t k = siblings[0].encoder.targets[j].output;
        const double share = siblings[0].shares[j] * static_cast<double>(siblings.size());
        shares[k] += share * weighted_squares(spread, k) / weighted_squares(sizes_, k);
      }
    }
    return shares;
  }

  /// Rows whose errors are next to nothing are always covered, which could leave the others short.
  /// This factor gives each fifth of the rows, sorted by prediction, a coverage of at least 92%.
  static double widening_for_fifths(const std::vector<double>& scores,
                                    const std::vector<double>& weights,
                                    const std::vector<double>& predictions, double usual) {
    const Indices order = ranking(predictions);
    double factor = 1;
    for (std::size_t fifth = 0;
         fifth < 5 && order.size() >= tuning::rows_to_check_fifths && usual > 0; ++fifth) {
      const auto part = std::span(order).subspan(fifth * order.size() / 5, order.size() / 5);
      const Calibration own{
          .scores = quantiles(gathered(scores.data(), 1, part), gathered(weights.data(), 1, part))};
      factor = std::max(factor, own.score_at(0.92) / (usual * normal_half_width(0.95)));
    }
    return factor;
  }

  /// The weighted quantiles i / (n + 1). With equal weights and few scores, those are the scores.
  static std::vector<double> quantiles(const std::vector<double>& scores,
                                       const std::vector<double>& weights) {
    if (scores.empty()) {
      return {0};
    }
    const Indices order = ranking(scores);
    const std::size_t kept = std::min(scores.size(), tuning::most_scores);
    const double step = std::accumulate(weights.begin(), weights.end(), 0.0) /
                        static_cast<double>(scores.size() * (kept + 1)) *
                        static_cast<double>(scores.size() + 1);
    std::vector<double> result;
    double passed = weights[order[0]];
    for (std::size_t i = 1, at = 0; i <= kept; ++i) {
      while (at + 1 < order.size() && passed < step * (static_cast<double>(i) - 1e-6)) {
        passed += weights[order[++at]];
      }
      result.push_back(scores[order[at]]);
    }
    return result;
  }

  /// Of 95% intervals, with each half of the rows judged by the quantile of the other half.
  static double coverage(const std::vector<double>& scores, const std::vector<double>& weights) {
    Moments inside;
    const auto middle = std::ssize(scores) / 2;
    for (const auto& [first, end] :
         {std::pair(0 * middle, middle), std::pair(middle, std::ssize(scores))}) {
      std::vector<double> other_scores = scores;
      std::vector<double> other_weights = weights;
      other_scores.erase(other_scores.begin() + first, other_scores.begin() + end);
      other_weights.erase(other_weights.begin() + first, other_weights.begin() + end);
      const double limit =
          Calibration{.scores = quantiles(other_scores, other_weights)}.score_at(0.95);
      for (auto i = first; i < end; ++i) {
        inside.add(scores[i] <= limit ? 1 : 0, weights[i]);
      }
    }
    return inside.mean();
  }

  const DatasetView& data_;
  const Selection& selection_;
  std::size_t outputs_;
  Indices log_outputs_;
  Schema schema_;  // of the inputs followed by the predictions
  Indices rows_;
  Indices clusters_;
  std::vector<double> weights_;
  std::vector<double> extended_;  // (rows, inputs + outputs)
  std::vector<double> sizes_;     // of the residuals: (rows, outputs)
};

}  // namespace bpnn::detail
