#pragma once

#include <bit>
#include <bpnn/io/export/onnx/graph.hpp>
#include <functional>
#include <map>
#include <numeric>
#include <tuple>

// A model's members as ONNX nodes. Inputs that are encoded alike share their nodes, so the graph
// does not grow with the columns.
namespace bpnn::detail::onnx {

using Value = OnnxGraph::Value;

/// One field of each item.
template <class Items, class Field>
auto field_of(const Items& items, Field field) {
  std::vector<std::decay_t<std::invoke_result_t<Field, typename Items::value_type>>> values;
  values.reserve(items.size());
  for (const auto& item : items) {
    values.push_back(std::invoke(field, item));
  }
  return values;
}

/// Inputs whose encodings take the same steps, and the position of the first feature of each.
struct InputGroup {
  std::vector<const InputEncoding*> inputs;
  std::vector<std::size_t> features;
};

/// u of each input, or 0 where `missing`.
inline Value scaled(OnnxGraph& graph, const InputGroup& group, Value x, const Value& missing) {
  if (group.inputs[0]->log_from > 0) {
    const Value one = graph.scalar(1);
    x = graph.apply("Div", {x, graph.floats(field_of(group.inputs, &InputEncoding::log_from))});
    x = graph.apply("Where", {graph.apply("Greater", {x, one}), graph.apply("Log", {x}),
                              graph.apply("Sub", {x, one})});
  }
  x = graph.apply("Sub", {x, graph.floats(field_of(group.inputs, &InputEncoding::centre))});
  x = graph.apply("Div", {x, graph.floats(field_of(group.inputs, &InputEncoding::scale))});
  return graph.apply("Where", {missing, graph.scalar(0), x});
}

/// The smooth clip as sign(u) / sqrt(1 / u² + 1 / bound²), which holds for any size of u.
inline Value clipped(OnnxGraph& graph, const Value& u) {
  constexpr double bound = InputEncoding::clip_bound;
  const Value inverse = graph.apply("Reciprocal", {graph.apply("Mul", {u, u})});
  const Value sum = graph.apply("Add", {inverse, graph.scalar(narrowed(1 / (bound * bound)))});
  return graph.apply("Div", {graph.apply("Sign", {u}), graph.apply("Sqrt", {sum})});
}

/// The outputs of the group's lookups, which lie end to end and are searched together by bisection.
inline Value looked_up(OnnxGraph& graph, const InputGroup& group, const Value& u) {
  std::vector<double> knots;
  std::vector<double> values;
  std::vector<std::size_t> first;
  std::vector<std::size_t> last;  // the lower knot of the last segment
  std::size_t segments = 2;
  for (const InputEncoding* one : group.inputs) {
    const LookupTable table = interpolable<float>(one->table);
    first.push_back(knots.size());
    knots.insert(knots.end(), table.knots.begin(), table.knots.end());
    values.insert(values.end(), table.values.begin(), table.values.end());
    last.push_back(knots.size() - 2);
    segments = std::max(segments, table.knots.size() - 1);
  }
  const Value all_knots = graph.floats(knots);
  const Value limit = graph.indices(last);
  Value lower = graph.indices(first);
  for (std::size_t step = std::bit_floor(segments - 1); step > 0; step /= 2) {
    const Value next =
        graph.apply("Min", {graph.apply("Add", {lower, graph.indices({step})}), limit});
    const Value reached = graph.apply("LessOrEqual", {graph.apply("Gather", {all_knots, next}), u});
    lower = graph.apply("Where", {reached, next, lower});
  }
  const Value upper = graph.apply("Add", {lower, graph.indices({1})});
  const Value left = graph.apply("Gather", {all_knots, lower});
  const Value span = graph.apply("Sub", {graph.apply("Gather", {all_knots, upper}), left});
  const Value fraction =
      graph.clamped(graph.apply("Div", {graph.apply("Sub", {u, left}), span}), 0, 1);

  const Value rows = graph.floats(values, {knots.size(), group.inputs[0]->table.width});
  const Value low = graph.apply("Gather", {rows, lower});
  const Value rise = graph.apply("Sub", {graph.apply("Gather", {rows, upper}), low});
  const Value part =
      graph.apply("Mul", {rise, graph.apply("Unsqueeze", {fraction, graph.indices({2})})});
  return graph.apply("Flatten", {graph.apply("Add", {low, part})});
}

/// The sum of the rows that the inputs name. A position that has none reads an added row of zeros.
inline Value embedded(OnnxGraph& graph, const Embedding& embedding, const Value& rows) {
  std::vector<std::size_t> inputs(embedding.count);
  std::iota(inputs.begin(), inputs.end(), embedding.input);
  const Value none = graph.scalar(static_cast<float>(embedding.rows()));
  const Value x = graph.apply("Add", {graph.columns(rows, inputs), graph.scalar(0.5F)});
  const Value has_row = graph.apply(
      "And", {graph.apply("LessOrEqual", {graph.scalar(0), x}), graph.apply("Less", {x, none})});
  const Value positions = graph.apply("Cast", {graph.apply("Where", {has_row, x, none})},
                                      {{"to", OnnxGraph::int64_type}});
  std::vector<double> values = embedding.values;
  values.resize((embedding.rows() + 1) * embedding.width);
  for (std::size_t k = 0; embedding.values.empty() && k < embedding.width; ++k) {
    values[k * embedding.width + k] = 1;
  }
  const Value found = graph.apply(
      "Gather", {graph.floats(values, {embedding.rows() + 1, embedding.width}), positions});
  return graph.apply("ReduceSum", {found, graph.indices({1})}, {{"keepdims", 0}});
}

/// The features, in an order of their own. `order` receives the encoder's position of each.
inline Value encoded(OnnxGraph& graph, const Encoder& encoder, const Value& rows,
                     std::vector<std::size_t>& order) {
  std::map<std::tuple<bool, bool, bool, std::size_t>, InputGroup> groups;
  std::size_t feature = 0;
  for (const InputEncoding& one : encoder.inputs) {
    InputGroup& group = groups[{one.log_from > 0, one.clipped, one.marks_gaps, one.table.width}];
    group.inputs.push_back(&one);
    group.features.push_back(feature);
    feature += one.features();
  }
  std::vector<Value> parts;
  for (const auto& entry : groups) {
    const InputGroup& group = entry.second;
    const InputEncoding& kind = *group.inputs[0];
    const auto add = [&](const Value& part, std::size_t offset, std::size_t width) {
      parts.push_back(part);
      for (std::size_t i = 0; i < group.features.size() * width; ++i) {
        order.push_back(group.features[i / width] + offset + i % width);
      }
    };
    const Value x = graph.columns(rows, field_of(group.inputs, &InputEncoding::input));
    const Value missing = graph.apply("IsNaN", {x});
    const Value u = scaled(graph, group, x, missing);
    add(kind.clipped ? clipped(graph, u) : u, 0, 1);
    if (kind.marks_gaps) {
      add(graph.as_float(missing), 1, 1);
    }
    if (kind.table.width > 0) {
      add(looked_up(graph, group, u), kind.features() - kind.table.width, kind.table.width);
    }
  }
  for (const Embedding& embedding : encoder.embeddings) {
    parts.push_back(embedded(graph, embedding, rows));
    for (std::size_t k = 0; k < embedding.width; ++k) {
      order.push_back(feature++);
    }
  }
  return graph.joined(parts);
}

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

inline Value network_outputs(OnnxGraph& graph, const Member& member, const Value& rows) {
  std::vector<std::size_t> order;
  Value values = encoded(graph, member.encoder, rows, order);
  for (const Mlp::Layer& layer : member.mlp.layers) {
    std::vector<double> weights;
    for (std::size_t j = 0; j < layer.outputs(); ++j) {
      for (const std::size_t i : order) {
        weights.push_back(layer.weights.data()[j * layer.inputs() + i]);
      }
    }
    values =
        graph.apply("Gemm",
                    {values, graph.floats(weights, {layer.outputs(), layer.inputs()}),
                     graph.floats({layer.biases.data(), layer.biases.size()}, {layer.outputs()})},
                    {{"transB", 1}});
    values = activated(graph, layer.activation, values);
    order.resize(layer.outputs());
    std::iota(order.begin(), order.end(), std::size_t{0});
  }
  return member.mlp.softmax ? graph.apply("Softmax", {values}) : values;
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
  const Value flags = graph.floats(std::vector<double>(logarithm.begin(), logarithm.end()));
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
  if (offsets.table.width == 0) {
    return y;
  }
  Value moved = decoded(graph, y, embedded(graph, offsets.table, rows), offsets.multiplies);
  if (!offsets.normalises) {
    return moved;
  }
  const Value total = graph.apply("ReduceSum", {moved, graph.indices({1})});
  return graph.apply("Where",
                     {in_known_group(graph, offsets, rows), graph.apply("Div", {moved, total}), y});
}

/// Each column within its bounds. It compares, since runtimes differ in what Min makes of NaN.
inline Value limited(OnnxGraph& graph, const std::vector<Bounds>& bounds, Value y) {
  const std::vector<Bounds> inner = float_bounds(bounds);
  for (const auto& side : {std::pair("Less", &Bounds::low), std::pair("Greater", &Bounds::high)}) {
    const std::vector<float> ends =
        field_of(inner, [&](const Bounds& one) { return static_cast<float>(one.*side.second); });
    if (std::ranges::any_of(ends, [](float end) { return std::isfinite(end); })) {
      const Value end = graph.limits(ends);
      y = graph.apply("Where", {graph.apply(side.first, {y, end}), end, y});
    }
  }
  return y;
}

/// What the members give for each output, less their `CommonOffset`.
struct Contributions {
  Value values;                ///< (rows, outputs, depth).
  std::vector<double> shares;  ///< (outputs, depth). Zero where an output has fewer than `depth`.
  std::size_t depth = 1;
  Value sum;  ///< (rows, outputs): the values, weighted by the shares.
};

inline Contributions contributions(OnnxGraph& graph, const std::vector<Member>& members,
                                   const Value& rows, const std::vector<double>& common_offset) {
  Contributions result;
  std::vector<Value> outputs;
  std::vector<TargetEncoding> targets;
  std::vector<double> shares;
  std::vector<std::vector<std::size_t>> sources(common_offset.size());
  for (const Member& member : members) {
    outputs.push_back(network_outputs(graph, member, rows));
    shares.insert(shares.end(), member.shares.begin(), member.shares.end());
    for (TargetEncoding target : member.encoder.targets) {
      target.offset -= common_offset[target.output];
      sources[target.output].push_back(targets.size());
      targets.push_back(target);
      result.depth = std::max(result.depth, sources[target.output].size());
    }
  }
  const Value product = graph.apply(
      "Mul", {graph.joined(outputs), graph.floats(field_of(targets, &TargetEncoding::scale))});
  const Value all = decoded(graph, graph.floats(field_of(targets, &TargetEncoding::offset)),
                            product, field_of(targets, &TargetEncoding::logarithm));
  std::vector<std::size_t> picks;
  for (const std::vector<std::size_t>& own : sources) {
    for (std::size_t d = 0; d < result.depth; ++d) {
      picks.push_back(own.empty() ? 0 : own[d % own.size()]);
      result.shares.push_back(d < own.size() ? shares[own[d]] : 0);
    }
  }
  const OnnxGraph::Dimensions shape{common_offset.size(), result.depth};
  result.values = graph.apply("Gather", {all, graph.indices(picks, shape)}, {{"axis", 1}});
  const Value weighted = graph.apply("Mul", {result.values, graph.floats(result.shares, shape)});
  result.sum = graph.apply("ReduceSum", {weighted, graph.indices({2})}, {{"keepdims", 0}});
  return result;
}

}  // namespace bpnn::detail::onnx
