#pragma once

#include <bpnn/io/export/integer/scales.hpp>

namespace bpnn::detail {

/// Made-up samples, as integers and as the values that those stand for.
struct IntegerSamples {
  std::vector<std::int32_t> integers;
  Array<double> values;

  std::size_t rows() const { return values.shape()[0]; }
  const std::int32_t* row(std::size_t r) const { return &integers[r * values.shape()[1]]; }
};

/// An output's integers, and the size against which its errors are measured.
struct IntegerOutput {
  IntegerScale scale{};  ///< Within the output's bounds.
  IntegerScale seen{};   ///< Narrowed to what a noise network can expect of it.
  double deviation = 0;  ///< The standard deviation.
  double relative = 0;   ///< That of its logarithm, if it is fitted on the log scale.

  double variation_at(double y) const { return std::max(deviation, relative * std::abs(y)); }
};

/// The integers that a header takes and gives.
class IntegerInterface {
 public:
  explicit IntegerInterface(const Model& model)
      : model_(model),
        inputs_(InputScaling(model.parts()).inputs()),
        takes_gaps_(model.parts().inputs_that_take_gaps()) {
    const Array<double> y = without_bounds(model).predict(samples(512, 0).values);
    for (std::size_t k = 0; k < model.outputs(); ++k) {
      outputs_.push_back(output_for(k, y));
    }
  }

  const Model& model() const { return model_; }
  const std::vector<IntegerInput>& inputs() const { return inputs_; }
  const std::vector<IntegerOutput>& outputs() const { return outputs_; }
  bool takes_gaps(std::size_t input) const { return takes_gaps_[input]; }

  /// Of an input of a network. Those past the model's own are its predictions.
  const IntegerScale& scale_of(std::size_t input) const {
    return input < inputs_.size() ? inputs_[input].scale : outputs_[input - inputs_.size()].seen;
  }

  /// Even rows resemble the training data. The others cover the whole range, with its ends.
  IntegerSamples samples(std::size_t rows, std::uint64_t seed) const {
    Random random(seed);
    IntegerSamples all{{}, Array<double>::from_shape({rows, inputs_.size()})};
    for (std::size_t r = 0; r < rows; ++r) {
      for (std::size_t i = 0; i < inputs_.size(); ++i) {
        const double gap_chance = inputs_[i].kind == Kind::word ? 0.5 : 0.05;
        const bool is_gap = takes_gaps_[i] && random.uniform() < gap_chance;
        all.integers.push_back(is_gap ? IntegerArithmetic::Missing : draw(inputs_[i], r, random));
      }
      for (const ColumnDomain& column : model_.parts().domain) {
        const std::size_t chosen = random.below(column.categories + 1);  // which may be none
        for (std::size_t c = 0; c < column.categories; ++c) {
          all.integers[r * inputs_.size() + column.first + c] = c == chosen ? 1 : 0;
        }
      }
      for (std::size_t i = 0; i < inputs_.size(); ++i) {
        all.values(r, i) = inputs_[i].scale.value_of(all.row(r)[i]);
      }
    }
    return all;
  }

 private:
  using Kind = IntegerInput::Kind;

  static std::int32_t draw(const IntegerInput& input, std::size_t row, Random& random) {
    const IntegerScale& scale = input.scale;
    const InputEncoding* const encoding = input.encoding;
    if (row % 4 == 3 && random.uniform() < 0.3) {
      return random.uniform() < 0.5 ? scale.low : scale.high;
    }
    if (row % 4 == 1 || input.kind != Kind::number || encoding == nullptr) {
      return scale.nearest(scale.real(random.uniform(scale.low - 0.5, scale.high + 0.5)));
    }
    const std::vector<double>& knots = encoding->table.knots;  // which are quantiles
    if (knots.empty() || row % 4 == 2) {
      return scale.nearest(encoding->unscaled(random.normal()));
    }
    const std::size_t knot = random.below(knots.size() - 1);
    return scale.nearest(encoding->unscaled(random.uniform(knots[knot], knots[knot + 1])));
  }

  IntegerOutput output_for(std::size_t k, const Array<double>& predictions) const {
    const ModelParts& parts = model_.parts();
    Moments usual;
    Bounds seen{predictions(0, k), predictions(0, k)};
    for (std::size_t r = 0; r < predictions.shape()[0]; ++r) {
      if (!std::isfinite(predictions(r, k))) {
        reject_not_finite(predictions(r, k));
      }
      usual.add(predictions(r, k), r % 2 == 0 ? 1 : 0);
      seen = {std::min(seen.low, predictions(r, k)), std::max(seen.high, predictions(r, k))};
    }
    IntegerOutput output;
    bool is_probability = parts.offsets.normalises;
    bool is_always_relative = true;
    for (const Member& member : parts.members) {
      for (const TargetEncoding& one : member.encoder.targets) {
        if (one.output == k) {
          const bool unscaled = one.offset == 0 && one.scale == 1;
          const double deviation = one.scale * (one.logarithm ? std::abs(one.offset) : 1);
          output.deviation = std::max(output.deviation, unscaled ? usual.deviation() : deviation);
          output.relative = std::max(output.relative, one.logarithm ? one.scale : 0);
          is_probability = is_probability || member.mlp.softmax;
          is_always_relative = is_always_relative && one.logarithm;
        }
      }
    }
    const double size = std::max(std::abs(seen.low), std::abs(seen.high));
    if (is_probability) {
      // Made-up samples hardly vary a rare class, which real ones do.
      output.deviation = std::max(output.deviation, 0.2);
    } else if (output.deviation == 0) {
      output.deviation = size > 0 ? size : 1;
    }
    const double finest =
        is_always_relative && output.relative > 0 ? output.relative * seen.low : output.deviation;
    constexpr std::int32_t largest = IntegerArithmetic::Largest;
    // A wild extrapolation may saturate, rather than take the digits of usual values.
    const double held = std::min(size, 16 * usual.root_mean_square() + 1e4 * output.deviation);
    const IntegerScale scale{
        is_probability
            ? -5
            : IntegerScale::exponent_for(finest, held + 8 * output.deviation, largest / 4.0)};
    if (is_always_relative) {  // small values then count too, while their integers have digits
      output.deviation = std::min(output.deviation, scale.step() / IntegerScale::resolution);
    }
    const Bounds bounds = is_probability         ? Bounds{0, 1}
                          : parts.bounds.empty() ? Bounds{}
                                                 : parts.bounds[k];
    output.scale = scale.within(bounds.low, bounds.high, largest);
    if (bounds.excludes(scale.real(output.scale.low))) {
      reject_integer("no integer lies between the bounds of output ", k, "; widen them");
    }
    const double margin = (seen.high - seen.low) / 2;
    output.seen =
        scale.within(bounds.limit(seen.low - margin), bounds.limit(seen.high + margin), largest);
    return output;
  }

  Model model_;
  std::vector<IntegerInput> inputs_;
  std::vector<bool> takes_gaps_;
  std::vector<IntegerOutput> outputs_;
};

}  // namespace bpnn::detail
