#pragma once

#include <bpnn/io/export/precision.hpp>

// The constant arrays that the C code in runtime.hpp reads from start to end, and how networks are
// laid out in them.
namespace bpnn::detail {

/// The optional steps of the C code. The codes say which apply at each place.
enum CStep : std::uint16_t {
  c_scaled = 1,
  c_logarithm = 2,
  c_clipped = 4,
  c_marks_gaps = 8,
  c_lookup = 16,
  c_exponential = 32,
  c_shared = 64,
  c_softmax = 128,
  c_common_offset = 256,
  c_spread = 512,
  c_noise = 1024,
  c_offsets = 2048,
  c_embedding = 4096,
};

/// Two arrays that are read side by side.
struct CArrays {
  std::vector<std::size_t> codes;  ///< Counts, indices and sets of `CStep`.
  std::vector<double> numbers;
  unsigned steps = 0;                         ///< Every `CStep` that it uses.
  std::vector<std::string_view> activations;  ///< C expressions. Codes give positions in this.
  std::size_t widest = 1;                     ///< Units in its widest layer.

  void add_codes(std::initializer_list<std::size_t> more) { codes.insert(codes.end(), more); }
  void add_numbers(std::span<const double> more) {
    numbers.insert(numbers.end(), more.begin(), more.end());
  }

  /// Adds a code that holds those of the steps that apply.
  void add_steps(std::initializer_list<std::pair<CStep, bool>> choices) {
    unsigned chosen = 0;
    for (const auto& [step, applies] : choices) {
      chosen |= applies ? unsigned{step} : 0U;
    }
    codes.push_back(chosen);
    steps |= chosen;
  }

  void add_networks(const std::vector<Member>& members, const std::vector<double>& common_offset,
                    bool single_precision) {
    codes.push_back(members.size());
    for (const Member& member : members) {
      const std::vector<Mlp::Layer>& layers = member.mlp.layers;
      codes.push_back(layers.size());
      add_first_layer(layers.front(), member.encoder, single_precision);
      for (std::size_t l = 1; l < layers.size(); ++l) {
        add_biases(layers[l]);
        codes.push_back(layers[l].inputs());
        add_weights(layers[l], 0, layers[l].inputs());
        add_activation(layers[l].activation);
      }
      add_steps({{c_softmax, member.mlp.softmax}});
      for (std::size_t k = 0; k < member.shares.size(); ++k) {
        TargetEncoding target = member.encoder.targets[k];
        target.offset -= common_offset[target.output];
        add_target(target, member.shares[k]);
      }
    }
  }

 private:
  void add_biases(const Mlp::Layer& layer) {
    widest = std::max(widest, layer.outputs());
    codes.push_back(layer.outputs());
    add_numbers({layer.biases.data(), layer.biases.size()});
  }

  /// A row of weights for each of `count` of the layer's inputs.
  void add_weights(const Mlp::Layer& layer, std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i) {
      for (std::size_t j = 0; j < layer.outputs(); ++j) {
        numbers.push_back(layer.weights.data()[j * layer.inputs() + i]);
      }
    }
  }

  /// Weights follow the step that gives their feature, so the C code needs no memory for features.
  void add_first_layer(const Mlp::Layer& layer, const Encoder& encoder, bool single_precision) {
    add_biases(layer);
    codes.push_back(encoder.inputs.size() + encoder.embeddings.size());
    std::size_t feature = 0;
    for (const InputEncoding& one : encoder.inputs) {
      const std::size_t width = one.table.width;
      add_scaling(one);
      add_weights(layer, feature, one.features() - width);
      feature += one.features();
      if (width > 0) {
        add_lookup(single_precision ? interpolable<float>(one.table)
                                    : interpolable<double>(one.table));
        add_weights(layer, feature - width, width);
      }
    }
    for (const Embedding& one : encoder.embeddings) {
      codes.push_back(one.input);
      add_steps({{c_embedding, true}});
      add_codes({one.count, one.values.size() / one.width, one.width});
      add_numbers(one.values);
      add_weights(layer, std::exchange(feature, feature + one.width), one.width);
    }
    add_activation(layer.activation);
  }

  void add_scaling(const InputEncoding& one) {
    const bool scaled = one.centre != 0 || one.scale != 1;
    codes.push_back(one.input);
    add_steps({{c_logarithm, one.log_from > 0},
               {c_scaled, scaled},
               {c_clipped, one.clipped},
               {c_marks_gaps, one.marks_gaps},
               {c_lookup, one.table.width > 0}});
    if (one.log_from > 0) {
      numbers.push_back(one.log_from);
    }
    if (scaled) {
      add_numbers(std::array{one.centre, one.scale});
    }
  }

  void add_lookup(const LookupTable& table) {
    add_codes({table.knots.size(), 1 + table.width});
    for (std::size_t i = 0; i < table.knots.size(); ++i) {
      numbers.push_back(table.knots[i]);
      add_numbers({&table.values[i * table.width], table.width});
    }
  }

  void add_activation(AnyActivation activation) {
    if (activation.c_expression().empty()) {
      reject("export_c: the activation ", activation.name(),
             " needs a static c_expression, such as \"z / (1 + fabs(z))\"");
    }
    const auto found = std::ranges::find(activations, activation.c_expression());
    codes.push_back(static_cast<std::size_t>(found - activations.begin()));
    if (found == activations.end()) {
      activations.push_back(activation.c_expression());
    }
  }

  void add_target(const TargetEncoding& one, double share) {
    const bool scaled = one.offset != 0 || one.scale != 1 || one.logarithm;
    codes.push_back(one.output);
    add_steps({{c_scaled, scaled}, {c_exponential, one.logarithm}, {c_shared, share != 1}});
    if (scaled) {
      add_numbers(std::array{one.scale, one.offset});
    }
    if (share != 1) {
      numbers.push_back(share);
    }
  }
};

/// Whether an activation of the arrays calls this function of the maths library.
inline bool calls(std::string_view function, const CArrays& arrays) {
  return std::ranges::any_of(arrays.activations, [function](std::string_view expression) {
    return expression.find(function) != std::string_view::npos;
  });
}

}  // namespace bpnn::detail
