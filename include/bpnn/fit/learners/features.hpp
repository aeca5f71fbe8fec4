#pragma once

#include <bpnn/data/column_sample.hpp>
#include <bpnn/fit/learners/monotonic.hpp>
#include <bpnn/fit/task/task.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/fit/validation/run_control.hpp>
#include <bpnn/model/member.hpp>

namespace bpnn::detail {

/// Which inputs get the smooth clip.
enum class Clip { none, long_tails, all };

/// The choices from which an `Encoder` is fitted.
struct EncodingPlan {
  Task task{};
  Clip clip = Clip::long_tails;
  std::size_t segments = 0;  // the most between the knots of a lookup table; 0 for no such lookups
  std::size_t lookup_width = 4;
  Indices log_inputs{};          // rising
  std::vector<int> monotonic{};  // for each input, or empty
  Indices columns{};             // the first inputs of those to use, rising; empty for all
};

/// An `Encoder` fitted to training rows, with its lookups still zero. Networks train on
/// standardised features, and `member` moves that standardisation into the first layer's weights.
class Features {
 public:
  /// `rows` must be in random order. Once the whole fit is out of time, it adds no more columns.
  Features(const DatasetView& data, std::span<const std::size_t> rows, const EncodingPlan& plan,
           const RunControl& control = {})
      : task_(plan.task), monotonic_(plan.monotonic) {
    for (const auto& column : data.columns()) {
      if (!plan.columns.empty() && !std::ranges::binary_search(plan.columns, column.first)) {
        continue;
      }
      if (!control.unhurried().proceed()) {
        break;
      }
      if (column.categories > 0) {
        add_categories(data, rows, column);
      } else {
        add_number(data, rows, plan, column.first);
      }
    }
    if (encoder_.inputs.empty()) {  // a layer needs an input, even if all are constant
      encoder_.inputs.push_back({.clipped = true});
      standard_.push_back({0, 0});
    }
    for (const std::size_t output : data.fitted) {
      encoder_.targets.push_back(task_.link(data, rows, output));
    }
  }

  const Encoder& encoder() const { return encoder_; }
  /// Features that are not outputs of lookups.
  std::size_t direct() const { return standard_.size(); }
  std::size_t outputs() const { return encoder_.targets.size(); }
  int direction(const InputEncoding& encoding) const {
    return monotonic_.empty() ? 0 : monotonic_[encoding.input];
  }

  /// The sign that each parameter of a network on these features must have, as `parameter_signs`.
  std::vector<int> signs_for(const Topology& topology) const {
    return parameter_signs(topology, feature_directions(encoder_, monotonic_, true),
                           task_.is_classes());
  }

  /// Writes the standardised direct features, and then each lookup's position: the knot below,
  /// plus the fraction of the way to the next.
  template <class Real>
  void encode(const double* x, Real* out) const {
    Real* position = out + direct();
    const Standard* standard = standard_.data();
    for (const InputEncoding& encoding : encoder_.inputs) {
      const double u = encoding.scaled(x[encoding.input]);
      *out++ = static_cast<Real>((*standard++)(encoding.limited(u)));
      if (encoding.marks_gaps) {
        *out++ = static_cast<Real>((*standard++)(std::isnan(x[encoding.input]) ? 1 : 0));
      }
      if (encoding.table.width > 0) {
        const auto [knot, fraction] = encoding.table.locate(u);
        *position++ = static_cast<Real>(static_cast<double>(knot) + fraction);
      }
    }
  }

  /// `mlp` was trained on the direct features, followed by the outputs of the lookups, whose
  /// `lookup_values` are given in the same order.
  Member member(Mlp mlp, std::span<const double> lookup_values = {}) const {
    Mlp::Layer& layer = mlp.layers.front();
    std::vector<double> trained(layer.inputs());
    for (std::size_t j = 0; j < layer.outputs(); ++j) {
      double* weight = layer.weights.data() + j * trained.size();
      std::copy_n(weight, trained.size(), trained.begin());
      fold_standardisation(trained, layer.biases.data()[j]);
      const double* direct_weight = trained.data();
      const double* lookup_weight = direct_weight + direct();
      for (const InputEncoding& encoding : encoder_.inputs) {
        const std::size_t count = encoding.marks_gaps ? 2 : 1;
        weight = std::copy_n(lookup_weight, encoding.table.width,
                             std::copy_n(direct_weight, count, weight));
        direct_weight += count;
        lookup_weight += encoding.table.width;
      }
    }
    mlp.softmax = task_.is_classes();
    Member result{encoder_, std::move(mlp), std::vector(outputs(), 1.0)};
    for (InputEncoding& encoding : result.encoder.inputs) {
      std::vector<double>& values = encoding.table.values;
      std::copy_n(lookup_values.begin(), values.size(), values.begin());
      lookup_values = lookup_values.subspan(values.size());
    }
    return result;
  }

 private:
  struct Standard {
    double mean;
    double factor;  // 0 for a constant, so that its untrained weights are dropped

    double operator()(double feature) const { return (feature - mean) * factor; }
  };

  /// The features of a categorical column that had no gaps.
  struct CompleteColumn {
    std::size_t first;
    std::size_t end;
  };

  void add_categories(const DatasetView& data, std::span<const std::size_t> rows,
                      const DatasetView::ColumnSpan& column) {
    std::vector<double> counts(column.categories);
    for (const std::size_t row : rows) {
      for (std::size_t c = 0; c < counts.size(); ++c) {
        counts[c] += data.row(row)[column.first + c] > 0 ? 1 : 0;
      }
    }
    const auto total = static_cast<double>(rows.size());
    const std::size_t first = direct();
    for (std::size_t c = 0; c < counts.size(); ++c) {
      if (counts[c] > 0 && counts[c] < total) {
        encoder_.inputs.push_back({column.first + c});
        standard_.push_back({counts[c] / total, 1});
      }
    }
    if (std::accumulate(counts.begin(), counts.end(), 0.0) == total) {
      complete_.push_back({first, direct()});
    }
  }

  void add_number(const DatasetView& data, std::span<const std::size_t> rows,
                  const EncodingPlan& plan, std::size_t input) {
    ColumnSample sample(data.x + input, data.inputs, rows);
    if (sample.sorted.empty() || (sample.is_constant() && !sample.has_gaps)) {
      return;
    }
    InputEncoding encoding{.input = input, .marks_gaps = sample.has_gaps};
    const auto apply = [&] {
      for (double& value : sample.sorted) {
        value = encoding.scaled(value);
      }
    };
    const bool constant = sample.is_constant();
    if (std::ranges::binary_search(plan.log_inputs, input)) {
      encoding.log_from = sample.sorted.front() / 2;
      apply();
    }
    const double log_from = std::exchange(encoding.log_from, 0);
    encoding.centre = sample.at(0.5);
    encoding.scale = constant ? 1 : sample.robust_deviation();
    encoding.clipped =
        plan.clip == Clip::all || (plan.clip == Clip::long_tails && sample.has_long_tail());
    apply();
    encoding.log_from = log_from;
    if (plan.segments > 0 && !constant) {
      std::vector<double> knots = sample.knots(plan.segments);
      // A step between closer knots would be lost in a float export.
      knots.erase(
          std::unique(knots.begin(), knots.end(), [](double a, double b) { return b - a < 1e-4; }),
          knots.end());
      if (const std::size_t count = knots.size(); count > 2) {
        encoding.table = {std::move(knots), plan.lookup_width,
                          std::vector<double>(count * plan.lookup_width)};
      }
    }

    Moments moments;
    for (const double u : sample.sorted) {
      moments.add(encoding.limited(u));
    }
    standard_.push_back(
        {moments.mean(),
         constant ? 0 : 1 / std::max(moments.deviation(), tuning::least_feature_deviation)});
    if (encoding.marks_gaps) {
      standard_.push_back({0, 1});
    }
    encoder_.inputs.push_back(std::move(encoding));
  }

  /// Turns one unit's weights for standardised features into those for the encoder's own.
  void fold_standardisation(std::vector<double>& weights, double& bias) const {
    // Such a column's inputs always sum to 1, so a constant can move from its weights to the bias.
    // Moving their mean makes all zeros, an unknown category, act as the average category.
    for (const auto [first, end] : complete_) {
      double mean = 0;
      for (std::size_t f = first; f < end; ++f) {
        mean += standard_[f].mean * weights[f];
      }
      for (std::size_t f = first; f < end; ++f) {
        weights[f] -= mean;
      }
    }
    for (std::size_t f = 0; f < direct(); ++f) {
      weights[f] *= standard_[f].factor;
      bias -= weights[f] * standard_[f].mean;
    }
  }

  Task task_;
  Encoder encoder_;
  std::vector<int> monotonic_;
  std::vector<Standard> standard_;  // for each direct feature
  std::vector<CompleteColumn> complete_;
};

}  // namespace bpnn::detail
