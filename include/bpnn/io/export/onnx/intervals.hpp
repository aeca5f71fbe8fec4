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
        "Mul", {graph.clamped(graph.apply("Sub", {to, from}), 0, largest), graph.row(rates)});
  };
  const Value distance = graph.apply(
      "Add", {beyond(x, graph.row(field_of(columns, &ColumnDomain::low)), &ColumnDomain::low),
              beyond(graph.row(field_of(columns, &ColumnDomain::high)), x, &ColumnDomain::high)});
  const auto gaps =
      field_of(columns, [](const ColumnDomain& one) { return one.had_gaps ? 0. : 1.; });
  return graph.apply("Where",
                     {graph.present(x), graph.clamped(distance, 0, largest_root), graph.row(gaps)});
}

/// 1 if none of the column's inputs is above zero, and otherwise 0.
inline Value missing_category(OnnxGraph& graph, const ColumnDomain& column, const Value& rows) {
  std::vector<std::size_t> inputs(column.categories);
  std::iota(inputs.begin(), inputs.end(), column.first);
  const Value set = graph.apply("Greater", {graph.columns(rows, inputs), graph.scalar(0)});
  const Value count = graph.product(graph.as_float(set), std::vector(inputs.size(), 1.0), 1);
  return graph.as_float(graph.apply("Less", {count, graph.scalar(0.5F)}));
}

/// The sum over the columns of (worth * novelty / unit)², or nothing if no column can be novel.
inline std::optional<Value> novelty_variance(OnnxGraph& graph, const op::Widen& widen,
                                             const Value& rows, const std::vector<double>& units) {
  std::vector<Value> novelties;
  std::vector<double> worth;
  const auto add_worth = [&](std::size_t c) {
    for (std::size_t k = 0; k < units.size(); ++k) {
      worth.push_back(std::pow(widen.worth[c * units.size() + k] / units[k], 2));
    }
  };
  Domain numeric;
  for (std::size_t c = 0; c < widen.columns.size(); ++c) {
    if (widen.columns[c].categories == 0) {
      numeric.push_back(widen.columns[c]);
      add_worth(c);
    }
  }
  if (!numeric.empty()) {
    novelties.push_back(numeric_novelty(graph, numeric, widen.extrapolation, rows));
  }
  for (std::size_t c = 0; c < widen.columns.size(); ++c) {
    if (widen.columns[c].categories > 0 && !widen.columns[c].had_gaps) {
      novelties.push_back(missing_category(graph, widen.columns[c], rows));
      add_worth(c);
    }
  }
  if (novelties.empty()) {
    return std::nullopt;
  }
  const Value novelty = graph.joined(novelties);
  return graph.product(graph.apply("Mul", {novelty, novelty}), worth, units.size());
}

}  // namespace bpnn::detail::onnx
