#pragma once

#include <bpnn/model/model.hpp>
#include <charconv>
#include <map>

namespace bpnn::detail {

/// A C string literal in which only harmless characters stand for themselves.
inline std::string c_string(std::string_view content) {
  constexpr std::string_view harmless =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 _-.,:=()[]";
  std::string literal = "\"";
  for (const char c : content) {
    const unsigned byte = static_cast<unsigned char>(c);
    literal += harmless.find(c) != std::string_view::npos
                   ? std::string(1, c)
                   : text('\\', byte / 64, byte / 8 % 8, byte % 8);
  }
  return literal + '"';
}

/// Writes a model as C. In the fragments below, `$` stands for the model's name.
class CSource {
 public:
  CSource(const Model& model, std::string name, bool single)
      : model_(model), name_(std::move(name)), single_(single) {}

  std::string header() {
    add("/* A model exported by bpnn. It needs only <math.h>, uses no heap, and is reentrant. */\n"
        "#ifndef $_BPNN_H\n#define $_BPNN_H\n\n#include <math.h>\n\n"
        "#define $_INPUTS ",
        model_.inputs(), "\n#define $_OUTPUTS ", model_.outputs(), "\n\ntypedef ",
        single_ ? "float" : "double", " $_real;\n\n");
    for (std::size_t n = 0; n < model_.networks(); ++n) {
      const Mlp& mlp = model_.parts().members[n].mlp;
      std::vector<double> parameters(mlp.parameter_count());
      double* next = parameters.data();
      for (const Mlp::Layer& layer : mlp.layers) {
        next = flatten(layer, next);
        add_activation(layer.activation);
      }
      add_array(text("network_", n), parameters);
    }
    add(softmax_begin, in_precision("exp(values[j] - top)"), softmax_end);
    add(layer_function);
    add_predict();
    add_names("input_name", input_names());
    add_names("target_name", model_.names().targets);
    add_names("class_name", model_.classes());
    if (!model_.classes().empty()) {
      add(classify_function);
    }
    add("\n#endif\n");
    return out_;
  }

 private:
  static constexpr const char* layer_function = R"(
static inline void $_layer(const $_real* weights, long inputs, long outputs,
                           const $_real* x, $_real* z) {
  for (long j = 0; j < outputs; ++j) z[j] = weights[inputs * outputs + j];
  for (long i = 0; i < inputs; ++i)
    for (long j = 0; j < outputs; ++j) z[j] += weights[i * outputs + j] * x[i];
}
)";
  static constexpr const char* softmax_begin = R"(
static inline void $_softmax($_real* values, long count) {
  $_real top = values[0], total = 0;
  for (long j = 1; j < count; ++j) top = values[j] > top ? values[j] : top;
  for (long j = 0; j < count; ++j) total += values[j] = )";
  static constexpr const char* softmax_end = R"(;
  for (long j = 0; j < count; ++j) values[j] /= total;
}
)";
  static constexpr const char* classify_function = R"(
/* The index of the likeliest class, or -1 if an input is NaN. */
static inline int $_classify(const $_real* x) {
  $_real y[$_OUTPUTS];
  int best = 0;
  $_predict(x, y);
  for (int k = 1; k < $_OUTPUTS; ++k) best = y[k] > y[best] ? k : best;
  return y[best] >= 0 ? best : -1;
}
)";

  /// For our own code only: the user's text must not pass through here.
  template <class... Parts>
  void add(const Parts&... parts) {
    for (const char c : text(parts...)) {
      out_ += c == '$' ? std::string_view(name_) : std::string_view(&c, 1);
    }
  }

  /// Turns each call, such as exp(z), into its form for floats where the precision calls for it.
  std::string in_precision(std::string_view code) const {
    std::string result;
    for (const char c : code) {
      const bool call =
          c == '(' && !result.empty() && std::isalnum(result.back(), std::locale::classic());
      result += single_ && call ? "f(" : std::string(1, c);
    }
    return result;
  }

  std::string literal(double value) const {
    if (!std::isfinite(single_ ? static_cast<float>(value) : value)) {
      reject("export_c: expected numbers that are finite in this precision, got ", value);
    }
    std::array<char, 32> digits{};
    char* const first = digits.data();
    constexpr auto style = std::chars_format::scientific;
    char* const last = single_
                           ? std::to_chars(first, first + 32, static_cast<float>(value), style).ptr
                           : std::to_chars(first, first + 32, value, style).ptr;
    return std::string(first, last) + (single_ ? "f" : "");
  }

  void add_array(const std::string& label, std::span<const double> values) {
    add("static const $_real $_", label, "[", values.size(), "] = {");
    for (std::size_t i = 0; i < values.size(); ++i) {
      out_ += (i % 4 == 0 ? "\n    " : " ") + literal(values[i]) + ',';
    }
    add("\n};\n");
  }

  void add_activation(AnyActivation activation) {
    if (functions_.contains(activation.name())) {
      return;
    }
    if (activation.c_expression().empty()) {
      reject("export_c: the activation ", activation.name(),
             " needs a static c_expression, such as \"z / (1 + fabs(z))\"");
    }
    const std::string function = text("$_activation_", functions_.size());
    functions_[activation.name()] = function;
    add("static inline void ", function, "($_real* values, long count) {\n",
        "  for (long j = 0; j < count; ++j) {\n    const $_real z = values[j];\n",
        "    values[j] = ($_real)(", in_precision(activation.c_expression()), ");\n  }\n}\n");
  }

  void add_predict() {
    std::size_t widest = 1;
    for (const Member& member : model_.parts().members) {
      for (const Mlp::Layer& layer : member.mlp.layers) {
        widest = std::max({widest, layer.inputs(), layer.outputs()});
      }
    }
    add(R"(
/* x holds $_INPUTS raw values. y receives $_OUTPUTS values, or probabilities. */
static inline void $_predict(const $_real* x, $_real* y) {
  $_real units[2][)",
        widest, R"(], poison = 0;
  for (long i = 0; i < $_INPUTS; ++i) poison += 0 * x[i];
  for (long k = 0; k < $_OUTPUTS; ++k) y[k] = poison;
)");
    for (std::size_t n = 0; n < model_.networks(); ++n) {
      add_member(n);
    }
    add("}\n");
  }

  void add_member(std::size_t n) {
    const auto& [encoder, mlp, shares] = model_.parts().members[n];
    for (std::size_t i = 0; i < encoder.inputs.size(); ++i) {
      const InputEncoding& one = encoder.inputs[i];
      if (one.features() > 1 || one.clipped || one.log_from > 0) {
        reject("export_c: expected inputs that are only scaled");
      }
      add("  units[0][", i, "] = (x[", one.input, "] - ", literal(one.centre), ") / ",
          literal(one.scale), ";\n");
    }
    std::size_t from = 0;
    std::size_t first = 0;
    for (const Mlp::Layer& layer : mlp.layers) {
      add("  $_layer($_network_", n, " + ", first, ", ", layer.inputs(), ", ", layer.outputs(),
          ", units[", from, "], units[", 1 - from, "]);\n  ", functions_[layer.activation.name()],
          "(units[", 1 - from, "], ", layer.outputs(), ");\n");
      from = 1 - from;
      first += layer.weights.size() + layer.biases.size();
    }
    if (mlp.softmax) {
      add("  $_softmax(units[", from, "], ", mlp.outputs(), ");\n");
    }
    for (std::size_t k = 0; k < shares.size(); ++k) {
      const TargetEncoding& one = encoder.targets[k];
      if (one.logarithm) {
        reject("export_c: expected outputs that are only scaled");
      }
      add("  y[", one.output, "] += ", literal(shares[k]), " * (", literal(one.offset), " + ",
          literal(one.scale), " * units[", from, "][", k, "]);\n");
    }
  }

  std::vector<std::string> input_names() const {
    std::vector<std::string> names;
    for (const Column& column : model_.names().inputs) {
      if (column.categories.empty()) {
        names.push_back(column.name);
      }
      for (const std::string& category : column.categories) {
        names.push_back(column.name + '=' + category);
      }
    }
    return names;
  }

  void add_names(const char* function, const std::vector<std::string>& names) {
    if (names.empty()) {
      return;
    }
    add("\nstatic inline const char* $_", function, "(int index) {\n",
        "  static const char* const names[] = {\n");
    for (const std::string& name : names) {
      out_ += "      " + c_string(name) + ",\n";
    }
    add("  };\n  return index >= 0 && index < ", names.size(), " ? names[index] : \"\";\n}\n");
  }

  const Model& model_;
  std::string name_;
  bool single_;
  std::map<std::string_view, std::string> functions_;
  std::string out_;
};

}  // namespace bpnn::detail
