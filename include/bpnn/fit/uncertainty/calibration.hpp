#pragma once

#include <bpnn/fit/search/selection.hpp>
#include <bpnn/fit/search/target_groups.hpp>
#include <bpnn/fit/uncertainty/noise.hpp>
#include <bpnn/fit/uncertainty/scores.hpp>

namespace bpnn::detail {

/// Turns held-out residuals into an `Uncertainty`, by locally weighted conformal prediction (Lei
/// and others, 2018). It first builds sigma from the learned noise and the members' spread. Last it
/// takes the quantiles of the residuals divided by that.
class IntervalCalibration {
 public:
  IntervalCalibration(const Selection& selection, const Folds& folds)
      : selection_(selection),
        held_out_(selection.held_out),
        data_(held_out_.data()),
        task_(Task::of(data_, selection.members)),
        order_(ordered_outputs(data_, folds)),
        // The copy of the inputs must stay small beside a large table.
        sample_(held_out_.sample(std::clamp<std::size_t>(4'000'000 / data_.inputs, 2000, 10'000))),
        rows_(gathered(held_out_.rows().data(), 1, sample_.positions)) {
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const std::size_t at = sample_.positions[i];
      clusters_.push_back(held_out_.cluster(at));
      extended_.insert(extended_.end(), data_.row(rows_[i]), data_.row(rows_[i] + 1));
      for (const std::size_t k : order_) {
        extended_.push_back(held_out_.predicted(at, k));
        sizes_.push_back(std::abs(task_.residual(k, extended_.back(), held_out_.actual(at, k))));
      }
    }
    schema_.inputs = data_.schema->inputs;
    schema_.inputs.resize(schema_.inputs.empty() ? 0 : schema_.inputs.size() + outputs());
  }

  /// `changes` are those of `Shuffling`, or empty. Sets the coverage in `evaluation` too.
  Uncertainty run(const std::vector<std::vector<double>>& changes, const FitOptions& options,
                  NetworkFactory make, std::size_t room, const RunControl& control,
                  Evaluation& evaluation) const {
    DatasetView sizes{
        &schema_,  extended_.data(), sizes_.data(), rows_.size(), data_.inputs + outputs(),
        outputs(), sample_.weights,  clusters_};
    sizes.trend = data_.trend == Trend::unrestricted ? data_.trend : Trend::none;
    const std::vector<double> spread = members_spread(control.part(0.1));
    const double effective_rows =
        std::min(held_out_.effective_rows(task_), effective_count(sample_.weights));
    NoiseModel noise =
        NoiseLearning(sizes, options, make).learn(effective_rows, room, control.part(0.9));

    Uncertainty uncertainty{std::vector<Calibration>(outputs()), std::move(noise.networks),
                            tuning::extrapolation};
    for (std::size_t j = 0; j < outputs(); ++j) {
      const std::size_t k = order_[j];
      std::vector<double> scores;
      for (std::size_t i = 0; i < rows_.size(); ++i) {
        const double sigma = std::hypot(noise.held_out[i * outputs() + j],
                                        tuning::spread_weight * spread[i * outputs() + k]);
        scores.push_back(sizes_[i * outputs() + j] / (sigma > 0 ? sigma : 1));
      }
      Calibration& known = uncertainty.outputs[k];
      known = {.logarithm = task_.is_log(k),
               .scores = calibrated_scores(scores, k, effective_rows)};
      evaluation.targets[k].coverage = coverage(scores, known.score_at(0.95), options.bounds[k], k);

      // Sigma is made a standard deviation, so that the columns' worth can be added to it.
      const double usual = known.score_at(0.95) / normal_half_width(0.95);
      const double unit = usual > 0 ? usual : 1;
      multiply_all(known.scores, 1 / unit);
      known.noise = unit * noise.constants[j];
      known.spread_weight = unit * tuning::spread_weight;
      for (Member& network : uncertainty.networks) {
        network.encoder.targets[j].offset *= unit;
      }
      known.worth = worth_of_columns(changes, j);
    }
    for (Member& network : uncertainty.networks) {
      restore_order(network.encoder);
    }
    return uncertainty;
  }

 private:
  std::size_t outputs() const { return order_.size(); }
  double predicted(std::size_t i, std::size_t k) const {
    return held_out_.predicted(sample_.positions[i], k);
  }

  /// Makes a noise network read and give the outputs in the model's order.
  void restore_order(Encoder& encoder) const {
    for (InputEncoding& encoding : encoder.inputs) {
      encoding.input = encoding.input < data_.inputs
                           ? encoding.input
                           : data_.inputs + order_[encoding.input - data_.inputs];
    }
    for (TargetEncoding& target : encoder.targets) {
      target.output = order_[target.output];
    }
  }

  /// The members' standard deviation, (rows, outputs), on the scale of the residuals. Rows for
  /// which there is no time have none, which can only widen the intervals.
  std::vector<double> members_spread(const RunControl& control) const {
    const Ensemble ensemble(selection_.members, data_.inputs, outputs());
    std::vector<double> mean(Ensemble::block * outputs());
    std::vector<double> spread(rows_.size() * outputs());
    for (std::size_t first = 0;
         first < rows_.size() &&
         control.proceed(static_cast<double>(first) / static_cast<double>(rows_.size()));
         first += Ensemble::block) {
      const auto block =
          std::span(rows_).subspan(first, std::min(Ensemble::block, rows_.size() - first));
      ensemble.predict(gathered(data_.x, data_.inputs, block).data(), block.size(), mean.data(),
                       &spread[first * outputs()]);
    }
    for (std::size_t at = 0; at < spread.size(); ++at) {
      spread[at] /= task_.is_log(at % outputs()) ? predicted(at / outputs(), at % outputs()) : 1;
    }
    return spread;
  }

  /// As `Calibration::scores` holds them.
  std::vector<double> calibrated_scores(const std::vector<double>& scores, std::size_t k,
                                        double effective_rows) const {
    const auto known = static_cast<double>(
        std::ranges::count_if(scores, [](double score) { return !std::isnan(score); }));
    // The networks were fitted to the same rows, which takes at least one degree of freedom.
    const double rows = std::max(1.0, std::min(effective_rows, known) - 1);
    const WeightedQuantiles quantiles(scores, sample_.weights);
    const double usual = calibrated_score(quantiles, rows, 0.95);
    const double widening = usual > 0 ? std::max(1.0, worst_fifth(scores, k, rows) / usual) : 1;
    std::vector<double> all = stored_scores(quantiles, rows);
    multiply_all(all, widening);
    return all;
  }

  /// Rows whose errors are next to nothing are always covered, which could leave the others short.
  /// This score covers 92% of each fifth of the rows, sorted by prediction.
  double worst_fifth(const std::vector<double>& scores, std::size_t k,
                     double effective_rows) const {
    std::vector<double> predictions;
    for (std::size_t i = 0; i < scores.size() && effective_rows >= tuning::rows_to_check_fifths;
         ++i) {
      predictions.push_back(predicted(i, k));
    }
    const Indices order = ranking(predictions);
    double worst = 0;
    for (std::size_t fifth = 0; fifth < 5; ++fifth) {
      const auto part = std::span(order).subspan(fifth * order.size() / 5, order.size() / 5);
      worst = std::fmax(worst, weighted_quantile(gathered(scores.data(), 1, part),
                                                 gathered(sample_.weights.data(), 1, part), 0.92));
    }
    return worst;
  }

  /// The share of the rows that lie within the finished intervals, which reach to this score.
  double coverage(const std::vector<double>& scores, double reach, const Bounds& bounds,
                  std::size_t k) const {
    Moments inside;
    for (std::size_t i = 0; i < scores.size(); ++i) {
      const double actual = held_out_.actual(sample_.positions[i], k);
      inside.add(scores[i] <= reach && !bounds.excludes(actual) ? 1 : 0,
                 std::isnan(actual) ? 0 : sample_.weights[i]);
    }
    return inside.mean();
  }

  /// Without the `changes`, each column is taken to be worth all that the model knows.
  std::vector<double> worth_of_columns(const std::vector<std::vector<double>>& changes,
                                       std::size_t j) const {
    if (changes.empty()) {
      return std::vector(data_.columns().size(), task_.link(data_, rows_, order_[j]).scale);
    }
    Moments sizes;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      sizes.add(sizes_[i * outputs() + j], sample_.weights[i]);
    }
    std::vector<double> worth(changes.size());
    for (std::size_t c = 0; c < worth.size(); ++c) {
      // Two random values differ by the root of 2 times as much as one does from the mean.
      worth[c] = std::max(changes[c][order_[j]] / std::numbers::sqrt2, sizes.mean() / 2);
    }
    return worth;
  }

  const Selection& selection_;
  const OutOfFold& held_out_;
  const DatasetView& data_;
  Task task_;
  Indices order_;  // of the outputs in `extended_` and `sizes_`
  Sample sample_;  // of the held-out rows
  Indices rows_;
  Indices clusters_;
  Schema schema_;                 // of the inputs followed by the predictions
  std::vector<double> extended_;  // (rows, inputs + outputs)
  std::vector<double> sizes_;     // of the residuals: (rows, outputs)
};

}  // namespace bpnn::detail
