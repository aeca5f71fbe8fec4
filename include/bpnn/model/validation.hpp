#pragma once

#include <bpnn/model/parts.hpp>
#include <bpnn/model/rounding.hpp>

// The rules that a model's parts must obey, wherever they came from.
namespace bpnn::detail {

inline bool is_size(double value) { return std::isfinite(value) && value >= 0; }

inline void validate(const InputEncoding& encoding, std::size_t inputs, const std::string& name) {
  if (encoding.input >= inputs) {
    reject(name, ": expected an input below ", inputs, ", got ", encoding.input);
  }
  if (!std::isfinite(encoding.centre) || !is_size(encoding.scale) || encoding.scale == 0 ||
      !is_size(encoding.log_from)) {
    reject(name, ": expected finite scaling, with a scale above zero, for input ", encoding.input);
  }
  const auto& [knots, width, values] = encoding.table;
  const bool absent = knots.empty() && width == 0 && values.empty();
  if (!absent && (knots.size() < 2 || width == 0 || width > max_width ||
                  values.size() != knots.size() * width ||
                  std::ranges::adjacent_find(knots, std::not_fn(std::less<>())) != knots.end())) {
    reject(name, ": expected a table with rising knots and a row of values for each, for input ",
           encoding.input);
  }
}

inline void validate(const Embedding& embedding, std::size_t inputs, const std::string& name) {
  if (embedding.count == 0 || embedding.input >= inputs ||
      embedding.count > inputs - embedding.input || embedding.width == 0 || embedding.rows() == 0 ||
      embedding.width > max_width || embedding.values.size() % embedding.width != 0) {
    reject(name, ": expected an embedding with whole rows, that reads inputs below ", inputs);
  }
}

inline void validate_float_range(const Member& member, const std::string& name) {
  for_learned_numbers(member, [&name](std::span<const double> values) {
    for (const double value : values) {
      if (!(std::abs(value) <= std::numeric_limits<float>::max())) {
        reject(name, ": expected numbers that a float holds, for single precision, got ", value);
      }
    }
  });
}

/// Returns the sum of the shares in each output.
inline std::vector<double> validate(const std::vector<Member>& members, std::size_t inputs,
                                    std::size_t outputs, const char* list) {
  if (members.size() > max_networks) {
    reject(list, ": expected at most ", max_networks, " networks, got ", members.size());
  }
  std::vector<double> totals(outputs);
  for (std::size_t m = 0; m < members.size(); ++m) {
    const auto& [encoder, mlp, shares, single_precision] = members[m];
    const std::string name = text(list, '[', m, ']');
    validate(mlp, name);
    for (const InputEncoding& encoding : encoder.inputs) {
      validate(encoding, inputs, name);
    }
    for (const Embedding& embedding : encoder.embeddings) {
      validate(embedding, inputs, name);
    }
    if (single_precision) {
      validate_float_range(members[m], name);
    }
    if (encoder.features() != mlp.inputs() || encoder.targets.size() != mlp.outputs() ||
        shares.size() != mlp.outputs()) {
      reject(name, ": its layers take ", mlp.inputs(), " values and give ", mlp.outputs(),
             ", but it has ", encoder.features(), " features, ", encoder.targets.size(),
             " targets and ", shares.size(), " shares");
    }
    for (std::size_t k = 0; k < shares.size(); ++k) {
      const TargetEncoding& target = encoder.targets[k];
      if (target.output >= outputs || !std::isfinite(target.offset) || !is_size(target.scale) ||
          !is_size(shares[k])) {
        reject(name, ": expected an output below ", outputs,
               " with a finite offset, and no negative scale or share, for target ", k);
      }
      totals[target.output] += shares[k];
    }
  }
  return totals;
}

inline void validate(const Domain& domain, std::size_t inputs) {
  std::size_t covered = 0;
  for (const ColumnDomain& column : domain) {
    if (column.first != covered || column.categories > inputs ||
        column.further > (column.categories > 0 ? 0 : inputs) ||
        !(column.low <= column.middle && column.middle <= column.high)) {
      reject("domain: expected columns in order, with low <= middle <= high, at input ", covered);
    }
    covered += column.inputs();
  }
  if (!domain.empty() && covered != inputs) {
    reject("domain: expected columns for ", inputs, " inputs, got ", covered);
  }
}

inline void validate(const Column& column) {
  if ((!column.is_one_hot() || column.keeps_zeros) && !column.pooled.empty()) {
    reject("names: \"", column.name, "\" has pooled categories, but no category to hold them");
  }
  if (column.word_numbers.size() != (column.is_number() ? column.words.size() : 0) ||
      (!column.words.empty() && !column.is_number() && !column.has_positions()) ||
      column.word_inputs > (column.has_positions() ? max_width : 0)) {
    reject("names: \"", column.name,
           "\" needs a number for each word among numbers, and inputs for words only if it has "
           "positions");
  }
  if (!std::ranges::all_of(column.calendar.cycles, [](double period) { return period >= 1; })) {
    reject("names: \"", column.name, "\" has a cycle of less than a second");
  }
}

inline void validate(const Schema& schema, std::size_t inputs, std::size_t outputs) {
  if (!schema.classes.empty() && schema.classes.size() != outputs) {
    reject("classes: expected ", outputs, ", one for each output, got ", schema.classes.size());
  }
  std::size_t named = 0;
  for (const Column& column : schema.inputs) {
    named += column.inputs();
    validate(column);
  }
  const std::size_t targets = schema.classes.empty() ? outputs : 1;
  if ((named != 0 && named != inputs) ||
      (!schema.targets.empty() && schema.targets.size() != targets)) {
    reject("names: expected ", inputs, " inputs and ", targets, " targets, got ", named, " and ",
           schema.targets.size());
  }
}

inline void validate_uncertainty(const ModelParts& parts) {
  const auto& [calibrations, networks, extrapolation] = parts.uncertainty;
  if (!calibrations.empty() && !parts.schema.classes.empty()) {
    reject("expected classes or intervals, got both");
  }
  if (calibrations.empty() ? !networks.empty() : calibrations.size() != parts.outputs) {
    reject("intervals: expected ", parts.outputs, ", one for each output, got ",
           calibrations.size());
  }
  require_non_negative("extrapolation", extrapolation);
  validate(networks, parts.inputs + parts.outputs, parts.outputs, "noise networks");
  for (const Calibration& known : calibrations) {
    if (!is_size(known.noise) || !is_size(known.spread_weight) || known.scores.empty() ||
        !is_size(known.scores[0]) || !std::ranges::is_sorted(known.scores) ||
        known.worth.size() != parts.domain.size() || !std::ranges::all_of(known.worth, is_size)) {
      reject("intervals: expected rising scores, a worth for each column, and nothing negative");
    }
  }
}

inline void validate_directions(const std::vector<int>& monotonic, std::size_t inputs) {
  if (!monotonic.empty() && monotonic.size() != inputs) {
    reject("monotonic: expected ", inputs, " directions, one for each input, got ",
           monotonic.size(), "; write 0 for an input that is free");
  }
  for (const int direction : monotonic) {
    if (direction < -1 || direction > 1) {
      reject("monotonic: expected +1 (increasing), -1 (decreasing) or 0 (free), got ", direction);
    }
  }
}

inline void validate_bounds(const std::vector<Bounds>& bounds, std::size_t outputs,
                            bool is_classifier) {
  if (!bounds.empty() && is_classifier) {
    reject("bounds: expected none for a classifier");
  }
  if (!bounds.empty() && bounds.size() != outputs) {
    reject("bounds: expected ", outputs, ", one for each output, got ", bounds.size());
  }
  for (std::size_t k = 0; k < bounds.size(); ++k) {
    if (!(bounds[k].low < bounds[k].high)) {
      reject("bounds: expected low < high for output ", k, ", got ", bounds[k].low, " and ",
             bounds[k].high);
    }
  }
}

inline void validate_offsets(const ModelParts& parts) {
  const auto& [table, multiplies, normalises, narrowing] = parts.offsets;
  if (table.width == 0 && table.values.empty() && narrowing.empty()) {
    return;
  }
  validate(table, parts.inputs, "offsets");
  if (table.count != 1 || table.values.empty() || table.width != parts.outputs ||
      multiplies.size() != parts.outputs || narrowing.size() != parts.uncertainty.outputs.size() ||
      !std::ranges::all_of(narrowing, is_size) ||
      (normalises && std::ranges::count(multiplies, false) > 0)) {
    reject(
        "offsets: expected one input, an offset for each output, and a narrowing for each "
        "interval");
  }
}

inline void validate(const ModelParts& parts) {
  require_count("inputs", parts.inputs, max_width);
  require_count("outputs", parts.outputs, max_width);
  for (const double total : validate(parts.members, parts.inputs, parts.outputs, "networks")) {
    if (std::abs(total - 1) > 1e-6) {
      reject("networks: expected shares that sum to 1 for each output, got ", total);
    }
  }
  validate(parts.schema, parts.inputs, parts.outputs);
  validate(parts.domain, parts.inputs);
  validate_uncertainty(parts);
  validate_offsets(parts);
  if ((!parts.typical.empty() && parts.typical.size() != parts.inputs) ||
      std::ranges::any_of(parts.typical, [](double value) { return std::isinf(value); })) {
    reject("typical: expected a finite number or a gap for each of the ", parts.inputs, " inputs");
  }
  validate_directions(parts.monotonic, parts.inputs);
  validate_bounds(parts.bounds, parts.outputs, !parts.schema.classes.empty());
}

}  // namespace bpnn::detail
