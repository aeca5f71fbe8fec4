#pragma once

#include <bpnn/io/export/onnx/features.hpp>

// The steps from a network's features to a prediction, as ONNX nodes.
namespace bpnn::detail::onnx {

inline Value activated(OnnxGraph& graph, AnyActivation activation, const Value& z) {
  const std::string_view name = activation.name();
  if (name == Linear::name) {
    return z;
  }
  if (name == Tanh::name || name == Sigmoid::name || name == Relu::name) {
    return graph.apply(name == Tanh::name ? "Tanh" : name == Relu::name ? "Relu" : "Sigmoid", {z});
  }
  if (name == LeakyRelu::name) {
    return graph.apply("LeakyRelu", {z});  // whose default slope is ours
  }
  if (name == Silu::name) {
    return graph.apply("Mul", {z, graph.apply("Sigmoid", {z})});
  }
  if (name == Gelu::name) {
    const Value erf =
        graph.apply("Erf", {graph.apply("Div", {z, graph.scalar(std::numbers::sqrt2_v<float>)})});
    const Value twice = graph.apply("Mul", {z, graph.apply("Add", {erf, graph.scalar(1)})});
    return graph.apply("Mul", {twice, graph.scalar(0.5F)});
  }
  reject("export_onnx: the activation ", name,
         " is not built in, so it has no ONNX form; use a built-in one, or export_c");
}

/// `TargetEncoding::decode` for each column, from its offset and the product of its scale and z.
inline Value decoded(OnnxGraph& graph, const Value& offset, const Value& product,
                     const std::vector<bool>& logarithm) {
  const auto count = static_cast<std::size_t>(std::count(logarithm.begin(), logarithm.end(), true));
  if (count == 0) {
    return graph.apply("Add", {offset, product});
  }
  constexpr auto limit = static_cast<float>(TargetEncoding::max_exponent);
  Value exponential =
      graph.apply("Mul", {offset, graph.apply("Exp", {graph.clamped(product, -limit, limit)})});
  if (count == logarithm.size()) {
    return exponential;
  }
  const Value flags = graph.row(std::vector<double>(logarithm.begin(), logarithm.end()));
  return graph.apply("Where", {graph.apply("Greater", {flags, graph.scalar(0)}), exponential,
                               graph.apply("Add", {offset, product})});
}

inline Value in_known_group(OnnxGraph& graph, const GroupOffsets& offsets, const Value& rows) {
  const Embedding ones{offsets.table.input, 1, 1, std::vector(offsets.table.rows(), 1.0)};
  return graph.apply("Greater", {embedded(graph, ones, rows), graph.scalar(0)});
}

/// `GroupOffsets::apply`.
inline Value with_offsets(OnnxGraph& graph, const GroupOffsets& offsets, const Value& rows,
                          const Value& y) {
  Value moved = decoded(graph, y, embedded(graph, offsets.table, rows), offsets.multiplies);
  if (!offsets.normalises) {
    return moved;
  }
  const Value total = graph.product(moved, std::vector(offsets.table.width, 1.0), 1);
  return graph.apply("Where",
                     {in_known_group(graph, offsets, rows), graph.apply("Div", {moved, total}), y});
}

/// Each column within its bounds. It compares, since runtimes differ in what Min makes of NaN.
inline Value limited(OnnxGraph& graph, const std::vector<Bounds>& bounds, Value y) {
  for (const auto& side : {std::pair("Less", &Bounds::low), std::pair("Greater", &Bounds::high)}) {
    const std::vector<float> ends =
        field_of(bounds, [&](const Bounds& one) { return static_cast<float>(one.*side.second); });
    if (std::ranges::any_of(ends, [](float end) { return std::isfinite(end); })) {
      const Value end = graph.limits(ends);
      y = graph.apply("Where", {graph.apply(side.first, {y, end}), end, y});
    }
  }
  return y;
}

/// `y`, or NaN in each row that has a NaN where the model takes no gaps.
inline Value withheld(OnnxGraph& graph, const std::vector<bool>& takes_gaps, const Value& rows,
                      const Value& y) {
  const std::vector<double> required =
      field_of(takes_gaps, [](bool takes) { return takes ? 0.0 : 1.0; });
  if (std::ranges::max(required) == 0) {
    return y;
  }
  const Value gaps = graph.apply("Sub", {graph.scalar(1), graph.as_float(graph.present(rows))});
  const Value any = graph.apply("Greater", {graph.product(gaps, required, 1), graph.scalar(0)});
  return graph.apply("Where", {any, graph.scalar(std::numeric_limits<float>::quiet_NaN()), y});
}

}  // namespace bpnn::detail::onnx
