#pragma once

#include <bpnn/data/named_value.hpp>
#include <bpnn/model/conversion.hpp>
#include <bpnn/model/parts.hpp>
#include <bpnn/model/scaling.hpp>
#include <charconv>
#include <memory>
#include <string>

namespace bpnn {

namespace detail {
class Predictor;
}

/// The ends of prediction intervals, which are shaped like the prediction.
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
  BPNN_API explicit Model(Mlp mlp, const Scaling& input_scaling = {},
                          const Scaling& output_scaling = {});
  /// Throws `std::invalid_argument` if the parts do not fit together.
  BPNN_API explicit Model(ModelParts parts);
  /// Shares the weights. There is no move, so a model is never left empty.
  Model(const Model&) = default;
  /// Likewise.
  Model& operator=(const Model&) = default;

  /// One sample from values by name: `encode({{"origin", "japan"}, {"weight", 2200}})`. A date
  /// is given as text, such as "2024-03-01 18:30". A column that is not named is missing.
  BPNN_API Array<double> encode(const std::vector<NamedValue>& values) const;

  /// The outputs, or a classifier's probabilities: (outputs) or (rows, outputs). NaN is a missing
  /// value in a column that had gaps in training. In any other column it makes the outputs NaN.
  /// Each output is limited to its `parts().bounds`, if there are any.
  BPNN_API Array<double> predict(const Samples<double>& x) const;

  /// The same into `out`, row after row. One sample allocates nothing, up to about 2000 units.
  BPNN_API void predict(const Samples<double>& x, std::span<double> out) const;

  /// The derivatives (outputs, inputs) for one sample, or (rows, outputs, inputs). They are zero
  /// for an output that is held at a bound.
  BPNN_API Array<double> jacobian(const Samples<double>& x) const;

  /// Prediction intervals, which should contain the share `level` of new measurements. They lie
  /// within the bounds. Throws `std::logic_error` unless `has_intervals()`.
  BPNN_API Interval interval(const Samples<double>& x, double level = 0.95) const;
  /// The same, and the predictions into `out`, which takes no longer.
  BPNN_API Interval interval(const Samples<double>& x, double level, std::span<double> out) const;

  /// For each sample, whether a value lies clearly beyond the training data, or is missing in a
  /// column that had no gaps. Throws `std::logic_error` unless `has_range()`.
  BPNN_API std::vector<bool> outside_range(const Samples<double>& x) const;

  /// The likeliest class of each sample, as text or, with `classify<int>`, as a number. Throws
  /// where `predict` gives NaN.
  template <class Label = std::string>
  std::vector<Label> classify(const Samples<double>& x) const {
    std::vector<Label> labels;
    for (const std::size_t position : likeliest_classes(x)) {
      labels.push_back(label_as<Label>(classes()[position]));
    }
    return labels;
  }

  /// A copy that carries these names, for files and exported code.
  BPNN_API Model with_names(Names names) const;

  /// A copy that is a classifier with these labels, one for each output.
  BPNN_API Model with_classes(std::vector<std::string> labels) const;

  /// A copy that answers even for NaN in a column that had no gaps in training. It takes a typical
  /// value of that column, and widens the interval.
  BPNN_API Model guessing_gaps() const;

  /// Values in one sample.
  std::size_t inputs() const { return parts().inputs; }
  /// Values in one prediction.
  std::size_t outputs() const { return parts().outputs; }
  /// How many networks it averages.
  std::size_t networks() const { return parts().members.size(); }
  /// The numbers that an export stores: weights, lookup tables, scaling, bounds, ranges and
  /// intervals.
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
  BPNN_API const ModelParts& parts() const;

 private:
  BPNN_API std::vector<std::size_t> likeliest_classes(const Samples<double>& x) const;

  BPNN_API detail::Shape shape_of(const Samples<double>& x) const;

  BPNN_API Array<double> result_for(const Samples<double>& x) const;

  template <class Visit>
  void for_blocks(const Samples<double>& x, Visit visit) const;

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

#ifndef BPNN_COMPILED
#include <bpnn/model/model_impl.hpp>
#endif
