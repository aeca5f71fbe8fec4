#pragma once

#include <bpnn/io/export/c/columns.hpp>
#include <bpnn/io/export/c/runtime.hpp>
#include <bpnn/io/export/c/runtime_intervals.hpp>
#include <bpnn/io/export/c/size.hpp>
#include <charconv>
#include <locale>

namespace bpnn::detail {

inline bool is_identifier_character(char c) {
  return std::isalnum(c, std::locale::classic()) || c == '_';
}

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

/// The 32-bit FNV-1a hash.
inline std::uint32_t fingerprint(std::string_view content) {
  std::uint32_t hash = 2166136261U;
  for (const char c : content) {
    hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  }
  return hash;
}

/// Writes a model as a C header. `$` and `@` stand for prefixes, as in runtime.hpp.
class CSource {
 public:
  CSource(const Model& model, std::string name, bool single, double level)
      : model_(model),
        code_{std::move(name)},
        single_(single),
        level_(level),
        constants_(model, single, level) {}

  ExportSize size() const { return export_size(model_, constants_, real_bytes()); }

  std::string header() {
    add_declarations();
    add_platform();
    add_steps();
    add_functions();
    const std::string body = std::exchange(code_.content, "");
    const std::uint32_t id = fingerprint(body);
    add("/* A model exported by bpnn, in C99 that is also C++. It uses no heap, and is reentrant.\n"
        "   It needs ",
        size(), ". */\n\n");
    add_input_list(model_.names(), code_);
    // Headers from bpnn 0.1 define $_BPNN_H.
    add("#if defined($_BPNN_H) || (defined(@ID) && @ID != ", id,
        "UL)\n#error \"Two different models are named $. Export one under another name, with "
        "--name or ExportOptions::name.\"\n#elif !defined(@ID)\n#define @ID ",
        id, "UL\n\n");
    return code_.content + body + "\n#endif\n";
  }

 private:
  /// No array on an AVR may be larger.
  static constexpr std::size_t avr_array_bytes = 32767;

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

  void add_declarations() {
    add("#include <float.h>\n#include <math.h>\n#include <stddef.h>\n#include <stdint.h>\n",
        has_positions(model_.names()) ? "#include <string.h>\n" : "", "\n#define $_INPUTS ",
        model_.inputs(), "\n#define $_OUTPUTS ", model_.outputs(), '\n');
    if (model_.has_intervals()) {
      add("#define $_LEVEL ", literal(level_), '\n');
    }
    add("\ntypedef ", single_ ? "float" : "double",
        " $_real;\n\n/* Names that begin with @ are private. */\n\ntypedef uint",
        8 * constants_.code_bytes, "_t @code;\n#define @math(function) ",
        single_ ? "(float)function##f" : "function", "\n\n");
  }

  void add_platform() {
    if (!single_) {
      add("#if DBL_MANT_DIG < 53\n#error \"This compiler's double has only 32 bits. Export $ again "
          "with --float or ExportOptions::single_precision.\"\n#endif\n\n");
    }
    add("#ifdef __AVR__ /* which would copy plain constants to its small RAM */\n");
    if (constants_.prediction.numbers.size() * real_bytes() > avr_array_bytes) {
      add("#error \"The model $ is too large for an AVR. Fit it again with --max-parameters or "
          "FitOptions::max_parameters.\"\n");
    }
    const std::size_t bytes = constants_.code_bytes;
    add("#include <avr/pgmspace.h>\n#define @FLASH PROGMEM\n"
        "#define @FUNCTION static __attribute__((noinline, unused))\n"
        "static inline @code @code_at(const @code* at) { return pgm_read_",
        bytes == 1 ? "byte" : "word", "(at); }\nstatic inline $_real @number_at(const $_real* at) ",
        single_ ? "{ return pgm_read_float(at); }"
                : "{\n  $_real value;\n  memcpy_P(&value, at, sizeof value);\n  return value;\n}",
        "\n#else\n#define @FLASH\n#define @FUNCTION static inline\n"
        "static inline @code @code_at(const @code* at) { return *at; }\n"
        "static inline $_real @number_at(const $_real* at) { return *at; }\n#endif\n\n");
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
    add("/* The optional steps, and those that this model uses. */\n");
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
    if (!model_.classes().empty()) {
      add(c_runtime::classify);
    }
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
      add_time_functions(model_.names(), code_);
    }
    if (has_positions(model_.names())) {
      add_position_function(model_.names(), code_);
    }
    add_names("input_name", exported_input_names(model_.names()));
    add_names("target_name", model_.names().targets);
    add_names("class_name", model_.classes());
  }

  template <class Write>
  void add_items(std::size_t count, std::size_t per_line, Write write) {
    for (std::size_t i = 0; i < count; ++i) {
      code_.content += (i % per_line == 0 ? "\n    " : " ") + write(i) + ',';
    }
    code_.content += count == 0 ? "0};\n" : "\n};\n";  // C has no empty arrays
  }

  void add_arrays(const char* label, const CArrays& arrays) {
    add("\nstatic const @code @", label, "_codes[] @FLASH = {");
    add_items(arrays.codes.size(), 20,
              [&](std::size_t i) { return std::to_string(arrays.codes[i]); });
    add("static const $_real @", label, "_numbers[] @FLASH = {");
    add_items(arrays.numbers.size(), single_ ? 5 : 3,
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

  void add_names(const char* function, const std::vector<std::string>& names) {
    if (names.empty()) {
      return;
    }
    add("\nstatic inline const char* $_", function, "(int index) {\n",
        "  static const char* const names[] = {\n");
    for (const std::string& name : names) {
      code_.content += "      " + c_string(name) + ",\n";
    }
    add("  };\n  return index >= 0 && index < ", names.size(), " ? names[index] : \"\";\n}\n");
  }

  Model model_;
  CCode code_;
  bool single_;
  double level_;
  CConstants constants_;
};

}  // namespace bpnn::detail
