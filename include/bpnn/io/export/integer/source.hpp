#pragma once

#include <bpnn/io/export/c/frame.hpp>
#include <bpnn/io/export/integer/size.hpp>

namespace bpnn::detail {

namespace c_runtime {

inline constexpr const char* integer_gaps = R"(
static inline int @is_missing(const int32_t* value) { return *value == $_MISSING; }
static inline void @set_missing(int32_t* value) { *value = $_MISSING; }
)";

inline constexpr const char* integer_self_test = R"(
/* A value is its integer times 10 to the power of these. */
static inline int $_input_exponent(int index) {
  return index >= 0 && index < $_INPUTS ? (int16_t)@word_at(@Exponents + index) : 0;
}

static inline int $_output_exponent(int index) {
  return index >= 0 && index < $_OUTPUTS ? (int16_t)@word_at(@Exponents + $_INPUTS + index) : 0;
}

/* 1 if $_predict gives the expected integers for a few made-up samples. Otherwise 0. */
@FUNCTION int $_self_test(void) {
  int32_t x[$_INPUTS], y[$_OUTPUTS];
  const uint16_t* words = @SelfTest;
  while (words != @SelfTest + sizeof @SelfTest / sizeof *words) {
    /* volatile, so that the device computes the result, and not the compiler */
    for (size_t i = 0; i < $_INPUTS; ++i, words += 2) ((volatile int32_t*)x)[i] = @long_at(words);
    $_predict(x, y);
    for (size_t k = 0; k < $_OUTPUTS; ++k, words += 2)
      if (y[k] != @long_at(words)) return 0;
  }
  return 1;
}
)";

inline constexpr const char* integer_cycle = R"(
/* A turn has 2^18 parts. */
static inline int32_t @sine(uint32_t turn) {
  const int32_t size = @times(200000, @unit_curve(@SineCurve, (uint16_t)(turn & 0x10000 ? ~turn : turn)));
  return turn & 0x20000 ? -size : size;
}

static inline void @set_cycle(int32_t* x, int64_t seconds, int64_t period) {
  const int64_t past = (seconds % period + period) % period;
  const uint32_t turn = (uint32_t)(past * 0x40000 / period);
  x[0] = (int32_t)((past * 100000 + period / 2) / period);
  x[1] = @sine(turn);
  x[2] = @sine(turn + 0x10000);
}

/* The time since the origin, of which `counts` take `period` seconds. */
static inline int32_t @days(int64_t seconds, int64_t origin, int64_t counts, int64_t period) {
  const int64_t most = 2147483647LL * period / counts;
  seconds = seconds > origin + most ? most : seconds < origin - most ? -most : seconds - origin;
  return (int32_t)((seconds * counts + (seconds < 0 ? -period : period) / 2) / period);
}
)";

}  // namespace c_runtime

/// Writes a model as a C header that has no floating-point arithmetic.
class IntegerSource {
 public:
  IntegerSource(const Model& model, std::string name, double level)
      : model_(model), fixed_(model, level), code_{std::move(name)}, level_(level) {}

  CHeader header() {
    add_declarations(model_, "int32_t", code_);
    add("\n#define $_MISSING (-2147483647L - 1)\n");
    if (model_.has_intervals()) {
      add("#define $_LEVEL ", std::setprecision(15), level_, '\n');
    }
    add_platform(std::max(fixed_.prediction_words().bytes(), fixed_.interval_words().bytes()),
                 code_);
    add_flash_reader("@word_at", "uint16_t", "word", code_);
    add_macros();
    add_runtime();
    add_functions();
    add_words("Exponents", exponents());
    const Words samples = self_test();
    add_words("SelfTest", samples);
    add(c_runtime::integer_gaps, c_runtime::integer_self_test);
    if (has_dates(model_.names())) {
      add_dates();
    }
    add_label_functions(model_, code_);
    return framed(code_, top_comment(), integer_size(fixed_, samples));
  }

 private:
  using Runtime = IntegerRuntime;

  template <class... Parts>
  void add(const Parts&... parts) {
    code_.add(parts...);
  }

  void add_words(const char* array, const Words& words) {
    code_.add_array("uint16_t", array, words.size(), 13,
                    [&](std::size_t i) { return std::to_string(words[i]); });
  }

  CCode top_comment() const {
    CCode top{code_.name};
    add_input_list(model_.names(), "$_MISSING", top);
    top.add(
        "/* A value is its integer times the unit below, and $_MISSING is a gap. An integer "
        "beyond its\n   range counts as the nearer end.\n");
    const auto add_line = [&top](char array, std::size_t index, const IntegerScale& scale) {
      top.add("     ", array, '[', index, "] in units of 1",
              scale.exponent == 0 ? "" : text('e', scale.exponent), ", from ", scale.low, " to ",
              scale.high, '\n');
    };
    for (std::size_t i = 0; i < model_.inputs(); ++i) {
      add_line('x', i, fixed_.integers().scale_of(i));
    }
    for (std::size_t k = 0; k < model_.outputs(); ++k) {
      add_line('y', k, fixed_.integers().outputs()[k].scale);
    }
    top.add("*/\n\n");
    return top;
  }

  void add_macros() {
    const IntegerShape& shape = fixed_.shape();
    // clang-format off
    const std::initializer_list<std::pair<const char*, unsigned>> words{
        {"Inputs", shape.Inputs}, {"Outputs", shape.Outputs}, {"Widest", shape.Widest},
        {"MostSums", shape.MostSums}, {"PredictionSteps", shape.PredictionSteps},
        {"IntervalSteps", shape.IntervalSteps}, {"Flag", Runtime::Flag},
        {"Logarithmic", Runtime::Logarithmic}, {"Clipped", Runtime::Clipped},
        {"MarksGaps", Runtime::MarksGaps}, {"Lookup", Runtime::Lookup},
        {"Embedded", Runtime::Embedded}, {"Leaky", Runtime::Leaky}, {"Curved", Runtime::Curved},
        {"Softmax", Runtime::Softmax}, {"Exponential", Runtime::Exponential},
        {"Shared", Runtime::Shared}, {"Shifted", Runtime::Shifted}, {"Grouped", Runtime::Grouped},
        {"Last", Runtime::Last}, {"Noise", Runtime::Noise}, {"Spread", Runtime::Spread},
        {"Unseen", Runtime::Unseen}, {"Below", Runtime::Below},
        {"Above", Runtime::Above}, {"Inside", Runtime::Inside}, {"AxisWords", Runtime::AxisWords},
        {"Leaf", Runtime::Leaf}};
    // clang-format on
    add('\n');
    for (const auto& [name, value] : words) {
      add("#define @", name, ' ', value, "u\n");
    }
    add("#ifdef __AVR__\n#define @ALWAYS __attribute__((always_inline))\n#else\n#define "
        "@ALWAYS\n#endif\n");
    add("#define @Missing ((int32_t)$_MISSING)\n#define @Largest ((int32_t)", Runtime::Largest,
        ")\n#define @Certain ((int32_t)", Runtime::Certain, ")\n#define @LogE ((int32_t)",
        Runtime::LogE, ")\n");
  }

  /// The compiler drops the functions and curves that a program does not reach.
  void add_runtime() {
    add_words("LogCurve", unit_curves().logarithm);
    add_words("ExpCurve", unit_curves().exponential);
    add_words("ClipCurve", unit_curves().clip);
    add_words("HypotenuseCurve", unit_curves().hypotenuse);
    add_words("Ranges", Runtime::fixed_ranges());
    add("\n#if defined(__OPTIMIZE__) && defined(__AVR_HAVE_MUL__) && defined(__AVR_HAVE_LPMX__) && "
        "defined(@PROGRAM_SPACE) "
        "&& \\\n"
        "    !defined(BPNN_READ_FLASH)",
        avr_code, "#else", as_c(Runtime::portable_code), "#endif\n");
    add(as_c(Runtime::arithmetic_code), integer_state_code, as_c(Runtime::reader_code),
        fixed_.is_table() ? as_c(Runtime::table_code)
                          : as_c(Runtime::feature_code) + as_c(Runtime::network_code));
  }

  void add_functions() {
    const bool is_table = fixed_.is_table();
    add_words("Prediction", fixed_.prediction_words());
    add("\n/* x holds $_INPUTS integers, and y receives $_OUTPUTS. $_MISSING is a missing value in "
        "a "
        "column\n   that had gaps in training. Elsewhere it makes y $_MISSING. */\n"
        "@FUNCTION void $_predict(const int32_t* x, int32_t* y) {\n",
        is_table ? "  @interpolate(@Prediction, x, y);\n}\n"
                 : "  @State at;\n  @predict_by_networks(&at, @Prediction, x, y);\n}\n");
    add(as_c(Runtime::range_code));
    if (model_.has_range()) {
      add_words("Range", fixed_.range_words());
      add("\n/* 1 if a value lies clearly beyond the training data, or is missing in a column that "
          "had no gaps.\n   Otherwise 0. */\nstatic inline int $_outside_range(const int32_t* x) "
          "{\n"
          "  @State at;\n  return @outside(&at, @Range, x);\n}\n");
    }
    if (model_.has_intervals()) {
      add(as_c(is_table ? Runtime::table_sigma_code : Runtime::network_sigma_code),
          as_c(Runtime::ends_code));
      add_words("Interval", fixed_.interval_words());
      add("\n/* The prediction interval, which should contain the share $_LEVEL of new "
          "measurements.\n"
          "   lower and upper each receive $_OUTPUTS integers. */\n"
          "@FUNCTION void $_interval(const int32_t* x, int32_t* lower, int32_t* upper) {\n"
          "  @State at;\n  @ends(&at, @sigma_by_",
          is_table ? "table" : "networks", "(&at, @Prediction, @Interval, x), lower, upper);\n}\n");
    }
  }

  Words exponents() const {
    Words words;
    for (std::size_t i = 0; i < model_.inputs() + model_.outputs(); ++i) {
      words.add(fixed_.integers().scale_of(i).exponent);
    }
    return words;
  }

  /// Each sample's inputs and outputs. Only an output that is not held at a bound shows a damaged
  /// weight, so such samples come first. The last has a gap.
  Words self_test() const {
    constexpr std::size_t count = 4;
    const IntegerSamples samples = fixed_.integers().samples(16 * count, 2);
    std::vector<double> held(samples.rows());
    for (std::size_t r = 0; r < samples.rows(); ++r) {
      for (std::size_t k = 0; const std::int32_t y : fixed_.predict(samples.row(r))) {
        const IntegerScale& scale = fixed_.integers().outputs()[k++].scale;
        held[r] += y == scale.low || y == scale.high ? 1 : 0;
      }
    }
    const std::vector<std::size_t> order = ranking(held);
    Words words;
    for (std::size_t s = 0; s < count; ++s) {
      std::vector<std::int32_t> x(samples.row(order[s]), samples.row(order[s]) + model_.inputs());
      x[0] = s + 1 == count ? Runtime::Missing : x[0];
      const std::vector<std::int32_t> y = fixed_.predict(x.data());
      x.insert(x.end(), y.begin(), y.end());
      for (const std::int32_t value : x) {
        words.add_long(value);
      }
    }
    return words;
  }

  void add_dates() {
    add_words("SineCurve", unit_curves().sine);
    add(c_runtime::integer_cycle);
    const auto days = [this](std::size_t input, long long origin) {
      const double step = std::clamp(fixed_.integers().scale_of(input).step(), 1e-15, 1e4);
      return text("@days(seconds, ", origin, "LL, ", std::llround(std::max(1.0, 1 / step)), "LL, ",
                  std::llround(Calendar::day * std::max(1.0, step)), "LL)");
    };
    add_time_functions(model_.names(), days, code_);
  }

  Model model_;
  IntegerModel fixed_;
  CCode code_;
  double level_;
};

}  // namespace bpnn::detail
