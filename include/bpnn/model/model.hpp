#pragma once

#include <bpnn/model/calibration.hpp>
#include <bpnn/model/ensemble.hpp>
#include <charconv>
#include <memory>
#include <string>

namespace bpnn {

inline constexpr std::size_t max_networks = 100;  ///< In one model.

/// A named column of the user's data.
struct Column {
  std::string name;  ///< As in the table's header.
  /// Empty for a number. Otherwise the column feeds one input for each of these, 1 for its own and
  /// 0 for the rest.
  std::vector<std::string> categories{};
};

/// What a model's inputs and outputs are called. Either list may be empty.
struct Names {
  std::vector<Column> inputs{};        ///< In the order of the inputs.
  std::vector<std::string> targets{};  ///< One for each output, but only one for a classifier.
};

/// Bounds that are shaped like the prediction.
struct Interval {
  Array<double> lower;  ///< The lower ends.
  Array<double> upper;  ///< The upper ends.
};

namespace detail {

struct ModelData {
  Ensemble ensemble;
  Range range{};                           // empty if unknown
  std::vector<Calibration> calibration{};  // one for each output, or none
  std::vector<std::string> classes{};
  Names names{};
};

}  // namespace detail

/// A trained predictor in raw units. It never changes, so threads may share it, and copies are
/// cheap. Its functions take one sample (rank 1) or rows (rank 2); if it has only one input, a
/// longer rank 1 means many samples. A wrong shape throws `std::invalid_argument`.
class Model {
 public:
  /// Copies the network's present weights. Such a model knows no intervals and no training range.
  template <class... Parts>
  Model(const Network<Parts...>& net)
      : Model(detail::ModelData{{detail::Scaling::identity(net.topology().inputs()),
                                 detail::Scaling::identity(net.topology().outputs()),
                                 {detail::member_of(net)}}}) {}
  /// For the library's own use.
  explicit Model(detail::ModelData data)
      : data_(std::make_shared<const detail::ModelData>(std::move(data))) {}
  /// Shares the weights. There is no move, so a model is never left empty.
  Model(const Model&) = default;
  /// Likewise.
  Model& operator=(const Model&) = default;

  /// The outputs, or a classifier's probabilities: (outputs) or (rows, outputs). NaN gives NaN.
  Array<double> predict(const Samples<double>& x) const {
    Array<double> out = result_for(x);
    predict(x, {out.data(), out.size()});
    return out;
  }

  /// The same into `out`, row after row. One sample allocates nothing, up to about 2000 units.
  void predict(const Samples<double>& x, std::span<double> out) const {
    detail::check_output_size(out.size(), shape_of(x).rows, outputs());
    for_blocks(x, [&](const double* rows, std::size_t first, std::size_t count) {
      data_->ensemble.predict(rows, count, out.data() + first * outputs());
    });
  }

  /// The derivatives (outputs, inputs) for one sample, or (rows, outputs, inputs).
  Array<double> jacobian(const Samples<double>& x) const {
    const detail::Shape shape = shape_of(x);
    Array<double> out;
    if (shape.rank == 1) {
      out.resize({outputs(), inputs()});
    } else {
      out.resize({shape.rows, outputs(), inputs()});
    }
    std::ranges::fill(out.storage(), 0);
    for_rows(x, [&](const double* row, std::size_t r) {
      data_->ensemble.add_jacobian(row, out.data() + r * outputs() * inputs());
    });
    return out;
  }

  /// Bounds that hold this share of new measurements, over rows like those trained on. They widen
  /// where the model's networks disagree. Throws `std::logic_error` unless `has_intervals()`.
  Interval interval(const Samples<double>& x, double level = 0.95) const {
    if (!has_intervals()) {
      throw std::logic_error("bpnn: interval: expected a regression model from bpnn::fit");
    }
    detail::require_positive("level", level);
    detail::require_fraction("level", level);
    Interval bounds{result_for(x), result_for(x)};
    double* const lower = bounds.lower.data();
    double* const upper = bounds.upper.data();
    for_blocks(x, [&](const double* rows, std::size_t first, std::size_t count) {
      data_->ensemble.predict(rows, count, lower + first * outputs(), upper + first * outputs());
    });
    for (std::size_t k = 0; k < outputs(); ++k) {
      const detail::Calibration& known = data_->calibration[k];
      const double factor = known.score_at(level) * data_->ensemble.outputs.scale[k];
      for (std::size_t i = k; i < bounds.lower.size(); i += outputs()) {
        const double reach = factor * std::hypot(known.floor, upper[i]);
        upper[i] = lower[i] + reach;
        lower[i] -= reach;
      }
    }
    return bounds;
  }

  /// For each sample, whether any input lies beyond all that training saw of it. Throws
  /// `std::logic_error` unless `has_range()`.
  std::vector<bool> outside_range(const Samples<double>& x) const {
    if (!has_range()) {
      throw std::logic_error("bpnn: outside_range: expected a model from bpnn::fit");
    }
    std::vector<bool> outside(shape_of(x).rows);
    for_rows(x, [&](const double* row, std::size_t r) {
      for (std::size_t c = 0; c < inputs(); ++c) {
        const bool inside = data_->range.low[c] <= row[c] && row[c] <= data_->range.high[c];
        outside[r] = outside[r] || !inside;
      }
    });
    return outside;
  }

  /// The likeliest class of each sample, as text or, with `classify<int>`, as a number. Throws for
  /// inputs that are not finite.
  template <class Label = std::string>
  std::vector<Label> classify(const Samples<double>& x) const {
    if (classes().empty()) {
      throw std::logic_error("bpnn: classify: expected a model from bpnn::fit_classifier");
    }
    const Array<double> probabilities = predict(x);
    std::vector<Label> labels;
    for (std::size_t at = 0; at < probabilities.size(); at += outputs()) {
      const double* const row = probabilities.data() + at;
      if (std::isnan(*row)) {
        detail::reject("x: expected finite numbers at row ", at / outputs());
      }
      labels.push_back(label_as<Label>(classes()[std::max_element(row, row + outputs()) - row]));
    }
    return labels;
  }

  /// A copy that carries these names, for files and exported code.
  Model with_names(Names names) const {
    std::size_t named = 0;
    for (const Column& column : names.inputs) {
      named += std::max<std::size_t>(1, column.categories.size());
    }
    const std::size_t targets = classes().empty() ? outputs() : 1;
    if ((named != 0 && named != inputs()) ||
        (!names.targets.empty() && names.targets.size() != targets)) {
      detail::reject("names: expected ", inputs(), " inputs and ", targets, " targets, got ", named,
                     " and ", names.targets.size());
    }
    detail::ModelData data = *data_;
    data.names = std::move(names);
    return Model(std::move(data));
  }

  /// Values in one sample.
  std::size_t inputs() const { return data_->ensemble.inputs.size(); }
  /// Values in one prediction.
  std::size_t outputs() const { return data_->ensemble.outputs.size(); }
  /// How many networks it averages.
  std::size_t networks() const { return data_->ensemble.members.size(); }
  /// The labels, in the order of the probabilities. Empty unless it came from `fit_classifier`.
  const std::vector<std::string>& classes() const { return data_->classes; }
  /// As given to `with_names`.
  const Names& names() const { return data_->names; }
  /// True for regression models from `fit`.
  bool has_intervals() const { return !data_->calibration.empty(); }
  /// True for models from `fit` and `fit_classifier`.
  bool has_range() const { return !data_->range.low.empty(); }
  /// For the library's own use.
  const detail::ModelData& data() const { return *data_; }

 private:
  detail::Shape shape_of(const Samples<double>& x) const {
    const bool column = inputs() == 1 && x.shape().size() != 1;
    const detail::Shape shape = column ? x.shape().as_column() : x.shape();
    detail::check_inputs("x", shape, inputs());
    return shape;
  }

  Array<double> result_for(const Samples<double>& x) const {
    Array<double> out;
    detail::shape_result(out, shape_of(x), outputs());
    return out;
  }

  template <class Visit>
  void for_blocks(const Samples<double>& x, Visit visit) const {
    const std::size_t rows_in_each = x.shape().columns / inputs();  // more than 1 for a column
    x.for_blocks(detail::Ensemble::block,
                 [&](const double* rows, std::size_t first, std::size_t count) {
                   visit(rows, first, count * rows_in_each);
                 });
  }

  template <class Visit>
  void for_rows(const Samples<double>& x, Visit visit) const {
    for_blocks(x, [&](const double* rows, std::size_t first, std::size_t count) {
      for (std::size_t r = 0; r < count; ++r) {
        visit(rows + r * inputs(), first + r);
      }
    });
  }

  template <class Label>
  static Label label_as(const std::string& text) {
    if constexpr (std::integral<Label>) {
      Label number = 0;
      const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
      if (error != std::errc() || end != text.data() + text.size()) {
        detail::reject("classify: expected labels that fit the integer type, got ", text);
      }
      return number;
    } else {
      return text;
    }
  }

  std::shared_ptr<const detail::ModelData> data_;
};

}  // namespace bpnn
