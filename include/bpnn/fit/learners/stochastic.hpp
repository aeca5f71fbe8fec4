#pragma once

#include <bpnn/fit/learners/lookup_network.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/fit/validation/early_stopping.hpp>

namespace bpnn::detail {

/// A network that is trained by AdamW on mini-batches, with early stopping.
struct AdamRecipe {
  EncodingPlan plan;
  Indices hidden;
  NetworkFactory make;
  std::size_t steps;
  std::size_t batch;
  tuning::AdamSettings settings{};
  /// Fits the size of the targets, which are absolute residuals, by Laplace likelihood.
  bool fits_noise = false;
  bool stops_early = true;
};

/// One run of an `AdamRecipe`. What it tests and returns is a running average of the weights.
class AdamTraining {
 public:
  AdamTraining(const AdamRecipe& recipe, const Split& split)
      : recipe_(recipe),
        split_(split),
        features_(data(), split.training, recipe.plan),
        topology_(topology_of(features_.encoder().features(), recipe.hidden, features_.outputs())),
        net_(features_, topology_, recipe.make, signs(), recipe.settings),
        average_(features_, topology_, recipe.make, {}, recipe.settings),
        targets_(features_.encoder().targets),
        stride_(net_.row_size() + outputs() + 1) {
    Moments weights;
    std::vector<Moments> means(outputs());
    for (const std::size_t row : split.training) {
      weights.add(data().weight(row));
      for (std::size_t k = 0; k < outputs(); ++k) {
        means[k].add(data().target(row, data().fitted[k]), data().weight(row));
      }
    }
    mean_weight_ = weights.mean();
    std::vector<double> biases(outputs());
    for (std::size_t k = 0; k < outputs(); ++k) {
      if (data().has_classes()) {
        biases[k] = std::log(means[k].mean() + 0.5 / weights.total());
      } else if (recipe.fits_noise) {
        targets_[k] = {data().fitted[k], std::max(means[k].mean(), 1e-300), tuning::noise_contrast,
                       true};
      }
    }
    net_.initialize(split.seed, biases);
    held_out_ = encoded(split.held_out);
    if (split.training.size() * stride_ <= tuning::most_cached_values) {
      training_ = encoded(split.training);
    }
  }

  Trained run() {
    const Stopwatch clock(split_.seconds);
    const std::size_t last = split_.steps > 0 ? split_.steps : recipe_.steps;
    const std::size_t period =
        std::max<std::size_t>(recipe_.steps / tuning::checks_in_a_run / 4, 1) * 4;
    BestCheckpoint stopping(split_, tuning::late_tolerance);
    LookupNetwork best(features_, topology_, recipe_.make, {}, recipe_.settings);
    std::size_t best_step = 0;
    for (std::size_t step = 1; step <= last; ++step) {
      // Short of time, it lowers the learning rate early rather than stop at a high one.
      const double progress = std::max(
          static_cast<double>(step - 1) / static_cast<double>(recipe_.steps), clock.share_spent());
      if (!train_batch(rate_factor(progress, step))) {
        break;
      }
      const bool ends = step == last || progress >= 1;
      if (step % tuning::averaging_period == 0 || ends) {
        average_.move_towards(net_,
                              std::min(1.0, tuning::averaging_period * tuning::averaging_speed /
                                                static_cast<double>(step)));
      }
      const bool early_check = step >= 16 && step < period && std::has_single_bit(step);
      if ((ends || (recipe_.stops_early && (early_check || step % period == 0))) &&
          check(stopping)) {
        best.move_towards(average_, 1);
        best_step = step;
      }
      const bool stalled = step > 2 * best_step +
                                      static_cast<std::size_t>(static_cast<double>(recipe_.steps) *
                                                               tuning::patience) +
                                      period;
      if (ends || (stalled && recipe_.stops_early && !split_.held_out.empty())) {
        break;
      }
    }
    Trained trained{best.member(), stopping.predictions(), best_step, best_step == 0};
    trained.member.mlp.softmax = data().has_classes();
    trained.member.encoder.targets = targets_;
    for (std::size_t i = 0; i < trained.predictions.size(); ++i) {
      trained.predictions[i] = targets_[i % outputs()].decode(trained.predictions[i]);
    }
    return trained;
  }

 private:
  const DatasetView& data() const { return split_.data; }
  std::size_t outputs() const { return features_.outputs(); }

  std::vector<int> signs() const {
    return parameter_signs(topology_,
                           feature_directions(features_.encoder(), recipe_.plan.monotonic, true),
                           data().has_classes());
  }

  /// A linear warm-up over the first 2% of the steps, times a half cosine.
  double rate_factor(double progress, std::size_t step) const {
    const double warm_up = 50 * static_cast<double>(step) / static_cast<double>(recipe_.steps);
    return std::min(1.0, warm_up) * (1 + std::cos(std::numbers::pi * std::min(progress, 1.0))) / 2;
  }

  /// The features, then the targets, then the weight.
  void encode(std::size_t row, float* out) const {
    features_.encode(data().row(row), out);
    out += net_.row_size();
    for (const TargetEncoding& target : targets_) {
      const double y = data().target(row, target.output);
      *out++ = static_cast<float>(recipe_.fits_noise ? y / target.offset : target.encode(y));
    }
    *out = static_cast<float>(data().weight(row) / mean_weight_);
  }

  std::vector<float> encoded(std::span<const std::size_t> rows) const {
    std::vector<float> values(rows.size() * stride_);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      encode(rows[i], &values[i * stride_]);
    }
    return values;
  }

  /// Returns one row's loss, and sets its derivative by the outputs `z`. Logits become
  /// probabilities, and are judged by the Brier score.
  double score(const float* row, float* z, float* slopes) const {
    const float* const targets = row + net_.row_size();
    const float weight = targets[outputs()];
    if (data().has_classes()) {
      apply_softmax(z, outputs());
    }
    float loss = 0;
    for (std::size_t k = 0; k < outputs(); ++k) {
      if (std::isnan(targets[k])) {
        slopes[k] = 0;
      } else if (recipe_.fits_noise) {
        const float ratio = (targets[k] + std::exp(tuning::least_log_noise)) * std::exp(-z[k]);
        loss += ratio - 1 - std::log(ratio);  // the deviance, which is zero for a perfect fit
        slopes[k] = weight * (1 - ratio);
      } else {
        const float residual = flush_small(z[k] - targets[k]);
        loss += residual * residual;
        slopes[k] = weight * residual;
      }
    }
    return weight * loss;
  }

  /// A confident network's residuals would give subnormal products, which are slow.
  static float flush_small(float residual) { return std::abs(residual) < 1e-12F ? 0 : residual; }

  bool train_batch(double factor) {
    const std::size_t rows = split_.training.size();
    batch_.resize(std::min(recipe_.batch, rows));
    encoded_batch_.resize(training_.empty() ? batch_.size() * stride_ : 0);
    if (next_ + batch_.size() > order_.size()) {
      order_.resize(rows);
      random_.permutation(order_);
      next_ = 0;
    }
    for (std::size_t r = 0; r < batch_.size(); ++r) {
      batch_[r] = training_.empty() ? &encoded_batch_[r * stride_]
                                    : &training_[order_[next_ + r] * stride_];
    }
    if (training_.empty()) {
      encode_batch();
    }
    next_ += batch_.size();
    const float* const z = net_.forward(batch_, &random_);
    z_.assign(z, z + batch_.size() * outputs());
    slopes_.resize(z_.size());
    for (std::size_t r = 0; r < batch_.size(); ++r) {
      score(batch_[r], &z_[r * outputs()], &slopes_[r * outputs()]);
    }
    return all_finite<float>(slopes_) && net_.step(slopes_.data(), factor);
  }

  void encode_batch() {
    // Gathering first lets the processor fetch many scattered rows at once.
    chosen_.resize(batch_.size());
    gather(split_.training.data(), 1, std::span(order_).subspan(next_, batch_.size()),
           chosen_.data());
    gathered_.resize(batch_.size() * data().inputs);
    gather(data().x, data().inputs, chosen_, gathered_.data());
    for (std::size_t r = 0; r < batch_.size(); ++r) {
      encode(chosen_[r], &encoded_batch_[r * stride_]);
    }
  }

  /// Whether the average is the best so far.
  bool check(BestCheckpoint& stopping) {
    constexpr std::size_t block = 128;
    average_.rebuild_lookups();
    std::vector<double> losses;
    std::vector<float> all;
    std::vector<const float*> rows;
    for (std::size_t first = 0; first < split_.held_out.size(); first += block) {
      rows.resize(std::min(block, split_.held_out.size() - first));
      for (std::size_t r = 0; r < rows.size(); ++r) {
        rows[r] = &held_out_[(first + r) * stride_];
      }
      const float* const z = average_.forward(rows);
      all.insert(all.end(), z, z + rows.size() * outputs());
      for (std::size_t r = 0; r < rows.size(); ++r) {
        losses.push_back(score(rows[r], &all[(first + r) * outputs()], slopes_.data()));
      }
    }
    return stopping.record(losses, all);
  }

  const AdamRecipe& recipe_;
  const Split& split_;
  Features features_;
  Topology topology_;
  LookupNetwork net_;
  LookupNetwork average_;
  std::vector<TargetEncoding> targets_;
  std::size_t stride_;
  double mean_weight_ = 1;
  std::vector<float> training_;  // empty if there are too many rows to keep encoded
  std::vector<float> held_out_;

  Random random_{split_.seed, 1};
  Indices order_;
  std::size_t next_ = 0;
  std::vector<const float*> batch_;
  Indices chosen_;
  std::vector<double> gathered_;
  std::vector<float> encoded_batch_;
  std::vector<float> z_;
  std::vector<float> slopes_;
};

inline Candidate adam_candidate(std::string name, const AdamRecipe& recipe,
                                const DatasetView& data) {
  const std::size_t features =
      data.inputs * (recipe.plan.segments > 0 ? 1 + recipe.plan.lookup_width : 1);
  const auto weights =
      static_cast<double>(topology_of(features, recipe.hidden, data.fitted.size()).parameters());
  // Three products a layer, in float, which is twice as fast as the solvers' double.
  return {.name = std::move(name),
          .train = [recipe](const Split& split) { return AdamTraining(recipe, split).run(); },
          .cost = 1.5 * (weights + 2000) * static_cast<double>(recipe.steps * recipe.batch),
          .log_outputs = recipe.plan.log_outputs};
}

}  // namespace bpnn::detail
