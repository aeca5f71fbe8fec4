#pragma once

#include <bpnn/io/export/onnx/intervals.hpp>

namespace bpnn::detail::onnx {

/// Prints operations as nodes. It keeps to the commonest operators, and to tensors of two
/// dimensions outside lookups and embeddings, so that small runtimes can load the graph.
class Printer {
 public:
  Printer(OnnxGraph& graph, const Program& program)
      : graph_(graph), program_(program), rows_(graph.input("inputs", program.inputs)) {}

  void print_prediction() {
    network_inputs_ = rows_;
    print_each(program_.prediction, *this);
    y_ = withheld(graph_, takes_gaps_, rows_, std::exchange(total_, {}));
    graph_.output("outputs", y_, program_.outputs);
  }

  /// From `op::Noise` on, the total is the square of sigma in these `units`.
  void print_interval(std::vector<double> units) {
    units_ = std::move(units);
    if (std::holds_alternative<op::Encode>(program_.interval.front())) {
      // While it loads, OpenCV counts no rows in the input, but one in whatever met a constant.
      network_inputs_ = graph_.joined({graph_.apply("Add", {rows_, graph_.scalar(0)}), y_});
    }
    print_each(program_.interval, *this);
  }

  void print(const op::Require& require) { takes_gaps_ = require.takes_gaps; }

  void print(const op::Encode& encode) {
    order_.clear();
    values_ = encoded(graph_, encode, network_inputs_, takes_gaps_, order_);
  }

  void print(const op::Dense& layer) {
    std::vector<double> weights;
    for (std::size_t j = 0; j < layer.outputs(); ++j) {
      for (const std::size_t i : order_) {
        weights.push_back(layer.weights.data()[j * layer.inputs() + i]);
      }
    }
    const Value sums =
        graph_.apply("Gemm",
                     {values_, graph_.floats(weights, {layer.outputs(), layer.inputs()}),
                      graph_.floats({layer.biases.data(), layer.biases.size()}, {layer.outputs()})},
                     {{"transB", 1}});
    values_ = activated(graph_, layer.activation, sums);
    order_.resize(layer.outputs());
    std::iota(order_.begin(), order_.end(), std::size_t{0});
  }

  void print(const op::Softmax& /*softmax*/) {
    values_ = graph_.apply("Softmax", {values_}, {{"axis", 1}});
  }

  void print(const op::Blend& blend) {
    const Value product = times(values_, field_of(blend.targets, &TargetEncoding::scale));
    const Value values =
        decoded(graph_, graph_.row(field_of(blend.targets, &TargetEncoding::offset)), product,
                field_of(blend.targets, &TargetEncoding::logarithm));
    add(to_outputs(blend, times(values, blend.shares)));
    if (y_.empty()) {
      blended_.emplace_back(&blend, values);
      mean_ = total_;
    }
  }

  void print(const op::Shift& shift) { add(graph_.row(shift.amounts)); }

  void print(const op::Group& group) {
    group_ = &group;
    total_ = with_offsets(graph_, group, rows_, total_);
  }

  void print(const op::Limit& limit) {
    bounds_ = limit.bounds;
    total_ = limited(graph_, bounds_, total_);
  }

  void print(const op::Noise& noise) {
    if (total_.empty()) {  // OpenCV cannot compute with constants alone
      total_ = graph_.apply("Sub", {y_, y_});
    }
    add(graph_.row(noise.constants));
    total_ = squared(graph_.apply("Div", {total_, graph_.row(units_)}));
    if (!noise.spread_weights.empty()) {
      add_spread(noise.spread_weights);
    }
  }

  void print(const op::Narrow& narrow) {
    const Value factor = graph_.apply("Where", {in_known_group(graph_, *group_, rows_),
                                                graph_.row(narrow.factors), graph_.scalar(1)});
    total_ = graph_.apply("Mul", {total_, squared(factor)});
  }

  void print(const op::Widen& widen) {
    if (const std::optional<Value> novel = novelty_variance(graph_, widen, rows_, units_)) {
      add(*novel);
    }
  }

  void print(const op::Ends& ends) {
    const Value sigma = graph_.apply("Sqrt", {total_});
    for (const auto& [name, sign] : {std::pair("lower", -1.0), std::pair("upper", 1.0)}) {
      std::vector<double> factors = ends.scores;
      for (std::size_t k = 0; k < factors.size(); ++k) {
        factors[k] *= sign * units_[k];
      }
      const Value end = decoded(graph_, y_, times(sigma, factors), program_.relative);
      graph_.output(name, limited(graph_, bounds_, end), program_.outputs);
    }
  }

 private:
  void add(const Value& term) {
    total_ = total_.empty() ? term : graph_.apply("Add", {total_, term});
  }

  Value squared(const Value& value) { return graph_.apply("Mul", {value, value}); }

  Value times(const Value& values, const std::vector<double>& factors) {
    return std::ranges::count(factors, 1.0) == std::ssize(factors)
               ? values
               : graph_.apply("Mul", {values, graph_.row(factors)});
  }

  bool gives_each_output(const op::Blend& blend) const {
    std::vector<std::size_t> all(program_.outputs);
    std::iota(all.begin(), all.end(), std::size_t{0});
    return field_of(blend.targets, &TargetEncoding::output) == all;
  }

  /// From a column for each of the network's values to one for each output.
  Value to_outputs(const op::Blend& blend, const Value& values) {
    if (gives_each_output(blend)) {
      return values;
    }
    std::vector<double> matrix(blend.targets.size() * program_.outputs);
    for (std::size_t j = 0; j < blend.targets.size(); ++j) {
      matrix[j * program_.outputs + blend.targets[j].output] = 1;
    }
    return graph_.product(values, matrix, program_.outputs);
  }

  /// The other way.
  Value from_outputs(const op::Blend& blend, const Value& outputs) {
    return gives_each_output(blend)
               ? outputs
               : graph_.columns(outputs, field_of(blend.targets, &TargetEncoding::output));
  }

  /// The networks' weighted variance, times (weight / unit)², or (weight / y)² if it is relative.
  void add_spread(const std::vector<double>& weights) {
    const Value relative = graph_.row({program_.relative.begin(), program_.relative.end()});
    const Value divisor = graph_.apply(
        "Where", {graph_.apply("Greater", {relative, graph_.scalar(0)}), y_, graph_.row(units_)});
    for (const auto& [blend, values] : blended_) {
      std::vector<double> factors;
      for (std::size_t j = 0; j < blend->shares.size(); ++j) {
        factors.push_back(std::sqrt(blend->shares[j]) * weights[blend->targets[j].output]);
      }
      Value terms = graph_.apply("Sub", {values, from_outputs(*blend, mean_)});
      terms = graph_.apply("Div", {terms, from_outputs(*blend, divisor)});
      add(to_outputs(*blend, squared(times(terms, factors))));
    }
  }

  OnnxGraph& graph_;
  const Program& program_;
  Value rows_;
  Value network_inputs_;
  Value values_;
  std::vector<std::size_t> order_;  // the position that the operations give each of the values
  Value total_;                     // empty for zero

  // What the interval needs of the prediction.
  std::vector<bool> takes_gaps_;
  std::vector<std::pair<const op::Blend*, Value>> blended_;
  Value mean_;
  const op::Group* group_ = nullptr;
  std::vector<Bounds> bounds_;
  Value y_;
  std::vector<double> units_;
};

}  // namespace bpnn::detail::onnx
