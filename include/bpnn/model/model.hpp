#pragma once

#include <bpnn/data/encode.hpp>
#include <bpnn/model/predictor.hpp>
#include <bpnn/model/scaling.hpp>
#include <charconv>
#include <memory>
#include <string>

namespace bpnn {

/// Bounds that are shaped like the prediction.
struct Interval {
  Array<double> lower;  ///< The lower ends.
  Array<double> upper;  ///< The upper ends.
};

/// A trained predictor in raw units. It never changes, so threads may share it, and copies are
/// cheap. Its functions take one sample (rank 1) or rows (rank 2); if it has only one input, a
/// longer rank 1 means many samples. A wrong shape throws `std::invalid_argument`.
class Model {
 public:
  /// Copies the network's present weights. Such a model knows no intervals and no training range.
  template <class... Parts>
  Model(const Network<Parts...>& net) : Model(to_mlp(net)) {}
  /// The same from weights that were trained elsewhere, on inputs and outputs with this scaling.
  explicit Model(Mlp mlp, const Scaling& input_scaling = {}, const Scaling& output_scaling = {})
      : Model(detail::single_network(std::move(mlp), input_scaling, output_scaling)) {}
  /// Throws `std::invalid_argument` if the parts do not fit together.
  explicit Model(ModelParts parts)
      : predictor_(std::make_shared<const detail::Predictor>(std::move(parts))) {}
  /// Shares the weights. There is no move, so a model is never left empty.
  Model(const Model&) = default;
  /// Likewise.
  Model& operator=(const Model&) = default;

  /// One sample from values by name: `encode({{"origin", "japan"}, {"weight", 2200}})`. A column
  /// that is not named is missing.
  Array<double> encode(const std::vector<NamedValue>& values) const {
    return detail::encode(schema(), values);
  }

  /// The outputs, or a classifier's probabilities: (outputs) or (rows, outputs). NaN is a missing
  /// value in a column that had gaps in training. In any other column it makes the outputs NaN.
  Array<double> predict(const Samples<double>& x) const {
    Array<double> out = result_for(x);
    predict(x, {out.data(), out.size()});
    return out;
  }

  /// The same into `out`, row after row. One sample allocates nothing, up to about 2000 units.
  void predict(const Samples<double>& x, std::span<double> out) const {
    detail::check_output_size(out.size(), shape_of(x).rows, outputs());
    for_blocks(x, [&](const double* rows, std::size_t first, std::size_t count) {
      predictor_->predict(rows, count, out.data() + first * outputs());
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
    for_blocks(x, [&](const double* rows, std::size_t first, std::size_t count) {
      predictor_->jacobian(rows, count, out.data() + first * outputs() * inputs());
    });
    return out;
  }

  /// Prediction intervals, which should contain the share `level` of new measurements. Throws
  /// `std::logic_error` unless `has_intervals()`.
  Interval interval(const Samples<double>& x, double level = 0.95) const {
    if (!has_intervals()) {
      throw std::logic_error("bpnn: interval: expected a regression model from bpnn::fit");
    }
    detail::require_positive("level", level);
    detail::require_fraction("level", level);
    Interval bounds{result_for(x), result_for(x)};
    for_blocks(x, [&](const double* rows, std::size_t first, std::size_t count) {
      predictor_->interval(rows, count, level, bounds.lower.data() + first * outputs(),
                           bounds.upper.data() + first * outputs());
    });
    return bounds;
  }

  /// For each sample, whether a value lies clearly beyond the training data, or is missing in a
  /// column that had no gaps. Throws `std::logic_error` unless `has_range()`.
  std::vector<bool> outside_range(const Samples<double>& x) const {
    if (!has_range()) {
      throw std::logic_error("bpnn: outside_range: expected a model from bpnn::fit");
    }
    std::vector<bool> outside(shape_of(x).rows);
    for_blocks(x, [&](const double* rows, std::size_t first, std::size_t count) {
      for (std::size_t r = 0; r < count; ++r) {
        outside[first + r] = std::ranges::any_of(parts().domain, [&](const ColumnDomain& column) {
          return column.is_outside(rows + r * inputs());
        });
      }
    });
    return outside;
  }

  /// The likeliest class of each sample, as text or, with `classify<int>`, as a number. Throws
  /// where `predict` gives NaN.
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
    ModelParts copy = parts();
    copy.schema = {std::move(names), classes()};
    return Model(std::move(copy));
  }

  /// A copy that is a classifier with these labels, one for each output.
  Model with_classes(std::vector<std::string> labels) const {
    ModelParts copy = parts();
    copy.schema.classes = std::move(labels);
    return Model(std::move(copy));
  }

  /// A copy that answers even for NaN in a column that had no gaps in training. It takes a typical
  /// value of that column, and widens the interval.
  Model guessing_gaps() const {
    ModelParts copy = parts();
    copy.guesses_gaps = true;
    return Model(std::move(copy));
  }

  /// Values in one sample.
  std::size_t inputs() const { return parts().inputs; }
  /// Values in one prediction.
  std::size_t outputs() const { return parts().outputs; }
  /// How many networks it averages.
  std::size_t networks() const { return parts().members.size(); }
  /// The numbers that an export stores: weights, lookup tables, scaling, ranges and intervals.
  std::size_t parameter_count() const { return parts().parameter_count(); }
  /// The labels, in the order of the probabilities. Empty unless it is a classifier.
  const std::vector<std::string>& classes() const { return schema().classes; }
  /// Those of the `Dataset`, or as given to `with_names`.
  const Names& names() const { return schema(); }
  /// The names and the classes together.
  const Schema& schema() const { return parts().schema; }
  /// True for regression models from `fit`.
  bool has_intervals() const { return !parts().uncertainty.outputs.empty(); }
  /// True for models from `fit` and `fit_classifier`.
  bool has_range() const { return !parts().domain.empty(); }
  /// All that it holds, such as `parts().members[0].mlp`.
  const ModelParts& parts() const { return predictor_->parts(); }

 private:
  detail::Shape shape_of(const Samples<double>& x) const {
    const bool column = inputs() == 1 && x.shape().size() != 1;
    const detail::Shape shape = column ? x.shape().as_column() : x.shape();
    if (shape.columns != inputs()) {
      detail::reject_inputs(
          "x", shape, inputs(),
          schema().inputs.empty()
              ? "; give one value for each input"
              : "; give one value for each number and each category, as model.encode does");
    }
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
    const std::size_t rows_in_each =
        inputs() == 1 ? x.shape().columns : 1;  // a flat list of samples
    x.for_blocks(16 * detail::Ensemble::block,
                 [&](const double* rows, std::size_t first, std::size_t count) {
                   visit(rows, first, count * rows_in_each);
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

  std::shared_ptr<const detail::Predictor> predictor_;
};

}  // namespace bpnn
