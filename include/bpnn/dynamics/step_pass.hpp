#pragma once

#include <bit>
#include <bpnn/dynamics/parts.hpp>
#include <bpnn/kernels/vectors.hpp>
#include <bpnn/network/workspace.hpp>
#include <optional>

namespace bpnn::detail {

/// The weights and biases of a `DynamicNetwork`.
inline std::size_t dynamic_parameters(std::size_t values, std::size_t units, std::size_t outputs) {
  return (units > 0 ? (values + 1) * units + (units + 1) * outputs : 0) + (values + 1) * outputs;
}

/// One step of a `DynamicNetwork`, and its derivatives. It works on rows of standardised signals,
/// which lie in time order, each with the inputs and then the outputs.
class StepPass {
 public:
  StepPass(const DynamicNetwork& network, std::size_t inputs, std::size_t outputs)
      : values_(network.values),
        inputs_(inputs),
        outputs_(outputs),
        parameters_(network.parameters.size()),
        x_(values_.size()),
        slopes_(values_.size()) {
    for (const auto [signal, lag] : values_) {
      offsets_.push_back(static_cast<std::ptrdiff_t>(signal) -
                         static_cast<std::ptrdiff_t>(lag * (inputs + outputs)));
      depth_ = std::max(depth_, signal < inputs ? 0 : lag);
    }
    if (network.units > 0) {
      units_.emplace(std::vector{values_.size(), network.units, outputs}, 1);
      memory_.resize(SamplePass<Tanh, AcrossUnits<double>>::memory_size(*units_));
      linear_ = units_->parameters();
    }
    set_parameters(network.parameters);
  }

  void set_parameters(std::span<const double> values) {
    std::ranges::copy(values, parameters_.data());
  }

  const std::vector<LaggedValue>& values() const { return values_; }
  std::size_t inputs() const { return inputs_; }
  std::size_t outputs() const { return outputs_; }
  /// The longest lag of an output.
  std::size_t depth() const { return depth_; }
  /// The first so many parameters are those of the units.
  std::size_t unit_parameters() const { return linear_; }

  /// Draws the fed-back values of one output before the `row` towards their mean.
  void smooth_start(double* row, std::size_t output, double trust) const {
    const std::size_t width = inputs_ + outputs_;
    double* const first = row - depth_ * width + inputs_ + output;
    double mean = 0;
    for (std::size_t r = 0; r < depth_; ++r) {
      mean += first[r * width] / static_cast<double>(depth_);
    }
    for (std::size_t r = 0; r < depth_; ++r) {
      first[r * width] = mean + trust * (first[r * width] - mean);
    }
  }

  /// Writes the outputs of the `row`, from its inputs and the rows before it.
  void forward(double* row) {
    double* const x = x_.data();
    for (std::size_t i = 0; i < offsets_.size(); ++i) {
      x[i] = row[offsets_[i]];
    }
    double* const y = row + inputs_;
    if (units_) {
      forward_sample<Tanh>(*units_, parameters_.data(), SquaredError<>{}, x, memory_.data(), y);
    }
    for (std::size_t k = 0; k < outputs_; ++k) {
      double sum = linear_weight(values_.size(), k);
      for (std::size_t i = values_.size(); i-- > 0;) {
        sum += linear_weight(i, k) * x[i];
      }
      sum += units_ ? y[k] : 0;
      constexpr double limit = DynamicParts::output_limit;
      y[k] = std::abs(sum) < limit ? sum : std::copysign(limit, sum);  // also for NaN
    }
  }

  /// After `forward`, returns the derivatives of one output by the values. Unless `by_parameters`
  /// is null, it writes those too, to memory that is padded like a `Buffer`.
  const double* derive(std::size_t output, double* by_parameters) {
    double* const slopes = slopes_.data();
    if (units_) {
      derive_units(*units_, output, by_parameters);
    }
    for (std::size_t i = 0; i < values_.size(); ++i) {
      slopes[i] = (units_ ? slopes[i] : 0) + linear_weight(i, output);
    }
    if (by_parameters != nullptr) {
      double* const own = by_parameters + linear_;
      if (outputs_ > 1) {
        std::fill_n(own, (values_.size() + 1) * outputs_, 0.0);
      }
      for (std::size_t i = 0; i < values_.size(); ++i) {
        own[i * outputs_ + output] = x_.data()[i];
      }
      own[values_.size() * outputs_ + output] = 1;
    }
    return slopes;
  }

 private:
  /// After those of the values comes the bias.
  double linear_weight(std::size_t value, std::size_t output) const {
    return parameters_.data()[linear_ + value * outputs_ + output];
  }

  void derive_units(const Layout& layout, std::size_t output, double* by_parameters) {
    dispatch<double>([=, this, &layout]<class V>() BPNN_INLINE_LAMBDA {
      const SamplePass<Tanh, AcrossUnits<double, V>> pass(layout, parameters_.data(),
                                                          memory_.data());
      for (std::size_t k = 0; k < outputs_; ++k) {
        pass.output_deltas().set(k, k == output ? 1 : 0);
      }
      pass.backward();
      pass.input_gradient(slopes_.data());
      if (by_parameters != nullptr) {
        pass.gradient(x_.data(),
                      [=](std::size_t offset, const V& part, std::size_t /*cells*/)
                          BPNN_INLINE_LAMBDA { store_at(by_parameters + offset, part); });
      }
    });
  }

  std::vector<LaggedValue> values_;
  std::vector<std::ptrdiff_t> offsets_;  // of each value from the start of the row
  std::size_t inputs_;
  std::size_t outputs_;
  std::size_t depth_ = 0;
  std::optional<Layout> units_;
  std::size_t linear_ = 0;  // where its parameters begin
  Buffer<double> parameters_;
  Buffer<double> x_;
  Buffer<double> slopes_;
  Buffer<double> memory_;
};

/// The derivatives of a run's latest outputs by some unknowns. An output's derivative is its direct
/// one, plus the slope by each fed-back output times that output's own derivative (real-time
/// recurrent learning; Williams and Zipser, 1989).
class Sensitivities {
 public:
  Sensitivities(const StepPass& pass, std::size_t unknowns)
      : steps_(std::bit_ceil(pass.depth() + 1)),
        outputs_(pass.outputs()),
        unknowns_(unknowns),
        stride_(round_up(unknowns, max_lanes) + max_lanes),
        rows_(steps_ * outputs_ * stride_) {}

  /// Padded like a `Buffer`. Steps before 0 are reached by wrapping round, and start as zeros.
  std::span<double> of(std::size_t step, std::size_t output) {
    return {rows_.data() + ((step & (steps_ - 1)) * outputs_ + output) * stride_, unknowns_};
  }

  void clear() { std::ranges::fill(rows_.span(), 0.0); }

  /// Completes the direct derivative of an output that came out as `y`, given the `slopes` by the
  /// values.
  void feed_back(const StepPass& pass, const double* slopes, std::size_t step, std::size_t output,
                 double y) {
    const std::span<double> own = of(step, output);
    if (std::abs(y) >= DynamicParts::output_limit) {
      std::ranges::fill(own, 0.0);
      return;
    }
    dispatch<double>([=, this, &pass]<class V>() BPNN_INLINE_LAMBDA {
      for (const double* slope = slopes; const auto [signal, lag] : pass.values()) {
        const V factor(*slope++);
        if (signal >= pass.inputs()) {
          const double* const earlier = of(step - lag, signal - pass.inputs()).data();
          for (std::size_t p = 0; p < own.size(); p += V::size) {
            store_at(&own[p],
                     flush_tiny(multiply_add(factor, load<V>(earlier + p), load<V>(&own[p]))));
          }
        }
      }
    });
  }

 private:
  std::size_t steps_;  // a power of two
  std::size_t outputs_;
  std::size_t unknowns_;
  std::size_t stride_;
  Buffer<double> rows_;
};

}  // namespace bpnn::detail
