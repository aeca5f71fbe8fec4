#pragma once

#include <bit>
#include <bpnn/io/export/onnx/graph.hpp>
#include <bpnn/io/export/operations.hpp>
#include <functional>
#include <map>
#include <numeric>
#include <tuple>

// The features of a network as ONNX nodes. Inputs that are encoded alike share their nodes.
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

/// u of each input.
inline Value scaled(OnnxGraph& graph, const InputGroup& group, Value x) {
  if (group.inputs[0]->log_from > 0) {
    const Value one = graph.scalar(1);
    x = graph.apply("Div", {x, graph.row(field_of(group.inputs, &InputEncoding::log_from))});
    x = graph.apply("Where", {graph.apply("Greater", {x, one}), graph.apply("Log", {x}),
                              graph.apply("Sub", {x, one})});
  }
  x = graph.apply("Sub", {x, graph.row(field_of(group.inputs, &InputEncoding::centre))});
  return graph.apply("Div", {x, graph.row(field_of(group.inputs, &InputEncoding::scale))});
}

/// The smooth clip as sign(u) / sqrt(1 / u² + 1 / bound²), which holds for any size of u.
inline Value clipped(OnnxGraph& graph, const Value& u) {
  constexpr double bound = InputEncoding::clip_bound;
  const Value inverse = graph.apply("Div", {graph.scalar(1), graph.apply("Mul", {u, u})});
  const Value sum = graph.apply("Add", {inverse, graph.scalar(narrowed(1 / (bound * bound)))});
  return graph.apply("Div", {graph.apply("Sign", {u}), graph.apply("Sqrt", {sum})});
}

/// The outputs of the group's lookups, which lie end to end and are searched together by bisection.
inline Value looked_up(OnnxGraph& graph, const InputGroup& group, const Value& u) {
  std::vector<double> knots;
  std::vector<double> values;
  std::vector<double> first;
  std::vector<double> last;  // the lower knot of the last segment
  std::size_t segments = 2;
  for (const InputEncoding* one : group.inputs) {
    const LookupTable& table = one->table;
    first.push_back(static_cast<double>(knots.size()));
    knots.insert(knots.end(), table.knots.begin(), table.knots.end());
    values.insert(values.end(), table.values.begin(), table.values.end());
    last.push_back(static_cast<double>(knots.size() - 2));
    segments = std::max(segments, table.knots.size() - 1);
  }
  const Value all_knots = graph.floats(knots, {knots.size(), 1});
  const auto knot_at = [&](const Value& places) {
    return graph.apply("Flatten", {graph.rows_at(all_knots, places)});
  };
  // OpenCV has no integer arithmetic, and cannot compute with constants alone.
  const Value zeros = graph.as_float(graph.apply("Less", {u, u}));
  Value lower = graph.apply("Add", {zeros, graph.row(first)});
  const Value limit = graph.row(last);
  for (std::size_t step = std::bit_floor(segments - 1); step > 0; step /= 2) {
    const Value ahead = graph.apply("Add", {lower, graph.scalar(static_cast<float>(step))});
    const Value next = graph.apply("Min", {ahead, limit});
    lower = graph.apply("Where", {graph.apply("Less", {u, knot_at(next)}), lower, next});
  }
  const Value upper = graph.apply("Add", {lower, graph.scalar(1)});
  const Value left = knot_at(lower);
  const Value span = graph.apply("Sub", {knot_at(upper), left});
  const Value fraction =
      graph.clamped(graph.apply("Div", {graph.apply("Sub", {u, left}), span}), 0, 1);

  const Value rows = graph.floats(values, {knots.size(), group.inputs[0]->table.width});
  const Value low = graph.rows_at(rows, lower);
  const Value rise = graph.apply("Sub", {graph.rows_at(rows, upper), low});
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
  Value positions = graph.apply("Where", {graph.apply("Less", {x, none}), x, none});
  positions = graph.apply("Where", {graph.apply("Less", {x, graph.scalar(0)}), none, positions});
  std::vector<double> values = embedding.values;
  values.resize((embedding.rows() + 1) * embedding.width);
  for (std::size_t k = 0; embedding.values.empty() && k < embedding.width; ++k) {
    values[k * embedding.width + k] = 1;
  }
  const Value found = graph.rows_at(graph.floats(values, {embedding.rows() + 1, embedding.width}),
                                    graph.apply("Floor", {positions}));
  // OpenCV's ReduceSum goes wrong when the number of rows changes.
  Value side_by_side = graph.apply("Flatten", {found});
  if (embedding.count == 1) {
    return side_by_side;
  }
  std::vector<double> sums(embedding.count * embedding.width * embedding.width);
  for (std::size_t i = 0; i < embedding.count * embedding.width; ++i) {
    sums[i * embedding.width + i % embedding.width] = 1;
  }
  return graph.product(side_by_side, sums, embedding.width);
}

/// The features, in an order of their own. `order` receives the position that `encode` gives each.
inline Value encoded(OnnxGraph& graph, const op::Encode& encode, const Value& rows,
                     const std::vector<bool>& takes_gaps, std::vector<std::size_t>& order) {
  std::map<std::tuple<bool, bool, bool, std::size_t>, InputGroup> groups;
  std::size_t feature = 0;
  for (const InputEncoding& one : encode.numbers) {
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
    Value u = scaled(graph, group, x);
    if (std::ranges::any_of(group.inputs, [&](const InputEncoding* one) {
          return one->input < takes_gaps.size() && takes_gaps[one->input];
        })) {
      u = graph.apply("Where", {graph.present(x), u, graph.scalar(0)});
    }
    add(kind.clipped ? clipped(graph, u) : u, 0, 1);
    if (kind.marks_gaps) {
      add(graph.apply("Sub", {graph.scalar(1), graph.as_float(graph.present(x))}), 1, 1);
    }
    if (kind.table.width > 0) {
      add(looked_up(graph, group, u), kind.features() - kind.table.width, kind.table.width);
    }
  }
  for (const Embedding& embedding : encode.embeddings) {
    parts.push_back(embedded(graph, embedding, rows));
    for (std::size_t k = 0; k < embedding.width; ++k) {
      order.push_back(feature++);
    }
  }
  return graph.joined(parts);
}

}  // namespace bpnn::detail::onnx
