#pragma once

#include <bpnn/io/export/c/arrays.hpp>
#include <bpnn/io/export/operations.hpp>
#include <optional>

namespace bpnn::detail {

/// Prints one list of operations as the arrays that runtime.hpp reads.
class CPrinter {
 public:
  /// The `bounds` have their own arrays, since both lists obey them.
  CPrinter(const Program& program, CArrays& arrays, CArrays& bounds)
      : program_(program), arrays_(arrays), bounds_(bounds) {}

  void print_all(const std::vector<Operation>& operations) { print_each(operations, *this); }

  void print(const op::Require& require) {
    arrays_.codes.insert(arrays_.codes.end(), require.takes_gaps.begin(), require.takes_gaps.end());
  }

  void print(const op::Encode& encode) {
    const std::size_t networks = network_count();
    ++arrays_.codes[networks];
    layer_count_ = new_count();
    encode_ = &encode;
  }

  void print(const op::Dense& layer) {
    ++arrays_.codes[layer_count_];
    arrays_.widest = std::max(arrays_.widest, layer.outputs());
    arrays_.codes.push_back(layer.outputs());
    arrays_.add_numbers({layer.biases.data(), layer.biases.size()});
    if (encode_ != nullptr) {
      add_features(*std::exchange(encode_, nullptr), layer);
    } else {
      arrays_.codes.push_back(layer.inputs());
      add_weights(layer, 0, layer.inputs());
    }
    add_activation(layer.activation);
  }

  void print(const op::Softmax& /*softmax*/) { softmax_ = true; }

  void print(const op::Blend& blend) {
    arrays_.add_steps({{c_softmax, std::exchange(softmax_, false)}});
    for (std::size_t k = 0; k < blend.shares.size(); ++k) {
      const TargetEncoding& one = blend.targets[k];
      const bool scaled = one.offset != 0 || one.scale != 1 || one.logarithm;
      const bool shared = blend.shares[k] != 1;
      arrays_.codes.push_back(one.output);
      arrays_.add_steps({{c_scaled, scaled}, {c_exponential, one.logarithm}, {c_shared, shared}});
      if (scaled) {
        arrays_.add_numbers(std::array{one.scale, one.offset});
      }
      if (shared) {
        arrays_.numbers.push_back(blend.shares[k]);
      }
    }
  }

  void print(const op::Shift& shift) {
    arrays_.steps |= c_common_offset;
    arrays_.add_numbers(shift.amounts);
  }

  void print(const op::Group& group) {
    arrays_.steps |= c_offsets;
    arrays_.add_codes({group.table.input, group.table.rows()});
    arrays_.add_numbers(group.table.values);
    for (const bool multiplies : group.multiplies) {
      arrays_.add_steps({{c_exponential, multiplies}});
    }
    arrays_.codes.push_back(group.normalises ? 1 : 0);
  }

  /// For each output, whether it has a low and a high end, and those ends.
  void print(const op::Limit& limit) {
    for (const Bounds& ends : limit.bounds) {
      for (const double end : {ends.low, ends.high}) {
        bounds_.codes.push_back(std::isfinite(end) ? 1 : 0);
        bounds_.numbers.insert(bounds_.numbers.end(), bounds_.codes.back(), end);
      }
    }
  }

  void print(const op::Noise& noise) {
    network_count();  // which may be zero
    for (std::size_t k = 0; k < program_.outputs; ++k) {
      arrays_.numbers.push_back(noise.constants[k]);
      if (!noise.spread_weights.empty()) {
        arrays_.steps |= c_spread;
        arrays_.add_steps({{c_exponential, program_.relative[k]}});
        arrays_.numbers.push_back(noise.spread_weights[k]);
      }
    }
  }

  void print(const op::Narrow& narrow) { arrays_.add_numbers(narrow.factors); }

  /// The columns are in the arrays of the range check.
  void print(const op::Widen& widen) { arrays_.add_numbers(widen.worth); }

  void print(const op::Ends& ends) {
    for (const bool relative : program_.relative) {
      arrays_.add_steps({{c_exponential, relative}});
    }
    arrays_.add_numbers(ends.scores);
  }

 private:
  /// The place of a code that counts what follows.
  std::size_t new_count() {
    arrays_.codes.push_back(0);
    return arrays_.codes.size() - 1;
  }

  std::size_t network_count() {
    if (!network_count_) {
      network_count_ = new_count();
    }
    return *network_count_;
  }

  /// A row of weights for each of `count` of the layer's inputs. Returns the input after them.
  std::size_t add_weights(const op::Dense& layer, std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i) {
      for (std::size_t j = 0; j < layer.outputs(); ++j) {
        arrays_.numbers.push_back(layer.weights.data()[j * layer.inputs() + i]);
      }
    }
    return first + count;
  }

  /// Weights follow the step that gives their feature, so the C code needs no memory for features.
  void add_features(const op::Encode& encode, const op::Dense& layer) {
    arrays_.codes.push_back(encode.numbers.size() + encode.embeddings.size());
    std::size_t feature = 0;
    for (const InputEncoding& one : encode.numbers) {
      add_scaling(one);
      feature = add_weights(layer, feature, one.features() - one.table.width);
      if (one.table.width > 0) {
        add_lookup(one.table);
        feature = add_weights(layer, feature, one.table.width);
      }
    }
    for (const Embedding& one : encode.embeddings) {
      arrays_.codes.push_back(one.input);
      arrays_.add_steps({{c_embedding, true}});
      arrays_.add_codes({one.count, one.values.size() / one.width, one.width});
      arrays_.add_numbers(one.values);
      feature = add_weights(layer, feature, one.width);
    }
  }

  void add_scaling(const InputEncoding& one) {
    const bool scaled = one.centre != 0 || one.scale != 1;
    arrays_.codes.push_back(one.input);
    arrays_.add_steps({{c_logarithm, one.log_from > 0},
                       {c_scaled, scaled},
                       {c_clipped, one.clipped},
                       {c_marks_gaps, one.marks_gaps},
                       {c_lookup, one.table.width > 0}});
    if (one.log_from > 0) {
      arrays_.numbers.push_back(one.log_from);
    }
    if (scaled) {
      arrays_.add_numbers(std::array{one.centre, one.scale});
    }
  }

  void add_lookup(const LookupTable& table) {
    arrays_.add_codes({table.knots.size(), 1 + table.width});
    for (std::size_t i = 0; i < table.knots.size(); ++i) {
      arrays_.numbers.push_back(table.knots[i]);
      arrays_.add_numbers({&table.values[i * table.width], table.width});
    }
  }

  void add_activation(AnyActivation activation) {
    if (activation.c_expression().empty()) {
      reject("export_c: the activation ", activation.name(),
             " needs a static c_expression, such as \"z / (1 + fabs(z))\"");
    }
    std::vector<std::string_view>& known = arrays_.activations;
    const auto found = std::ranges::find(known, activation.c_expression());
    arrays_.codes.push_back(static_cast<std::size_t>(found - known.begin()));
    if (found == known.end()) {
      known.push_back(activation.c_expression());
    }
  }

  const Program& program_;
  CArrays& arrays_;
  CArrays& bounds_;
  std::optional<std::size_t> network_count_;  // places among the codes
  std::size_t layer_count_ = 0;
  const op::Encode* encode_ = nullptr;  // until the first layer takes it
  bool softmax_ = false;
};

}  // namespace bpnn::detail
