#pragma once

#include <bpnn/io/export/c/reals.hpp>
#include <bpnn/io/export/c/runtime.hpp>
#include <bpnn/io/export/c/runtime_intervals.hpp>
#include <bpnn/io/export/c/size.hpp>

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
        reals_{single},
        level_(level),
        constants_(model, single, level) {}

  CHeader header() {
    add_types();
    add_steps();
    add_functions();
    CCode inputs{code_.name};
    add_input_list(model_.names(), "NAN", inputs);
    return framed(code_, inputs, export_size(model_, constants_, reals_.bytes()));
  }

 private:
  template <class... Parts>
  void add(const Parts&... parts) {
    code_.add(parts...);
  }

  void add_types() {
    add("#include <float.h>\n#include <math.h>\n");
    add_declarations(model_, reals_.type(), code_);
    if (model_.has_intervals()) {
      add("\n#define $_LEVEL ", reals_.literal(level_), '\n');
    }
    reals_.add_types(constants_.prediction.numbers.size(), constants_.code_bytes, code_);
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
        reals_.literal(InputEncoding::clip_bound), "\n#define @MAX_EXPONENT ",
        reals_.literal(TargetEncoding::max_exponent), "\n#define @EXTRAPOLATION ",
        reals_.literal(model_.parts().uncertainty.extrapolation), '\n');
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
    add_code_array(label + "_codes", arrays.codes, code_);
    reals_.add_array(label + "_numbers", arrays.numbers, code_);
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
  CReals reals_;
  double level_;
  CConstants constants_;
};

}  // namespace bpnn::detail
