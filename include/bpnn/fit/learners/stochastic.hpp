#pragma once

#include <bpnn/fit/learners/lookup_network.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/fit/validation/early_stopping.hpp>
#include <bpnn/training/schedules.hpp>

namespace bpnn::detail {

/// A network that is trained by AdamW or Muon on mini-batches, with early stopping.
struct StochasticRecipe {
  EncodingPlan plan;
  Indices hidden;
  NetworkFactory make;
  std::size_t steps;
  std::size_t batch;
  tuning::StochasticSettings settings{};
  bool stops_early = true;
};

/// One run of a `StochasticRecipe`. What it tests and returns is a running average of the weights.
class StochasticTraining {
 public:
  StochasticTraining(const StochasticRecipe& recipe, const Split& split)
      : recipe_(recipe),
        split_(split),
        features_(split, recipe.plan),
        topology_(topology_of(features_.encoder().features(), recipe.hidden, features_.outputs())),
        net_(features_, topology_, recipe.make, features_.signs_for(topology_), recipe.settings),
        average_(features_, topology_, recipe.make, {}, recipe.settings),
        stride_(net_.row_size() + outputs() + 1) {
    const std::vector<double> weights = data().weights_of(split.training);
    mean_weight_ =
        std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(weights.size());
    net_.initialize(split.seed, task().first_guess(data(), split.training));
    held_out_ = encoded(split.held_out);
    if (split.training.size() * stride_ <= tuning::most_cached_values && split.control.proceed()) {
      training_ = encoded(split.training);
    }
  }

  Trained run() {
    const RunControl control = split_.control.part(1);
    const std::size_t last = split_.steps > 0 ? split_.steps : recipe_.steps;
    const std::size_t period =
        std::max<std::size_t>(recipe_.steps / tuning::checks_in_a_run / 4, 1) * 4;
    BestCheckpoint stopping(split_, tuning::late_tolerance);
    LookupNetwork best(features_, topology_, recipe_.make, {}, recipe_.settings);
    std::size_t best_step = 0;
    for (std::size_t step = 1; step <= last; ++step) {
      // Short of time, it lowers the learning rate early rather than stop at a high one.
      const double done = static_cast<double>(step - 1) / static_cast<double>(recipe_.steps);
      const double progress = control.proceed(done) ? std::max(done, control.time_spent()) : 1;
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
    Trained trained{{best.member()},
                    stopping.predictions(),
                    best_step,
                    best_step == 0 ? Failure::diverged : Failure::none};
    for (std::size_t i = 0; i < trained.predictions.size(); ++i) {
      trained.predictions[i] = links()[i % outputs()].decode(trained.predictions[i]);
    }
    return trained;
  }

 private:
  const DatasetView& data() const { return split_.data; }
  const Task& task() const { return recipe_.plan.task; }
  const std::vector<TargetEncoding>& links() const { return features_.encoder().targets; }
  std::size_t outputs() const { return features_.outputs(); }

  /// A linear warm-up over the first 2% of the steps, times a half cosine.
  double rate_factor(double progress, std::size_t step) const {
    const double warm_up = 50 * static_cast<double>(step) / static_cast<double>(recipe_.steps);
    return std::min(1.0, warm_up) * half_cosine(progress);
  }

  /// The features, then the targets, then the weight.
  void encode(std::size_t row, float* out) const {
    features_.encode(row, out);
    out += net_.row_size();
    for (const TargetEncoding& target : links()) {
      const double y = data().target(row, target.output);
      *out++ = static_cast<float>(task().encode(target, y));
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
      const float* const targets = batch_[r] + net_.row_size();
      const std::span slopes(&slopes_[r * outputs()], outputs());
      task().score(targets, {&z_[r * outputs()], outputs()}, slopes.data());
      for (float& slope : slopes) {
        slope *= targets[outputs()];
      }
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
        losses.push_back(task().score(rows[r] + net_.row_size(),
                                      {&all[(first + r) * outputs()], outputs()}, slopes_.data()));
      }
    }
    return stopping.record(losses, all);
  }

  const StochasticRecipe& recipe_;
  const Split& split_;
  Features features_;
  Topology topology_;
  LookupNetwork net_;
  LookupNetwork average_;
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

/// A fold of one cluster cannot both stop the training and judge it, so a part of the training rows
/// then does the stopping.
inline Trained train_stochastically(const StochasticRecipe& recipe, const Split& split) {
  if (split.held_out.empty() ||
      std::ranges::max(cluster_ranks(split.clusters, split.held_out)) > 0) {
    return StochasticTraining(recipe, split).run();
  }
  const auto [training, stopping] = split.divided(tuning::inner_folds, 1);
  Split inner = split;
  inner.training = training;
  inner.held_out = stopping;
  Trained trained = StochasticTraining(recipe, inner).run();
  trained.predictions.clear();
  return trained;
}

inline Candidate stochastic_candidate(std::string name, const StochasticRecipe& recipe,
                                      const DatasetView& data) {
  const std::size_t features =
      plain_width(data) * (recipe.plan.segments > 0 ? 1 + recipe.plan.lookup_width : 1);
  const auto weights =
      static_cast<double>(topology_of(features, recipe.hidden, data.fitted.size()).parameters());
  // Three products a layer, in float, which is twice as fast as the solvers' double.
  return {.name = std::move(name),
          .train = [recipe](const Split& split) { return train_stochastically(recipe, split); },
          .cost = 1.5 * (weights + 2000) * static_cast<double>(recipe.steps * recipe.batch),
          .task = recipe.plan.task};
}

}  // namespace bpnn::detail
