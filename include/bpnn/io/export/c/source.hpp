#pragma once

#include <bpnn/io/export/c/frame.hpp>
#include <bpnn/io/export/c/runtime.hpp>
#include <bpnn/io/export/c/runtime_intervals.hpp>
#include <bpnn/io/export/c/size.hpp>
#include <charconv>

namespace bpnn::detail {

/// Turns each call in an activation, such as exp(z), into its form for the header's precision.
inline std::string with_math_calls(std::string_view expression) {
  std::string code;
  std::string word;
  for (const char c : expression) {
    if (is_identifier_character(c)) {
      word += c;
      continue;
    }
    code += c != '(' || word.empty() ? word : word == "erfc" ? "@erfc" : "@math(" + word + ')';
    code += c;
    word.clear();
  }
  return code + word;
}

/// Writes a model as a C header in floating point. `$` and `@` stand for prefixes, as in
/// runtime.hpp.
class CSource {
 public:
  CSource(const Model& model, std::string name, bool single, double level)
      : model_(model),
        code_{std::move(name)},
        single_(single),
        level_(level),
        constants_(model, single, level) {}

  CHeader header() {
    add_types();
    add_steps();
    add_functions();
    CCode inputs{code_.name};
    add_input_list(model_.names(), "NAN", inputs);
    return framed(code_, inputs, export_size(model_, constants_, real_bytes()));
  }

 private:
  std::size_t real_bytes() const { return single_ ? 4 : 8; }

  template <class... Parts>
  void add(const Parts&... parts) {
    code_.add(parts...);
  }

  std::string literal(double value) const {
    if (!std::isfinite(value)) {
      reject_not_finite(value);
    }
    std::array<char, 32> digits{};
    char* const first = digits.data();
    constexpr auto style = std::chars_format::scientific;
    char* const last = single_ ? std::to_chars(first, first + 32, narrowed(value), style).ptr
                               : std::to_chars(first, first + 32, value, style).ptr;
    return std::string(first, last) + (single_ ? "f" : "");
  }

  void add_types() {
    add("#include <float.h>\n#include <math.h>\n");
    add_declarations(model_, single_ ? "float" : "double", code_);
    if (model_.has_intervals()) {
      add("\n#define $_LEVEL ", literal(level_), '\n');
    }
    if (!single_) {
      add("\n#if DBL_MANT_DIG < 53\n#error \"This compiler's double has only 32 bits. Export $ "
          "again with --float or ExportOptions::single_precision.\"\n#endif\n");
    }
    add_platform(constants_.prediction.numbers.size() * real_bytes(), code_);
    const std::size_t bytes = constants_.code_bytes;
    add("\ntypedef uint", 8 * bytes, "_t @code;\ntypedef uint", 8 * real_bytes(),
        "_t @bits;\n#define @INFINITY_BITS ((@bits)", single_ ? "0xFF << 23" : "0x7FF << 52",
        ")\n#define @math(function) ", single_ ? "(float)function##f" : "function", '\n');
    add_flash_reader("@code_at", "@code",
                     bytes == 1   ? "byte"
                     : bytes == 2 ? "word"
                                  : "dword",
                     code_);
    add_flash_reader("@number_at", "$_real", single_ ? "float" : "", code_);
  }

  void add_steps() {
    const std::initializer_list<std::pair<const char*, unsigned>> sets{
        {"SCALED", c_scaled},
        {"LOGARITHM", c_logarithm},
        {"CLIPPED", c_clipped},
        {"MARKS_GAPS", c_marks_gaps},
        {"LOOKUP", c_lookup},
        {"EXPONENTIAL", c_exponential},
        {"SHARED", c_shared},
        {"SOFTMAX", c_softmax},
        {"COMMON_OFFSET", c_common_offset},
        {"SPREAD", c_spread},
        {"NOISE", c_noise},
        {"OFFSETS", c_offsets},
        {"EMBEDDING", c_embedding},
        {"PREDICTION_STEPS", constants_.prediction.steps},
        {"INTERVAL_STEPS", constants_.interval.steps},
        {"STEPS", constants_.prediction.steps | constants_.interval.steps}};
    add("\n/* The optional steps, and those that this model uses. */\n");
    for (const auto& [name, steps] : sets) {
      add("#define @", name, ' ', steps, "u\n");
    }
    add("\n#define @WIDEST ", constants_.widest(), "\n#define @COLUMNS ",
        model_.parts().domain.size(), "\n#define @HAS_INTERVALS ", model_.has_intervals(),
        "\n#define @HAS_FURTHER_INPUTS ", has_further_inputs(model_.parts()),
        "\n#define @HAS_BOUNDS ", constants_.has_bounds(), "\n#define @CLIP_BOUND ",
        literal(InputEncoding::clip_bound), "\n#define @MAX_EXPONENT ",
        literal(TargetEncoding::max_exponent), "\n#define @EXTRAPOLATION ",
        literal(model_.parts().uncertainty.extrapolation), '\n');
  }

  void add_functions() {
    add(c_runtime::reader);
    if (calls("erfc", constants_.interval)) {
      add(c_runtime::erfc);
    }
    add_activations();
    add_arrays("prediction", constants_.prediction);
    if (constants_.has_bounds()) {
      add_arrays("bounds", constants_.bounds);
      add(c_runtime::limit);
    }
    add(c_runtime::encoder, c_runtime::networks);
    if (model_.has_range()) {
      add_arrays("range", constants_.range);
      add(c_runtime::outside_range);
    }
    if (model_.has_intervals()) {
      add_arrays("interval", constants_.interval);
      add(c_runtime::interval);
    }
    add_arrays("self_test", constants_.self_test);
    add(c_runtime::self_test);
    if (has_dates(model_.names())) {
      add(c_runtime::cycle);
      const auto days = [](std::size_t /*input*/, long long origin) {
        return text("($_real)(seconds - (", origin, "LL)) / 86400");
      };
      add_time_functions(model_.names(), days, code_);
    }
    add_label_functions(model_, code_);
  }

  void add_arrays(const std::string& label, const CArrays& arrays) {
    code_.add_array("@code", label + "_codes", arrays.codes.size(), 20,
                    [&](std::size_t i) { return std::to_string(arrays.codes[i]); });
    code_.add_array("$_real", label + "_numbers", arrays.numbers.size(), single_ ? 5 : 3,
                    [&](std::size_t i) { return literal(arrays.numbers[i]); });
  }

  void add_activations() {
    add("\nstatic inline $_real @activate($_real z, @code which, unsigned used) {\n");
    const std::vector<std::string_view>& all = constants_.interval.activations;
    for (std::size_t a = 0; a < all.size(); ++a) {
      const bool only_for_noise = a >= constants_.prediction.activations.size();
      add("  if (which == ", a, only_for_noise ? " && (used & @NOISE)" : "", ") return ($_real)(",
          with_math_calls(all[a]), ");\n");
    }
    add("  (void)used;\n  return z;\n}\n");
  }

  Model model_;
  CCode code_;
  bool single_;
  double level_;
  CConstants constants_;
};

}  // namespace bpnn::detail
