#pragma once

#include <bpnn/io/export/precision.hpp>
#include <protozero/pbf_writer.hpp>

namespace bpnn::detail {

/// Builds an ONNX file from nodes and constants. The field numbers are those of onnx.proto.
class OnnxGraph {
 public:
  using Value = std::string;  ///< The name of a tensor.
  using Dimensions = std::vector<std::size_t>;
  using Metadata = std::vector<std::pair<std::string, std::string>>;

  /// An integer attribute of a node.
  struct Attribute {
    const char* name;
    std::int64_t value;
  };

  /// Declares a float input of shape (rows, columns).
  Value input(const Value& name, std::size_t columns) {
    declare(graph_input, name, columns);
    return name;
  }

  /// Publishes `value` as a float output of shape (rows, columns).
  void output(const Value& name, const Value& value, std::size_t columns) {
    add_node("Identity", {value}, name, {});
    declare(graph_output, name, columns);
  }

  /// The result of a standard operator.
  Value apply(const char* operation, const std::vector<Value>& inputs,
              std::initializer_list<Attribute> attributes = {}) {
    Value result = new_name(operation);
    add_node(operation, inputs, result, attributes);
    return result;
  }

  Value floats(std::span<const double> values, const Dimensions& dimensions) {
    std::vector<float> data(values.size());
    std::ranges::transform(values, data.begin(), narrowed);
    return float_constant(data, dimensions);
  }
  /// A value for each column, or one for all. It has two dimensions, as OpenCV needs.
  Value row(const std::vector<double>& values) { return floats(values, {1, values.size()}); }
  Value scalar(float value) { return float_constant({value}, {1, 1}); }
  /// Unlike a `row`, these may be infinite.
  Value limits(const std::vector<float>& values) {
    return float_constant(values, {1, values.size()});
  }

  Value indices(const std::vector<std::size_t>& values) {
    return constant(int64_type, {values.size()}, [&](protozero::pbf_writer& tensor) {
      tensor.add_packed_uint64(tensor_int64_data, values.begin(), values.end());
    });
  }

  /// These columns of `rows`, as slices, since OpenCV's Gather gives another shape.
  Value columns(const Value& rows, const std::vector<std::size_t>& which) {
    std::vector<Value> runs;
    for (std::size_t first = 0, end = 1; end <= which.size(); ++end) {
      if (end == which.size() || which[end] != which[end - 1] + 1) {
        runs.push_back(apply("Slice", {rows, indices({which[std::exchange(first, end)]}),
                                       indices({which[end - 1] + 1}), indices({1})}));
      }
    }
    return joined(runs);
  }
  /// A row of the `matrix` for each of the `places`, which are whole floats.
  Value rows_at(const Value& matrix, const Value& places) {
    return apply("Gather", {matrix, apply("Cast", {places}, {{"to", int64_type}})});
  }
  /// The columns of all the parts, side by side.
  Value joined(const std::vector<Value>& parts) {
    return parts.size() == 1 ? parts[0] : apply("Concat", parts, {{"axis", 1}});
  }
  Value clamped(const Value& value, float low, float high) {
    return apply("Clip", {value, float_constant({low}, {}), float_constant({high}, {})});
  }
  /// `rows` times a matrix of this `width`.
  Value product(const Value& rows, const std::vector<double>& matrix, std::size_t width) {
    return apply("MatMul", {rows, floats(matrix, {matrix.size() / width, width})});
  }
  /// Whether each value is not NaN. Several runtimes lack IsNaN.
  Value present(const Value& values) { return apply("Equal", {values, values}); }
  /// 1 for true and 0 for false.
  Value as_float(const Value& flags) { return apply("Cast", {flags}, {{"to", float_type}}); }

  /// The whole file, for IR version 7 and operator set 13, which runtimes have read since 2021.
  std::string file(const Metadata& metadata) {
    if (graph_.size() > max_bytes) {
      reject("export_onnx: the model is larger than ONNX's limit of 2 GB");
    }
    std::string bytes;
    protozero::pbf_writer model(bytes);
    model.add_int64(model_ir_version, 7);
    model.add_string(model_producer, "bpnn");
    protozero::pbf_writer(graph_).add_string(graph_name, "bpnn");
    model.add_message(model_graph, graph_);
    protozero::pbf_writer(model, model_operator_set).add_int64(operator_set_version, 13);
    for (const auto& [key, value] : metadata) {
      protozero::pbf_writer entry(model, model_metadata);
      entry.add_string(entry_key, key);
      entry.add_string(entry_value, value);
    }
    return bytes;
  }

 private:
  static constexpr std::int32_t float_type = 1;
  static constexpr std::int32_t int64_type = 7;
  static constexpr std::size_t max_bytes = 2'000'000'000;

  // clang-format off
  enum FieldNumber : protozero::pbf_tag_type {
    model_ir_version = 1, model_producer = 2, model_graph = 7, model_operator_set = 8,
    model_metadata = 14, operator_set_version = 2, entry_key = 1, entry_value = 2,
    graph_node = 1, graph_name = 2, graph_initializer = 5, graph_input = 11, graph_output = 12,
    node_input = 1, node_output = 2, node_operation = 4, node_attribute = 5,
    attribute_name = 1, attribute_int = 3, attribute_type = 20,
    tensor_dimension = 1, tensor_type = 2, tensor_float_data = 4, tensor_int64_data = 7,
    tensor_name = 8, value_name = 1, value_type = 2, type_tensor = 1, type_element = 1,
    type_shape = 2, shape_dimension = 1, dimension_value = 1, dimension_name = 2,
  };
  // clang-format on

  Value new_name(const char* kind) { return kind + ('_' + std::to_string(names_++)); }

  void add_node(const char* operation, const std::vector<Value>& inputs, const Value& result,
                std::initializer_list<Attribute> attributes) {
    constexpr std::int32_t int_kind = 2;
    protozero::pbf_writer graph(graph_);
    protozero::pbf_writer node(graph, graph_node);
    for (const Value& input : inputs) {
      node.add_string(node_input, input);
    }
    node.add_string(node_output, result);
    node.add_string(node_operation, operation);
    for (const Attribute& one : attributes) {
      protozero::pbf_writer attribute(node, node_attribute);
      attribute.add_string(attribute_name, one.name);
      attribute.add_int64(attribute_int, one.value);
      attribute.add_int32(attribute_type, int_kind);
    }
  }

  template <class AddData>
  Value constant(std::int32_t type, const Dimensions& dimensions, AddData add_data) {
    Value name = new_name("constant");
    protozero::pbf_writer graph(graph_);
    protozero::pbf_writer tensor(graph, graph_initializer);
    for (const std::size_t size : dimensions) {
      tensor.add_uint64(tensor_dimension, size);
    }
    tensor.add_int32(tensor_type, type);
    add_data(tensor);
    tensor.add_string(tensor_name, name);
    return name;
  }

  Value float_constant(const std::vector<float>& data, const Dimensions& dimensions) {
    return constant(float_type, dimensions, [&](protozero::pbf_writer& tensor) {
      tensor.add_packed_float(tensor_float_data, data.begin(), data.end());
    });
  }

  void declare(FieldNumber role, const Value& name, std::size_t columns) {
    protozero::pbf_writer graph(graph_);
    protozero::pbf_writer value(graph, role);
    value.add_string(value_name, name);
    protozero::pbf_writer type(value, value_type);
    protozero::pbf_writer tensor(type, type_tensor);
    tensor.add_int32(type_element, float_type);
    protozero::pbf_writer shape(tensor, type_shape);
    protozero::pbf_writer(shape, shape_dimension).add_string(dimension_name, "rows");
    protozero::pbf_writer(shape, shape_dimension).add_uint64(dimension_value, columns);
  }

  std::string graph_;
  std::size_t names_ = 0;
};

}  // namespace bpnn::detail
