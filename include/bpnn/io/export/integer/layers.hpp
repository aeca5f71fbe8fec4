#pragma once

#include <bpnn/io/export/integer/features.hpp>
#include <bpnn/io/export/operations.hpp>
#include <map>

namespace bpnn::detail {

/// An activation as a spline. Its argument counts 65536ths of a segment from `low`.
struct ActivationCurve {
  double low;
  double segment;
  Quantum value{};
  Words points{};

  /// The coarsest that follows the activation over the `range`, less any flat ends.
  static ActivationCurve of(AnyActivation activation, Bounds range) {
    constexpr double furthest = 256;
    constexpr std::size_t most_points = 1024;
    constexpr double tolerance = 2.5;  // in counts, of which rounding takes about 1.5
    range = {std::floor(std::clamp(range.low, -furthest, -1.0)),
             std::ceil(std::clamp(range.high, 1.0, furthest))};
    Bounds values{activation.value(0), activation.value(0)};
    for (int i = 0; i <= 4096; ++i) {
      const double value = activation.value(std::lerp(range.low, range.high, i / 4096.0));
      values = {std::min(values.low, value), std::max(values.high, value)};
    }
    const double room = (values.high - values.low) / 16;  // for the outer points
    ActivationCurve curve{0, 1, Quantum::covering(values.low - room, values.high + room)};
    const auto word = [&](double z) { return 32768 + curve.value.counts(activation.value(z)); };
    const auto trimmed = [&](double end, double step) {
      const double flat = word(end);
      while (end + step != 0 && std::abs(word(end + step) - flat) < 0.5 &&
             std::abs(word(end + step * 0.618) - flat) < 0.5) {
        end += step;
      }
      return end;
    };
    curve.low = trimmed(range.low, 1);
    for (auto count = static_cast<std::size_t>(trimmed(range.high, -1) - curve.low);; count *= 2) {
      const auto exact = [&](double place) { return word(curve.low + place * curve.segment); };
      curve.points = spline_points(exact, count);
      if (2 * count > most_points || curve.error(exact) <= tolerance) {
        return curve;
      }
      curve.segment /= 2;
    }
  }

 private:
  double error(const std::function<double(double)>& exact) const {
    IntegerArithmetic arithmetic;
    double largest = 0;
    for (std::size_t place = 0; place < (points.size() - 2) << 16U; place += 0x2000) {
      const double found =
          arithmetic.curve(&points[place >> 16U], static_cast<std::uint16_t>(place));
      largest = std::max(largest, std::abs(found - exact(static_cast<double>(place) / 65536)));
    }
    return largest;
  }
};

/// Writes the layers of networks as the words that `IntegerNetworks::network` reads.
///
/// Every sum is safe by its bounds, whatever the inputs.
class IntegerLayers {
 public:
  /// A hidden unit saturates at this `margin`, as a share of its range, beyond its made-up samples.
  IntegerLayers(IntegerList& words, double margin) : words_(words), margin_(margin) {}

  /// The `values` have a row for each sample, and a column for each of the `features`.
  void begin(std::vector<Quantum> features, std::vector<double> values) {
    features_ = std::move(features);
    values_ = std::move(values);
  }

  void add_hidden(const op::Dense& layer) {
    const std::string_view name = layer.activation.name();
    const bool curved = op::is_curved(layer);
    words_.add_steps(
        {{IntegerShape::Curved, curved}, {IntegerShape::Leaky, name == LeakyRelu::name}});
    std::vector<double> sums = sums_of(layer);
    std::vector<Quantum> units;
    if (curved) {
      Bounds all{0, 0};
      for (std::size_t j = 0; j < layer.outputs(); ++j) {
        const Bounds own = range_of(layer, j, sums);
        all = {std::min(all.low, own.low), std::max(all.high, own.high)};
      }
      const ActivationCurve curve = ActivationCurve::of(layer.activation, all);
      add_ends(0, 65536 * static_cast<double>(curve.points.size() - 2) - 1);
      add_curve(curve.points);
      words_.add(layer.outputs());
      for (std::size_t j = 0; j < layer.outputs(); ++j) {
        add_unit(layer, j, {curve.low, curve.segment / 65536});
      }
      units.assign(layer.outputs(), curve.value);
    } else {
      add_ends(-32767, 32767);
      words_.add(layer.outputs());
      for (std::size_t j = 0; j < layer.outputs(); ++j) {
        units.push_back(straight_unit(layer, j, range_of(layer, j, sums)));
        add_unit(layer, j, units.back());
      }
    }
    for (double& sum : sums) {
      sum = layer.activation.value(sum);
    }
    begin(std::move(units), std::move(sums));
  }

  /// The layer must be linear. Its sums come out as the integers of these `quanta`.
  void add_last(const op::Dense& layer, const std::vector<Quantum>& quanta, bool softmax) {
    words_.add_steps({{IntegerShape::Last, true}, {IntegerShape::Softmax, softmax}});
    add_ends(-IntegerArithmetic::Largest, IntegerArithmetic::Largest);
    words_.add(layer.outputs());
    for (std::size_t j = 0; j < layer.outputs(); ++j) {
      add_unit(layer, j, quanta[j]);
    }
  }

 private:
  /// Of the sum, in counts of a weight times a value.
  static constexpr double product_step = 256;

  void add_ends(double low, double high) {
    words_.add_long(low);
    words_.add_long(high);
  }

  static const double* weights_of(const op::Dense& layer, std::size_t unit) {
    return layer.weights.data() + unit * layer.inputs();
  }

  std::vector<double> sums_of(const op::Dense& layer) const {
    std::vector<double> sums;
    for (std::size_t first = 0; first < values_.size(); first += layer.inputs()) {
      for (std::size_t j = 0; j < layer.outputs(); ++j) {
        const double* const weights = weights_of(layer, j);
        sums.push_back(std::inner_product(weights, weights + layer.inputs(), &values_[first],
                                          layer.biases.data()[j]));
      }
    }
    return sums;
  }

  /// The unit's sum where every integer that feeds it is zero.
  double middle_of(const op::Dense& layer, std::size_t unit) const {
    double middle = layer.biases.data()[unit];
    for (std::size_t i = 0; i < features_.size(); ++i) {
      middle += weights_of(layer, unit)[i] * features_[i].offset;
    }
    return middle;
  }

  /// The most that a count of one value adds to the unit's sum, and that a count of each does.
  std::pair<double, double> gains_of(const op::Dense& layer, std::size_t unit) const {
    double largest = 0;
    double total = 0;
    for (std::size_t i = 0; i < features_.size(); ++i) {
      const double size = std::abs(weights_of(layer, unit)[i] * features_[i].step);
      largest = std::max(largest, size);
      total += size;
    }
    return {largest, total};
  }

  /// The bounds of the unit's sum, unless its range on the samples with the margin is tighter.
  Bounds range_of(const op::Dense& layer, std::size_t unit, const std::vector<double>& sums) const {
    Bounds seen{sums[unit], sums[unit]};
    for (std::size_t at = unit; at < sums.size(); at += layer.outputs()) {
      seen = {std::min(seen.low, sums[at]), std::max(seen.high, sums[at])};
    }
    const double margin = margin_ * (seen.high - seen.low);
    const double middle = middle_of(layer, unit);
    const double reach = gains_of(layer, unit).second * 32768;
    return {std::max(seen.low - margin, middle - reach),
            std::min(seen.high + margin, middle + reach)};
  }

  /// An activation that is straight on each side of zero works at any scale.
  Quantum straight_unit(const op::Dense& layer, std::size_t unit, Bounds range) const {
    const std::string_view name = layer.activation.name();
    const double size = std::max(std::abs(range.low), std::abs(range.high));
    const double width = name == Relu::name        ? range.high
                         : name == LeakyRelu::name ? 2 * std::max(range.high, size / 100)
                                                   : range.high - range.low;
    // The sum of a unit that hardly moves must still fit.
    const double most = std::abs(middle_of(layer, unit)) + 32768 * gains_of(layer, unit).second;
    const double step = std::max({width, 1e-4 * most, 1e-100}) / 65534;
    return {name == Relu::name        ? 32767 * step
            : name == LeakyRelu::name ? 0
                                      : (range.low + range.high) / 2,
            step};
  }

  /// The sum gets the finest step with which it fits 32 bits, and each weight 16.
  void add_unit(const op::Dense& layer, std::size_t unit, const Quantum& result) {
    const double middle = middle_of(layer, unit) - result.offset;
    const auto [largest, total] = gains_of(layer, unit);
    const double finest =
        std::max({largest * product_step / 32767, (std::abs(middle) + 32768 * total) / 0x1p30,
                  result.step / 0x1p24});
    const int shift = std::max(std::ilogb(result.step / finest), -30);
    const double step = std::ldexp(result.step, -shift);
    // Half a count makes the shift round to the nearest.
    double bias = middle / step + (shift > 0 ? std::ldexp(0.5, shift) : 0);
    double bound = 0;
    std::vector<double> weights;
    for (std::size_t i = 0; i < features_.size(); ++i) {
      const double exact = weights_of(layer, unit)[i] * features_[i].step * product_step / step;
      const double weight = weights.emplace_back(std::round(exact));
      bound += std::abs(weight) * 32768 / product_step;
      // The bias makes up for what rounding the weight and the product does on average.
      bias += (exact - weight) * mean_counts(i) / product_step + (weight == 0 ? 0 : 0.5);
    }
    if (!(std::ldexp(bound + std::abs(bias) + 1, std::max(0, -shift)) < 0x1p31)) {
      reject_integer("its weights are too large for sums of 32 bits; train with weight decay");
    }
    for (const double weight : weights) {
      words_.add(weight);
    }
    words_.add_long(bias);
    words_.add(-shift);
  }

  /// Over a few of the samples that resemble the training data.
  double mean_counts(std::size_t feature) const {
    constexpr std::size_t rows = 32;
    double sum = 0;
    for (std::size_t r = 0; r < rows; ++r) {
      sum += values_[2 * r * features_.size() + feature];
    }
    return features_[feature].counts(sum / rows);
  }

  /// The words that are stored here, and how far back the points begin.
  void add_curve(const Words& points) {
    const auto [known, is_new] = curves_.try_emplace(points, 0);
    const bool stores = is_new || words_.size() + 2 - known->second > 65535;
    words_.add(stores ? points.size() : 0);
    if (stores) {
      known->second = words_.size();
      words_.insert(words_.end(), points.begin(), points.end());
    }
    words_.add(words_.size() - known->second);
  }

  IntegerList& words_;
  double margin_;
  std::vector<Quantum> features_;
  std::vector<double> values_;
  std::map<std::vector<std::uint16_t>, std::size_t> curves_;  // where each begins
};

}  // namespace bpnn::detail
