#pragma once

#include <bpnn/data/column_sample.hpp>
#include <bpnn/fit/learners/encoding_plan.hpp>
#include <bpnn/fit/learners/monotonic.hpp>
#include <bpnn/fit/task/task.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/fit/validation/run_control.hpp>
#include <bpnn/model/member.hpp>

namespace bpnn::detail {

/// An `Encoder` fitted to training rows, with its lookups still zero. Networks train on
/// standardised features, and `member` moves that standardisation into the first layer's weights.
class Features {
 public:
  /// Once the whole fit is out of time, it adds no more columns.
  Features(const Split& split, const EncodingPlan& plan)
      : data_(split.data), rows_(split.training), task_(plan.task), monotonic_(plan.monotonic) {
    const auto columns = data_.columns();
    Indices with_positions;
    for (std::size_t c = 0; c < columns.size(); ++c) {
      const DatasetView::ColumnSpan& span = columns[c];
      if (!plan.uses(span) || !split.control.unhurried().proceed()) {
        continue;
      }
      if (span.column.has_positions()) {
        with_positions.push_back(c);
      } else if (span.column.is_one_hot()) {
        add_categories(span);
      } else {
        add_quantity(span, plan, split.fold);
      }
    }
    if (encoder_.inputs.empty()) {  // a layer needs an input, even if all are constant
      encoder_.inputs.push_back({.clipped = true});
      standard_.push_back({0, 0});
    }
    const Indices indicators = indicator_counts(data_);
    for (const std::size_t c : with_positions) {
      if (!plan.embedding_room && indicators[c] > 0) {
        add_indicators({columns[c].first, 1, indicators[c]});
      }
    }
    if (!with_positions.empty() && plan.statistics) {
      add_statistics(plan.statistics(split, plan));
    }
    for (const std::size_t output : data_.fitted) {
      encoder_.targets.push_back(task_.link(data_, rows_, output));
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

  /// Writes a row's standardised direct features, and then each lookup's position: the knot below,
  /// plus the fraction of the way to the next.
  template <class Real>
  void encode(std::size_t row, Real* out) const {
    const double* const x = data_.row(row);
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
    for (Real* const end = embed(row, out); out != end; ++out) {
      *out = static_cast<Real>((*standard++)(*out));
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
      std::copy(direct_weight, std::as_const(trained).data() + direct(), weight);  // of embeddings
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

  /// A training row gets statistics in which its own target has no part.
  template <class Real>
  Real* embed(std::size_t row, Real* out) const {
    for (std::size_t e = 0; e < indicators_; ++e) {
      out = encoder_.embeddings[e].encode(data_.row(row), out);
    }
    for (std::size_t e = indicators_; e < encoder_.embeddings.size(); ++e) {
      out = statistics_->for_row(row)[e - indicators_].encode(data_.row(row), out);
    }
    return out;
  }

  void add_indicators(const Embedding& indicators) {
    std::vector<double> counts(indicators.width);
    for (const std::size_t row : rows_) {
      if (const auto found = indicators.row_of(data_.row(row)[indicators.input])) {
        ++counts[*found];
      }
    }
    for (const double seen : counts) {
      standard_.push_back({seen / static_cast<double>(rows_.size()), seen > 0 ? 1.0 : 0.0});
    }
    encoder_.embeddings.push_back(indicators);
    ++indicators_;
  }

  void add_statistics(std::shared_ptr<const CategoryStatistics> statistics) {
    statistics_ = std::move(statistics);
    for (std::size_t e = 0; e < statistics_->by_part.back().size(); ++e) {
      const std::size_t width =
          encoder_.embeddings.emplace_back(statistics_->by_part.back()[e]).width;
      std::vector<double> values(width);
      std::vector<Moments> moments(width);
      for (const std::size_t row : rows_.first(std::min(rows_.size(), ColumnSample::max_values))) {
        statistics_->for_row(row)[e].encode(data_.row(row), values.data());
        for (std::size_t k = 0; k < width; ++k) {
          moments[k].add(values[k]);
        }
      }
      for (const Moments& one : moments) {
        standard_.push_back(
            {one.mean(), one.deviation() > 0
                             ? 1 / std::max(one.deviation(), tuning::least_effect_deviation)
                             : 0});
      }
    }
  }

  void add_categories(const DatasetView::ColumnSpan& column) {
    std::vector<double> counts(column.one_hot());
    for (const std::size_t row : rows_) {
      for (std::size_t c = 0; c < counts.size(); ++c) {
        counts[c] += data_.row(row)[column.first + c] > 0 ? 1 : 0;
      }
    }
    const auto total = static_cast<double>(rows_.size());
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

  /// A number with its 0/1 inputs, or a date with its cycles.
  void add_quantity(const DatasetView::ColumnSpan& span, const EncodingPlan& plan,
                    std::size_t fold) {
    if (span.column.role != Column::Role::time || data_.trend == Trend::unrestricted) {
      add_number(plan, span.first, plan.segments, plan.clip, true);
    } else if (data_.trend == Trend::all || (data_.trend == Trend::every_other && fold % 2 == 1)) {
      // Later rows lie beyond all of these, where a clip would flatten a trend that is sure.
      add_number(plan, span.first, std::min(plan.segments, tuning::trend_segments),
                 data_.trend == Trend::all ? Clip::none : plan.clip, true);
    }
    for (std::size_t i = 1; i < span.count(); ++i) {
      // A phase jumps at the end of its cycle, which only a lookup can follow.
      const bool is_phase = span.column.kind == Column::Kind::date && i % 3 == 1;
      if (!is_phase || plan.segments > 0) {
        add_number(plan, span.first + i, is_phase ? plan.segments : 0, Clip::none, false);
      }
    }
  }

  void add_number(const EncodingPlan& plan, std::size_t input, std::size_t segments, Clip clip,
                  bool marks_gaps) {
    ColumnSample sample(data_.x + input, data_.inputs, rows_);
    marks_gaps = marks_gaps && sample.has_gaps;
    if (sample.sorted.empty() || (sample.is_constant() && !marks_gaps)) {
      return;
    }
    InputEncoding encoding{.input = input, .marks_gaps = marks_gaps};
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
    encoding.clipped = clip == Clip::all || (clip == Clip::long_tails && sample.has_long_tail());
    apply();
    encoding.log_from = log_from;
    if (segments > 0 && !constant) {
      std::vector<double> knots = sample.knots(segments);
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

  const DatasetView& data_;
  std::span<const std::size_t> rows_;
  Task task_;
  Encoder encoder_;
  std::vector<int> monotonic_;
  std::vector<Standard> standard_;  // for each direct feature
  std::vector<CompleteColumn> complete_;
  std::size_t indicators_ = 0;  // the first embeddings, which mark common categories
  std::shared_ptr<const CategoryStatistics> statistics_;  // behind the others
};

}  // namespace bpnn::detail
