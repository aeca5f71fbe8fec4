#pragma once

#include <bpnn/model/parts.hpp>
#include <variant>

// What every export prints: a model as a short list of operations. They work on the `values` that
// pass through one network, and on a `total` for each output, which starts at zero.
namespace bpnn::detail {

namespace op {

/// The results are missing if an input is that does not take gaps.
struct Require {
  std::vector<bool> takes_gaps;
};

/// Begins a network: the values are the features of these inputs, in order. Inputs past the model's
/// own are its predictions.
struct Encode {
  std::vector<InputEncoding> numbers;
  std::vector<Embedding> embeddings;
};

/// values = activation(weights * values + biases)
using Dense = Mlp::Layer;

/// Whether the activation is not a straight line on each side of zero.
inline bool is_curved(const Dense& layer) {
  const std::string_view name = layer.activation.name();
  return name != Linear::name && name != Relu::name && name != LeakyRelu::name;
}

/// The values become probabilities.
struct Softmax {};

/// Ends a network: each value is decoded, and its share is added to the total of its output.
struct Blend {
  std::vector<TargetEncoding> targets;
  std::vector<double> shares;
};

/// total += amount
struct Shift {
  std::vector<double> amounts;
};

/// Moves the totals by the offsets of a known group.
using Group = GroupOffsets;

/// Keeps each total within its bounds, of which some are finite.
struct Limit {
  std::vector<Bounds> bounds;
};

/// total = hypot(total + constant, weight * the spread of the prediction's networks)
struct Noise {
  std::vector<double> constants;
  std::vector<double> spread_weights;  ///< Empty if the spread has no part.
};

/// In a known group, total *= factor.
struct Narrow {
  std::vector<double> factors;
};

/// For each column, total = hypot(total, worth * novelty), as `Calibration` describes.
struct Widen {
  Domain columns;
  std::vector<double> worth;  ///< (columns, outputs).
  double extrapolation;
};

/// The ends of the interval lie score * total from the prediction, and within its `Limit`.
struct Ends {
  std::vector<double> scores;
};

}  // namespace op

using Operation =
    std::variant<op::Require, op::Encode, op::Dense, op::Softmax, op::Blend, op::Shift, op::Group,
                 op::Limit, op::Noise, op::Narrow, op::Widen, op::Ends>;

/// Each list holds its operations in the order above, with `Encode` to `Blend` once for each
/// network. Those that would change nothing are left out.
struct Program {
  std::size_t inputs;
  std::size_t outputs;
  std::vector<Operation> prediction{};  ///< Its totals are the outputs.
  std::vector<Operation> interval{};    ///< Its totals are the sigmas. Empty for no intervals.
  std::vector<bool> relative{};  ///< For each output, whether sigma is that of its logarithm.
};

/// A printer has `print` for every kind of operation, so a new kind cannot be overlooked.
template <class Printer>
void print_each(const std::vector<Operation>& operations, Printer& printer) {
  for (const Operation& operation : operations) {
    std::visit([&printer](const auto& one) { printer.print(one); }, operation);
  }
}

}  // namespace bpnn::detail
