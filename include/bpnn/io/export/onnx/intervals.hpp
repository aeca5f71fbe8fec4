#pragma once

#include <bpnn/io/export/onnx/networks.hpp>
#include <optional>

// `Uncertainty::sigma` as ONNX nodes. Its terms are divided by a unit for each output before they
// are squared, since the square of a raw value may not fit a float.
namespace bpnn::detail::onnx {

/// The square of this still fits a float.
inline constexpr float largest_root = 1e18F;

inline std::vector<double> sigma_units(const ModelParts& parts) {
  std::vector<double> units(parts.outputs);
  for (const Member& member : parts.members) {
    for (const TargetEncoding& one : member.encoder.targets) {
      const double scale = one.logarithm ? one.scale * std::abs(one.offset) : one.scale;
      units[one.output] = std::max(units[one.output], scale);
    }
  }
  for (std::size_t k = 0; k < units.size(); ++k) {
    units[k] = units[k] == 0 || parts.uncertainty.outputs[k].logarithm ? 1 : units[k];
  }
  return units;
}

/// For each numeric column, `extrapolation` times its distance, or 1 for an unfamiliar gap.
inline Value numeric_novelty(OnnxGraph& graph, const Domain& columns, double extrapolation,
                             const Value& rows) {
  constexpr float largest = std::numeric_limits<float>::max();
  const Value x = graph.columns(rows, field_of(columns, &ColumnDomain::first));
  const auto beyond = [&](const Value& from, const Value& to, double ColumnDomain::*end) {
    const auto rates = field_of(columns, [&](const ColumnDomain& column) {
      const double reach = std::abs(column.*end - column.middle);
      return reach > 0 ? std::min<double>(extrapolation / reach, largest) : 0;
    });
    return graph.apply(
        "Mul", {graph.clamped(graph.apply("Sub", {to, from}), 0, largest), graph.floats(rates)});
  };
  const Value distance = graph.apply(
      "Add",
      {beyond(x, graph.floats(field_of(columns, &ColumnDomain::low)), &ColumnDomain::low),
       beyond(graph.floats(field_of(columns, &ColumnDomain::high)), x, &ColumnDomain::high)});
  const auto gaps =
      field_of(columns, [](const ColumnDomain& one) { return one.had_gaps ? 0. : 1.; });
  return graph.apply("Where", {graph.apply("IsNaN", {x}), graph.floats(gaps),
                               graph.clamped(distance, 0, largest_root)});
}

/// 1 if none of the column's inputs is above zero, and otherwise 0.
inline Value missing_category(OnnxGraph& graph, const ColumnDomain& column, const Value& rows) {
  const Value x =
      graph.apply("Slice", {rows, graph.indices({column.first}),
                            graph.indices({column.first + column.categories}), graph.indices({1})});
  const Value set = graph.as_float(graph.apply("Greater", {x, graph.scalar(0)}));
  return graph.apply("Sub",
                     {graph.scalar(1), graph.apply("ReduceMax", {set}, {{"axes", 1, true}})});
}

/// The sum over the columns of (worth * novelty / unit)², or nothing if no column can be novel.
inline std::optional<Value> novelty_variance(OnnxGraph& graph, const ModelParts& parts,
                                             const Value& rows, const std::vector<double>& units) {
  std::vector<Value> novelties;
  std::vector<double> worth;
  const auto add_worth = [&](std::size_t c) {
    for (std::size_t k = 0; k < parts.outputs; ++k) {
      worth.push_back(std::pow(parts.uncertainty.outputs[k].worth[c] / units[k], 2));
    }
  };
  Domain numeric;
  for (std::size_t c = 0; c < parts.domain.size(); ++c) {
    if (parts.domain[c].categories == 0) {
      numeric.push_back(parts.domain[c]);
      add_worth(c);
    }
  }
  if (!numeric.empty()) {
    novelties.push_back(numeric_novelty(graph, numeric, parts.uncertainty.extrapolation, rows));
  }
  for (std::size_t c = 0; c < parts.domain.size(); ++c) {
    if (parts.domain[c].categories > 0 && !parts.domain[c].had_gaps) {
      novelties.push_back(missing_category(graph, parts.domain[c], rows));
      add_worth(c);
    }
  }
  if (novelties.empty()) {
    return std::nullopt;
  }
  const Value novelty = graph.joined(novelties);
  return graph.apply("MatMul",
                     {graph.apply("Mul", {novelty, novelty}),
                      graph.floats(worth, {worth.size() / parts.outputs, parts.outputs})});
}

/// The members' weighted variance, times (spread_weight / unit)², and over y² with `logarithm`.
inline Value spread_variance(OnnxGraph& graph, const ModelParts& parts, const Contributions& given,
                             const Value& y, const std::vector<double>& units) {
  const std::vector<Calibration>& known = parts.uncertainty.outputs;
  const auto last_axis = [&](const Value& value) {
    return graph.apply("Unsqueeze", {value, graph.indices({2})});
  };
  const auto flags =
      field_of(known, [](const Calibration& one) { return one.logarithm ? 1. : 0.; });
  const Value divisor = graph.apply(
      "Where",
      {graph.apply("Greater", {graph.floats(flags), graph.scalar(0)}), y, graph.floats(units)});
  std::vector<double> weights = given.shares;
  for (std::size_t at = 0; at < weights.size(); ++at) {
    weights[at] = std::sqrt(weights[at]) * known[at / given.depth].spread_weight;
  }
  Value terms = graph.apply("Sub", {given.values, last_axis(given.sum)});
  terms = graph.apply("Div", {terms, last_axis(divisor)});
  terms = graph.apply("Mul", {terms, graph.floats(weights, {parts.outputs, given.depth})});
  return graph.apply("ReduceSumSquare", {terms}, {{"axes", 2, true}, {"keepdims", 0}});
}

/// Adds the outputs `lower` and `upper` around the predictions `y`.
inline void add_interval(OnnxGraph& graph, const ModelParts& parts, double level, const Value& rows,
                         const Contributions& given, const Value& y) {
  const auto& [known, networks, extrapolation] = parts.uncertainty;
  const std::vector<double> units = sigma_units(parts);
  Value noise = graph.floats(field_of(known, &Calibration::noise));
  if (!networks.empty()) {
    const std::vector<double> no_offset(parts.outputs);
    noise = graph.apply(
        "Add", {noise, contributions(graph, networks, graph.joined({rows, y}), no_offset).sum});
  }
  noise = graph.apply("Div", {noise, graph.floats(units)});
  Value variance = graph.apply(
      "Add", {graph.apply("Mul", {noise, noise}), spread_variance(graph, parts, given, y, units)});
  if (const GroupOffsets& offsets = parts.offsets; offsets.table.width > 0) {
    const Value factor = graph.apply("Where", {in_known_group(graph, offsets, rows),
                                               graph.floats(offsets.narrowing), graph.scalar(1)});
    variance = graph.apply("Mul", {variance, graph.apply("Mul", {factor, factor})});
  }
  if (const std::optional<Value> novel = novelty_variance(graph, parts, rows, units)) {
    variance = graph.apply("Add", {variance, *novel});
  }
  std::vector<double> scores = units;
  for (std::size_t k = 0; k < scores.size(); ++k) {
    scores[k] *= known[k].score_at(level);
  }
  const Value reach = graph.apply("Mul", {graph.apply("Sqrt", {variance}), graph.floats(scores)});
  const std::vector<bool> logarithm = field_of(known, &Calibration::logarithm);
  const auto add_end = [&](const char* name, const Value& step) {
    graph.output(name, limited(graph, parts.bounds, decoded(graph, y, step, logarithm)),
                 parts.outputs);
  };
  add_end("lower", graph.apply("Neg", {reach}));
  add_end("upper", reach);
}

}  // namespace bpnn::detail::onnx
