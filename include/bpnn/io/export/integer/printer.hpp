#pragma once

#include <bpnn/io/export/integer/layers.hpp>
#include <bpnn/io/export/integer/rewriting.hpp>
#include <bpnn/io/export/integer/runtime_intervals.hpp>
#include <optional>

namespace bpnn::detail {

/// Adds a column as `IntegerRuntime::compare` reads it, and returns its range.
inline IntegerScale add_range(const IntegerInterface& integers, const ColumnDomain& column,
                              Words& words) {
  const IntegerScale range = integers.scale_of(column.first).within(column.low, column.high);
  words.add(column.first);
  words.add(column.categories);
  words.add(column.had_gaps ? IntegerRuntime::Inside : IntegerRuntime::Unseen);
  words.add_long(range.low);
  words.add_long(range.high);
  return range;
}

/// What one count of an output's sigma stands for.
inline double sigma_step(const IntegerInterface& integers, const Program& program, std::size_t k) {
  return program.relative[k] ? std::numbers::ln2 / 65536 : integers.outputs()[k].scale.step();
}

/// Prints one list of operations as the words that `IntegerRuntime` reads.
class IntegerPrinter {
 public:
  enum class List { prediction, interval };

  /// The `margin` is that of `IntegerLayers`.
  IntegerPrinter(const IntegerInterface& integers, const Program& program, List list,
                 IntegerShape& shape, IntegerList& words, double margin = 0)
      : integers_(integers),
        program_(program),
        list_(list),
        shape_(shape),
        words_(words),
        layers_(words, margin) {}

  void print_all(const std::vector<Operation>& operations) {
    print_each(operations, *this);
    for (std::size_t k = 0; list_ == List::prediction && k < program_.outputs; ++k) {
      add_limits(k);
    }
  }

  void print(const op::Require& require) {
    words_.add(std::count(require.takes_gaps.begin(), require.takes_gaps.end(), false));
    for (std::size_t i = 0; i < program_.inputs; ++i) {
      if (!require.takes_gaps[i]) {
        words_.add(i);
      }
    }
  }

  void print(const op::Encode& encode) {
    const std::size_t networks = network_count();
    ++words_[networks];
    words_.add(encode.numbers.size() + encode.embeddings.size());
    IntegerFeatures features(integers_, words_);
    for (const InputEncoding& one : encode.numbers) {
      features.add(one);
    }
    for (const Embedding& one : encode.embeddings) {
      features.add(one);
    }
    const std::size_t width = features.features().size();
    make_room(shape_.Widest, width);
    const Encoder encoder{encode.numbers, {}, encode.embeddings};
    std::vector<double> values(sample_count * width);
    for (std::size_t r = 0; r < sample_count; ++r) {
      encoder.encode(sample(r), &values[r * width]);
    }
    layers_.begin(features.features(), std::move(values));
  }

  /// A layer waits until it is known whether it is the last.
  void print(const op::Dense& layer) {
    add_waiting_layer();
    waiting_ = layer;
  }

  void print(const op::Softmax& /*softmax*/) { softmax_ = true; }

  /// The last layer does the decoding, since it gives any scale for nothing.
  void print(const op::Blend& blend) {
    const std::size_t width = blend.targets.size();
    if (waiting_->activation.name() != Linear::name) {
      add_waiting_layer();
      waiting_ = identity_layer(width);
    }
    if (softmax_ && width == 2) {
      const auto [chance, both] = softmax_by_sigmoid(*waiting_);
      layers_.add_hidden(chance);
      waiting_ = both;
      softmax_ = false;
    }
    std::vector<Quantum> quanta;
    std::vector<TargetEncoding> targets = blend.targets;
    for (std::size_t j = 0; j < width; ++j) {
      // Only the prediction needs each network's own value, for the spread.
      quanta.push_back(decoding(targets[j], list_ == List::interval ? blend.shares[j] : 1, j));
    }
    make_room(shape_.MostSums, width);
    layers_.add_last(*std::exchange(waiting_, std::nullopt), quanta,
                     std::exchange(softmax_, false));
    words_.add(width);
    for (std::size_t j = 0; j < width; ++j) {
      add_share(targets[j], list_ == List::interval ? 1 : blend.shares[j]);
    }
  }

  void print(const op::Shift& shift) {
    words_.steps |= IntegerShape::Shifted;
    for (std::size_t k = 0; k < program_.outputs; ++k) {
      add_counts(shift.amounts[k] / step_of(k));
    }
  }

  void print(const op::Group& group) {
    words_.steps |= IntegerShape::Grouped;
    words_.add(group.table.input);
    words_.add_long(static_cast<double>(group.table.rows()));
    for (std::size_t at = 0; at < group.table.values.size(); ++at) {
      const std::size_t k = at % program_.outputs;
      add_counts(group.table.values[at] / (group.multiplies[k] ? log_step : step_of(k)));
    }
    for (const bool multiplies : group.multiplies) {
      words_.add_steps({{IntegerShape::Exponential, multiplies}});
    }
    words_.add(group.normalises);
  }

  /// Every output saturates, and its `IntegerScale` already lies within its bounds.
  void print(const op::Limit& /*limit*/) {}

  void print(const op::Noise& noise) {
    network_count();  // which may be zero
    for (std::size_t k = 0; k < program_.outputs; ++k) {
      add_counts(noise.constants[k] / step_of(k));
      if (!noise.spread_weights.empty()) {
        words_.steps |= IntegerShape::Spread;
        words_.add(program_.relative[k] ? IntegerShape::Exponential : 0);
        words_.add_factor(noise.spread_weights[k] / (program_.relative[k] ? log_step : 1));
      }
    }
  }

  void print(const op::Narrow& narrow) {
    for (const double factor : narrow.factors) {
      words_.add_factor(factor);
    }
  }

  void print(const op::Widen& widen) {
    words_.add(widen.columns.size());
    for (std::size_t c = 0; c < widen.columns.size(); ++c) {
      const ColumnDomain& column = widen.columns[c];
      const IntegerScale range = add_range(integers_, column, words_);
      for (std::size_t k = 0; k < program_.outputs; ++k) {
        const double worth = widen.worth[c * program_.outputs + k] / step_of(k);
        add_counts(worth);
        words_.add_factor(0);
        for (const auto& [end, beyond] :
             {std::pair(column.low, range.low - 1.0), std::pair(column.high, range.high + 1.0)}) {
          const double reach = std::abs(end - column.middle);
          const double rate = reach > 0 ? worth * widen.extrapolation / reach : 0;
          add_counts(rate * std::abs(range.real(beyond) - end));
          words_.add_factor(rate * range.step());
        }
      }
    }
    widened_ = true;
  }

  void print(const op::Ends& ends) {
    if (!widened_) {
      words_.add(0);
    }
    for (std::size_t k = 0; k < program_.outputs; ++k) {
      words_.add_factor(ends.scores[k]);
      words_.add(program_.relative[k] ? IntegerShape::Exponential : 0);
      add_limits(k);
    }
  }

 private:
  static constexpr std::size_t sample_count = 512;
  static constexpr double log_step = std::numbers::ln2 / 65536;

  /// Of the totals of this list.
  double step_of(std::size_t k) const {
    return list_ == List::interval ? sigma_step(integers_, program_, k)
                                   : integers_.outputs()[k].scale.step();
  }

  void add_counts(double counts) {
    words_.add_long(std::clamp<double>(counts, -IntegerRuntime::Largest, IntegerRuntime::Largest));
  }

  void add_limits(std::size_t k) {
    words_.add_long(integers_.outputs()[k].scale.low);
    words_.add_long(integers_.outputs()[k].scale.high);
  }

  /// The place of the word that counts the networks.
  std::size_t network_count() {
    if (!network_count_) {
      network_count_ = words_.size();
      words_.add(0);
    }
    return *network_count_;
  }

  static void make_room(std::uint16_t& room, std::size_t width) {
    if (constexpr std::size_t most = 16'000; width > most) {
      reject_integer("a layer has ", width, " values; use at most ", most);
    }
    room = std::max(room, static_cast<std::uint16_t>(width));
  }

  /// The inputs of a made-up sample, and then its predictions.
  const double* sample(std::size_t row) {
    const std::size_t width = program_.inputs + program_.outputs;
    if (samples_.empty()) {
      const Array<double> x = integers_.samples(sample_count, 0).values;
      const Array<double> y = integers_.model().predict(x);
      for (std::size_t r = 0; r < sample_count; ++r) {
        samples_.insert(samples_.end(), &x(r, 0), &x(r, 0) + program_.inputs);
        samples_.insert(samples_.end(), &y(r, 0), &y(r, 0) + program_.outputs);
      }
    }
    return &samples_[row * width];
  }

  void add_waiting_layer() {
    if (waiting_) {
      make_room(shape_.Widest, waiting_->outputs());
      layers_.add_hidden(*std::exchange(waiting_, std::nullopt));
    }
  }

  /// What the integer of unit `j` must stand for, so that the code gets `factor` times the target.
  /// A constant has no such scale, so it is first moved into the layer.
  Quantum decoding(TargetEncoding& target, double factor, std::size_t j) {
    const double step = step_of(target.output) / factor;
    if (softmax_ ? target.offset != 0 || target.scale != 1 || factor != 1 || list_ == List::interval
                 : target.logarithm && target.offset < 0) {
      reject_integer("output ", target.output,
                     " scales a softmax or is a negative exponential; remove that scaling");
    }
    if (softmax_) {
      return {0, log_step};
    }
    if (target.scale == 0 || factor == 0 || (target.logarithm && target.offset == 0)) {
      std::fill_n(&waiting_->weights(j, 0), waiting_->inputs(), 0);
      waiting_->biases(j) = target.offset * factor;
      target.logarithm = false;
      return {0, step_of(target.output)};
    }
    if (target.logarithm) {  // the code multiplies Largest by 2 to the power of the integer
      return {std::log(IntegerRuntime::Largest * step / target.offset) / target.scale,
              log_step / target.scale};
    }
    return {-target.offset / target.scale, step / target.scale};
  }

  /// Shares are rounded so that they still add up to 1.
  void add_share(const TargetEncoding& target, double share) {
    double& given = shares_[target.output];
    const double before = std::round(65536 * std::exchange(given, given + share));
    const double rounded = std::round(65536 * given) - before;
    words_.add(target.output);
    words_.add_steps(
        {{IntegerShape::Exponential, target.logarithm}, {IntegerShape::Shared, rounded < 65536}});
    if (rounded < 65536) {
      words_.add(rounded);
      words_.add(std::min(65535.0, 65536 * std::sqrt(share)));
    }
  }

  const IntegerInterface& integers_;
  const Program& program_;
  List list_;
  IntegerShape& shape_;
  IntegerList& words_;
  IntegerLayers layers_;
  std::vector<double> samples_;
  std::optional<std::size_t> network_count_;
  std::optional<op::Dense> waiting_;
  bool softmax_ = false;
  bool widened_ = false;
  std::map<std::size_t, double> shares_;  // so far, of each output
};

}  // namespace bpnn::detail
