#pragma once

#include <bpnn/io/export/precision.hpp>

// Lays a model out as the constant arrays that the C code in runtime.hpp reads from start to end.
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

inline CArrays prediction_arrays(const ModelParts& parts, bool single_precision) {
  CArrays arrays;
  for (const bool takes_gaps : parts.inputs_that_take_gaps()) {
    arrays.codes.push_back(takes_gaps ? 1 : 0);
  }
  const CommonOffset common_offset(parts.members, parts.outputs);
  arrays.add_networks(parts.members, common_offset.subtracted, single_precision);
  if (std::ranges::any_of(common_offset.added, [](double value) { return value != 0; })) {
    arrays.steps |= c_common_offset;
    arrays.add_numbers(common_offset.added);
  }
  if (const GroupOffsets& offsets = parts.offsets; offsets.table.width > 0) {
    arrays.steps |= c_offsets;
    arrays.add_codes({offsets.table.input, offsets.table.rows()});
    arrays.add_numbers(offsets.table.values);
    for (const bool multiplies : offsets.multiplies) {
      arrays.add_steps({{c_exponential, multiplies}});
    }
    arrays.codes.push_back(offsets.normalises ? 1 : 0);
  }
  return arrays;
}

/// For each output, whether it has a low and a high end, and those ends. Empty if none has any.
inline CArrays bounds_arrays(const ModelParts& parts, bool single_precision) {
  CArrays arrays;
  for (const Bounds& ends : single_precision ? float_bounds(parts.bounds) : parts.bounds) {
    for (const double end : {ends.low, ends.high}) {
      arrays.codes.push_back(std::isfinite(end) ? 1 : 0);
      if (std::isfinite(end)) {
        arrays.numbers.push_back(end);
      }
    }
  }
  return arrays.numbers.empty() ? CArrays() : arrays;
}

inline bool has_further_inputs(const ModelParts& parts) {
  return std::ranges::any_of(parts.domain,
                             [](const ColumnDomain& column) { return column.further > 0; });
}

/// Only intervals need each column's middle.
inline CArrays range_arrays(const ModelParts& parts) {
  CArrays arrays;
  for (const ColumnDomain& column : parts.domain) {
    arrays.add_codes({column.categories, column.had_gaps ? 0U : 1U});
    if (has_further_inputs(parts) && column.categories == 0) {
      arrays.codes.push_back(column.further);
    }
    if (column.categories == 0 && parts.uncertainty.outputs.empty()) {
      arrays.add_numbers(std::array{column.low, column.high});
    } else if (column.categories == 0) {
      arrays.add_numbers(std::array{column.low, column.middle, column.high});
    }
  }
  return arrays;
}

/// Its list of activations continues that of the `prediction`.
inline CArrays interval_arrays(const ModelParts& parts, bool single_precision, double level,
                               const CArrays& prediction) {
  CArrays arrays;
  arrays.activations = prediction.activations;
  const std::vector<Calibration>& outputs = parts.uncertainty.outputs;
  if (outputs.empty()) {
    return arrays;
  }
  arrays.add_networks(parts.uncertainty.networks, std::vector(parts.outputs, 0.0),
                      single_precision);
  const bool averaged = (prediction.steps & c_shared) != 0;
  const bool spreads = averaged && std::ranges::any_of(outputs, [](const Calibration& known) {
                         return known.spread_weight > 0;
                       });
  for (const Calibration& known : outputs) {
    arrays.numbers.push_back(known.noise);
    if (spreads) {
      arrays.steps |= c_spread;
      arrays.add_steps({{c_exponential, known.logarithm}});
      arrays.numbers.push_back(known.spread_weight);
    }
  }
  arrays.add_numbers(parts.offsets.narrowing);
  for (std::size_t c = 0; c < parts.domain.size(); ++c) {
    for (const Calibration& known : outputs) {
      arrays.numbers.push_back(known.worth[c]);
    }
  }
  for (const Calibration& known : outputs) {
    arrays.add_steps({{c_exponential, known.logarithm}});
    arrays.numbers.push_back(known.score_at(level));
  }
  return arrays;
}

/// Each sample's inputs, then each output's expected value and tolerance. The last sample has a
/// gap, if the model takes one. A code gives its place, since NAN is no constant for every
/// compiler.
inline CArrays self_test_arrays(const Model& model, bool single_precision) {
  constexpr std::size_t samples = 3;
  // The tolerance allows for a small maths library, and for many times the simulated rounding.
  constexpr double library_error = 1e-4;
  constexpr double margin = 64;
  const double rounding =
      single_precision ? float_rounding : std::numeric_limits<double>::epsilon() / 2;

  Array<double> rows = telling_probe_rows(model, samples);
  for (double& value : rows.storage()) {
    value = single_precision ? narrowed(value) : value;
  }
  const std::vector<bool> takes_gaps = model.parts().inputs_that_take_gaps();
  if (const auto gap = std::find(takes_gaps.begin(), takes_gaps.end(), true);
      gap != takes_gaps.end()) {
    rows(samples - 1, gap - takes_gaps.begin()) = std::numeric_limits<double>::quiet_NaN();
  }

  const Array<double> expected = model.predict(rows);
  const Array<double> variation = typical_variation(model.parts(), expected);
  Random random(0);
  Array<double> moved = rows;
  jitter(moved, 2 * rounding, random);
  const Model unbounded = without_bounds(model);
  const Array<double> exact = unbounded.predict(rows);
  const Array<double> rounded = jittered(unbounded, 2 * rounding).predict(moved);

  CArrays arrays;
  arrays.codes.push_back(samples);
  for (std::size_t r = 0; r < samples; ++r) {
    const std::span<double> x(&rows(r, 0), model.inputs());
    const auto gap = std::ranges::find_if(x, [](double value) { return std::isnan(value); });
    arrays.codes.push_back(static_cast<std::size_t>(gap - x.begin()));
    if (gap != x.end()) {
      *gap = 0;
    }
    arrays.add_numbers(x);
    for (std::size_t k = 0; k < model.outputs(); ++k) {
      double error = rounding * std::abs(expected(r, k));
      for (std::size_t other = 0; other < samples; ++other) {
        error = std::max(error, std::abs(rounded(other, k) - exact(other, k)));
      }
      arrays.add_numbers(
          std::array{expected(r, k), library_error * variation(r, k) + margin * error});
    }
  }
  return arrays;
}

/// All the constants of a header. A program links only those of the functions that it calls.
struct CConstants {
  CArrays prediction;
  CArrays bounds;
  CArrays range;
  CArrays interval;
  CArrays self_test;
  std::size_t code_bytes;  ///< Of the smallest integer that holds each code, and counts the inputs.

  CConstants(const Model& model, bool single_precision, double level)
      : prediction(prediction_arrays(model.parts(), single_precision)),
        bounds(bounds_arrays(model.parts(), single_precision)),
        range(range_arrays(model.parts())),
        interval(interval_arrays(model.parts(), single_precision, level, prediction)),
        self_test(self_test_arrays(model, single_precision)) {
    std::size_t largest = model.inputs() + model.outputs();
    for (const CArrays* arrays : {&prediction, &interval}) {
      largest =
          arrays->codes.empty() ? largest : std::max(largest, std::ranges::max(arrays->codes));
    }
    code_bytes = largest <= 0xFF ? 1 : largest <= 0xFFFF ? 2 : 4;
  }

  bool has_bounds() const { return !bounds.numbers.empty(); }
  std::size_t widest() const { return std::max(prediction.widest, interval.widest); }
};

}  // namespace bpnn::detail
