#pragma once

#include <bpnn/fit/learners/any_network.hpp>
#include <bpnn/fit/learners/monotonic.hpp>
#include <bpnn/fit/learners/trainable_lookups.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/optimizers/muon.hpp>

namespace bpnn::detail {

/// out = factor * values * scales, with a scale for each column. All are padded like a `Buffer`,
/// and `out` is not `values`.
inline void scale_columns(const float* values, std::size_t rows, std::size_t columns,
                          const float* scales, float factor, float* out) {
  dispatch<float>([=]<class V>() BPNN_INLINE_LAMBDA {
    for (std::size_t at = 0; at < rows * columns; at += columns) {
      for (std::size_t c = 0; c < columns; c += V::size) {
        store_at(out + at + c, load<V>(values + at + c) * load<V>(scales + c) * V(factor));
      }
    }
  });
}

/// Sets `out` to each column's sum of a * b, times `factor`. All are padded like a `Buffer`.
inline void sum_column_products(const float* a, const float* b, std::size_t rows,
                                std::size_t columns, float factor, float* out) {
  dispatch<float>([=]<class V>() BPNN_INLINE_LAMBDA {
    for (std::size_t c = 0; c < columns; c += V::size) {
      V total(0);
      for (std::size_t at = c; at < rows * columns; at += columns) {
        total = multiply_add(load<V>(a + at), load<V>(b + at), total);
      }
      store_at(out + c, total * V(factor));
    }
  });
}

/// Lookup tables, then a learned scale on each feature, then a network, all trained together by
/// AdamW or Muon. Its rows are as `Features::encode` writes them.
class LookupNetwork {
 public:
  LookupNetwork(const Features& features, const Topology& topology, NetworkFactory make,
                std::vector<int> signs, const tuning::StochasticSettings& settings)
      : features_(features),
        topology_(topology),
        settings_(settings),
        signs_(std::move(signs)),
        net_(make(topology)),
        lookups_(features),
        feature_parameters_(lookups_.parameters() + width()),
        feature_gradient_(feature_parameters_.size()),
        state_(2 * (feature_parameters_.size() + topology.parameters())) {
    std::fill_n(scales(), width(), 1.0F);
  }

  /// Values in one encoded row.
  std::size_t row_size() const { return features_.direct() + lookups_.count(); }

  void initialize(std::uint64_t seed, const std::vector<double>& output_biases) {
    Random random(seed);
    float* const parameters = net_->parameters().data();
    for (const Layer& layer : topology_.layout().layers()) {
      // Lookups start at zero, so they add nothing to the first layer's fan-in.
      const auto fan_in = static_cast<double>(layer.first ? features_.direct() : layer.inputs);
      // A small last layer starts the outputs near their mean.
      const double limit = std::sqrt((layer.last ? 0.3 : 2) / fan_in);
      fill_uniform(parameters + layer.weights, layer.inputs * layer.outputs, -limit, limit, random);
      std::fill_n(parameters + layer.biases, layer.outputs, 0.0F);
    }
    impose_signs(topology_, signs_, parameters);
    for (std::size_t k = 0; k < output_biases.size(); ++k) {
      parameters[topology_.layout().back().biases + k] = static_cast<float>(output_biases[k]);
    }
  }

  /// Returns the outputs. The `rows` must stay in place until `step`. Training gives `random`, for
  /// dropout.
  const float* forward(std::span<const float* const> rows, Random* random = nullptr) {
    rows_ = rows;
    const std::size_t direct = features_.direct();
    unscaled_.resize(rows.size() * width());
    scaled_.resize(rows.size() * width());
    for (std::size_t r = 0; r < rows.size(); ++r) {
      float* const row = unscaled_.data() + r * width();
      lookups_.look_up(rows[r] + direct, std::copy_n(rows[r], direct, row));
    }
    dropped_.resize(
        random == nullptr
            ? 0
            : static_cast<std::size_t>(settings_.dropout * static_cast<double>(unscaled_.size())));
    for (std::size_t& at : dropped_) {
      at = random->below(unscaled_.size());
      unscaled_.data()[at] = 0;
    }
    const auto kept = static_cast<float>(random == nullptr ? 1 - settings_.dropout : 1);
    scale_columns(unscaled_.data(), rows.size(), width(), scales(), kept, scaled_.data());
    return net_->forward(scaled_.data(), rows.size());
  }

  /// Moves every parameter, given each row's derivative of its loss by the outputs. Returns false
  /// if training has diverged.
  bool step(const float* loss_gradient, double rate_factor) {
    const std::span<float> gradient = net_->backward_from(loss_gradient, rows_.size());
    backward_through_features(net_->input_gradient());
    ++steps_;
    float* state = state_.data();
    const auto update = [&](std::span<float> values, float* slopes, double rate, double decay) {
      const std::span<float> part(slopes, values.size());
      if (settings_.weight_decay) {
        add_scaled<float>(part, *settings_.weight_decay, values, part);
      }
      apply_rule(Adam{.learning_rate = settings_.rate * rate,
                      .beta2 = settings_.beta2,
                      .weight_decay = settings_.weight_decay ? 0 : decay},
                 Step<float>{values, part, {state, 2 * values.size()}, steps_, rate_factor});
      state += 2 * values.size();
    };
    const std::span<float> parameters = net_->parameters();
    for (const Layer& layer : topology_.layout().layers()) {
      const std::size_t size = layer.inputs * layer.outputs;
      const std::span<float> weights = parameters.subspan(layer.weights, size);
      if (settings_.muon_rate > 0 && !layer.last) {
        scratch_.grow(Muon::scratch_for(layer.inputs, layer.outputs));
        Muon{.learning_rate = settings_.muon_rate, .weight_decay = settings_.decay}.update_matrix(
            Step<float>{weights,
                        gradient.subspan(layer.weights, size),
                        {state, size},
                        steps_,
                        rate_factor,
                        {},
                        scratch_.span()},
            0, layer.inputs, layer.outputs);
        state += size;
      } else {
        update(weights, &gradient[layer.weights], 1, settings_.decay);
      }
      update(parameters.subspan(layer.biases, layer.outputs), &gradient[layer.biases], 1, 0);
    }
    project_on_signs(signs_, parameters.data());
    update(feature_parameters_.span().first(lookups_.parameters()), feature_gradient_.data(),
           settings_.lookup_rate, settings_.decay);
    lookups_.project(feature_parameters_.data());
    lookups_.build(feature_parameters_.data());
    if (!settings_.weight_decay) {  // scales could undo the user's penalty
      update({scales(), width()}, feature_gradient_.data() + lookups_.parameters(),
             settings_.scale_rate, settings_.scale_decay);
      const auto threshold = static_cast<float>(settings_.sparsity * settings_.rate *
                                                settings_.scale_rate * rate_factor);
      for (float& scale : std::span(scales(), width())) {
        const float size = std::max((signs_.empty() ? std::abs(scale) : scale) - threshold, 0.0F);
        scale = std::copysign(size, scale);
      }
    }
    return all_finite<float>(feature_parameters_.span());
  }

  /// Moves this network's parameters the `share` of the way to those of a twin.
  void move_towards(LookupNetwork& twin, double share) {
    for (const auto& [mine, theirs] :
         {std::pair(feature_parameters_.span(), twin.feature_parameters_.span()),
          std::pair(net_->parameters(), twin.net_->parameters())}) {
      add_scaled<float>(mine, -share, mine, mine);
      add_scaled<float>(mine, share, theirs, mine);
    }
  }

  /// Needed between `move_towards` and the next use.
  void rebuild_lookups() { lookups_.build(feature_parameters_.data()); }

  Member member() {
    Mlp mlp = mlp_from(topology_, net_->parameters().data(), net_->activation(), Linear{});
    Array<double>& weights = mlp.layers.front().weights;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      weights.data()[i] *= scales()[i % width()] * (1 - settings_.dropout);
    }
    rebuild_lookups();
    Member trained = features_.member(std::move(mlp), lookups_.values());
    trained.single_precision = true;
    return trained;
  }

 private:
  std::size_t width() const { return topology_.inputs(); }
  float* scales() { return feature_parameters_.data() + lookups_.parameters(); }

  /// Sets the gradient of the scales and the lookups, as a mean over the rows.
  void backward_through_features(const float* input_gradient) {
    std::copy_n(input_gradient, scaled_.size(), scaled_.data());  // for the padding
    const float mean = 1 / static_cast<float>(rows_.size());
    sum_column_products(scaled_.data(), unscaled_.data(), rows_.size(), width(), mean,
                        feature_gradient_.data() + lookups_.parameters());
    float* const slopes = unscaled_.data();  // the features are no longer needed
    scale_columns(scaled_.data(), rows_.size(), width(), scales(), mean, slopes);
    for (const std::size_t at : dropped_) {
      slopes[at] = 0;
    }
    for (std::size_t r = 0; r < rows_.size(); ++r) {
      lookups_.accumulate(rows_[r] + features_.direct(), slopes + r * width() + features_.direct());
    }
    lookups_.take_gradient(feature_gradient_.data());
  }

  const Features& features_;
  const Topology& topology_;
  const tuning::StochasticSettings& settings_;
  std::vector<int> signs_;
  std::unique_ptr<AnyNetwork> net_;
  TrainableLookups lookups_;
  Buffer<float> feature_parameters_;  // the rises of the lookups, then the scales
  Buffer<float> feature_gradient_;
  std::vector<float> state_;
  Buffer<float> scratch_;
  std::uint64_t steps_ = 0;

  std::span<const float* const> rows_;
  Buffer<float> unscaled_;
  Buffer<float> scaled_;
  Indices dropped_;
};

}  // namespace bpnn::detail
