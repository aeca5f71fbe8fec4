#include "../support/integers.hpp"

namespace {

using bpnn::detail::IntegerArithmetic;
using bpnn::detail::IntegerModel;

constexpr std::int32_t missing = IntegerArithmetic::Missing;

/// It forbids floating point where the compiler can, and stops at any overflow.
constexpr const char* integer_flags =
    " -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror"
#if defined(__x86_64__) || defined(__aarch64__)
    " -mgeneral-regs-only"
#endif
    " -fsanitize=undefined -fsanitize-undefined-trap-on-error ";

std::string integer_text(const bpnn::Model& model) {
  std::ostringstream out;
  bpnn::export_c(model, out, {.name = "m", .integer = true});
  return out.str();
}

Outcome run_integer(const std::string& header, const std::string& body) {
  const Folder folder;
  folder.write("m.h", header);
  folder.write("main.c", "#include <stdio.h>\n#include \"m.h\"\nint main(void) {\n" + body +
                             "\nreturn 0;\n}\n");
  return folder.succeed(BPNN_C_COMPILER " -std=c99" + std::string(integer_flags) +
                        "main.c -o program && ./program");
}

/// The first that know their ranges, without which inputs on the log scale reach too far.
std::vector<bpnn::Model> models_with_ranges(std::size_t count) {
  std::vector<bpnn::Model> models;
  for (std::uint64_t seed = 0; models.size() < count; ++seed) {
    if (const bpnn::Model model = RandomModel(seed).model(); model.has_range()) {
      models.push_back(model);
    }
  }
  return models;
}

/// Every weight is positive, behind a logarithm, a clip and a lookup. The first input is whole.
bpnn::Model rising_model(std::size_t inputs, bpnn::AnyActivation hidden, std::size_t outputs) {
  bpnn::Random random(3);
  bpnn::ModelParts parts{inputs, outputs, {}};
  bpnn::Encoder encoder;
  for (std::size_t i = 0; i < inputs; ++i) {
    encoder.inputs.push_back(
        {i, 1, 1.5, 300, true, false, {{-1, -0.2, 0, 0.7}, 1, {-1, -0.9, 0.3, 0.3}}});
    parts.domain.push_back({.first = i, .low = 0, .middle = 900, .high = 6000, .is_whole = true});
  }
  encoder.targets = {{0, 3, 0.4, true}};
  if (outputs == 2) {
    encoder.targets = {{0}, {1}};
    parts.schema.classes = {"no", "yes"};
  }
  for (const double share : {0.3, 0.7}) {
    bpnn::Mlp mlp = random_mlp({2 * inputs, 4, outputs}, hidden, random);
    for (bpnn::Mlp::Layer& layer : mlp.layers) {
      layer.weights = xt::abs(layer.weights);
    }
    mlp.softmax = outputs == 2;
    std::fill_n(mlp.layers[1].weights.data(), mlp.softmax ? 4 : 0, -0.5);
    parts.members.push_back({encoder, mlp, std::vector(outputs, share)});
  }
  parts.monotonic.assign(inputs, 1);
  return bpnn::Model(parts);
}

}  // namespace

TEST_CASE("integers: the arithmetic is accurate, and never reverses a direction") {
  IntegerArithmetic with;
  double worst = 0;
  int falls = 0;
  for (std::int32_t step = -140'000; step < 0; ++step) {  // over two changes of the octave
    worst = std::max(worst, std::abs(with.power(step) / std::exp2(29 + step / 65536.0) - 1));
    falls += with.power(step + 1) < with.power(step) ? 1 : 0;
  }
  for (std::uint32_t value = 60'000; value < 140'000; ++value) {
    worst = std::max(worst, std::abs(with.logarithm(value) / 65536.0 - std::log2(value)));
    falls += with.logarithm(value + 1) < with.logarithm(value) ? 1 : 0;
  }
  for (std::uint16_t t = 0; t < 65535; ++t) {
    falls += with.unit_curve(with.ClipCurve, t + 1) < with.unit_curve(with.ClipCurve, t) ? 1 : 0;
  }
  CHECK(worst < 1e-4);
  CHECK(falls == 0);
  CHECK(with.unit_curve(with.ClipCurve, 0) == 0);
  CHECK(with.hypotenuse(30'000, 40'000) == doctest::Approx(50'000).epsilon(1e-4));
  CHECK(with.grown(1000, 3 * 65536) == 8000);
  CHECK(with.grown(1000, IntegerArithmetic::Largest) == IntegerArithmetic::Largest);
  CHECK(with.times(-100'001, 0x4000) == -25'000);
}

TEST_CASE("integers: random models agree with predict, and in C to the bit, with no overflow" *
          needs_shell) {
  const Folder folder;
  std::string code = "#include <stdio.h>\n";
  std::string calls;
  std::vector<double> expected;
  std::vector<double> outside;
  const std::vector<bpnn::Model> models = models_with_ranges(20);
  for (std::size_t m = 0; m < models.size(); ++m) {
    INFO(m);
    const bpnn::Model& model = models[m];
    const IntegerModel fixed(model, 0.9);
    const IntegerRows rows = integer_rows(fixed, 60);
    for (const auto& row : rows) {
      std::vector<double> x(row.size());
      bool is_saturated = false;
      for (std::size_t i = 0; i < x.size(); ++i) {
        const bpnn::detail::IntegerScale& scale = fixed.integers().scale_of(i);
        x[i] = scale.value_of(row[i]);
        is_saturated =
            is_saturated || (row[i] != missing && (row[i] < scale.low || row[i] > scale.high));
      }
      outside.push_back(model.outside_range(x)[0] ? 1 : 0);
      const Matrix y = model.predict(x);
      for (std::size_t k = 0; const std::int32_t found : fixed.predict(row.data())) {
        const bpnn::detail::IntegerOutput& output = fixed.integers().outputs()[k];
        const double exact = y(k++);
        CHECK((found == missing) == std::isnan(exact));
        CHECK((found == missing || is_saturated ||
               std::abs(output.scale.real(found) - exact) <= 0.005 * output.variation_at(exact)));
        CHECK_FALSE((!model.parts().bounds.empty() &&
                     model.parts().bounds[k - 1].excludes(output.scale.value_of(found))));
      }
    }
    std::ranges::copy(integer_results(fixed, rows), std::back_inserter(expected));
    bpnn::detail::CCode driver{'m' + std::to_string(m)};
    bpnn::export_c(model, folder / (driver.name + ".h"), {driver.name, false, 0.9, true});
    driver.add("#include \"$.h\"\nstatic const int32_t $_rows[][$_INPUTS] = ", c_rows(rows), R"(;
        static void $_run(void) {
          for (size_t r = 0; r < sizeof $_rows / sizeof *$_rows; ++r) {
            int32_t y[3 * $_OUTPUTS], *end = y + $_OUTPUTS;
            $_predict($_rows[r], y);
        #ifdef $_LEVEL
            $_interval($_rows[r], end, end + $_OUTPUTS);
            end += 2 * $_OUTPUTS;
        #endif
            for (const int32_t* at = y; at != end; ++at) printf("y=%ld\n", (long)*at);
            printf("outside=%d\n", $_outside_range($_rows[r]));
          }
          printf("self_test=%d\n", $_self_test());
        }
        )");
    code += driver.content;
    calls += driver.name + "_run();\n";
  }
  folder.write("main.c", code + "int main(void) {\n" + calls + "return 0;\n}\n");
  for (const std::string compiler :
       {BPNN_C_COMPILER " -std=c99", BPNN_COMPILER " -x c++ -std=c++11"}) {
    const Outcome run = folder.succeed(compiler + integer_flags + "main.c -o program && ./program");
    CHECK(run.numbers("y=") == expected);
    CHECK(run.numbers("outside=") == outside);
    CHECK(run.numbers("self_test=") == std::vector(models.size(), 1.0));
  }
}

TEST_CASE("integers: a program that knows only the header gets the values of predict" *
          needs_shell) {
  bpnn::ModelParts parts = sample_model(false).parts();
  parts.uncertainty.extrapolation = 1;
  const bpnn::Model model(parts);
  const std::string header = integer_text(model);
  CHECK_FALSE(contains(header, "float"));
  CHECK_FALSE(contains(header, "double"));
  const Outcome run = run_integer(header, R"(int32_t x[3] = {125, 0, 1}, y[2], lower[2], upper[2];
      for (int e = m_input_exponent(0); e < -1; ++e) x[0] *= 10;
      m_predict(x, y);
      m_interval(x, lower, upper);
      for (int k = 0; k < 2; ++k) {
        const int e = m_output_exponent(k);
        printf("y=%lde%d lower=%lde%d upper=%lde%d\n", (long)y[k], e, (long)lower[k], e, (long)upper[k], e);
      }
      x[0] *= 2;
      m_interval(x, lower, upper);
      printf("width=%lde%d\n", (long)(upper[0] - lower[0]), m_output_exponent(0));
      x[0] = m_MISSING;
      m_predict(x, x);
      printf("withheld=%d flag=%d", x[0] == m_MISSING && x[1] == m_MISSING, m_input_exponent(1));)");
  const bpnn::Interval ends = model.interval({12.5, 0.0, 1.0});
  for (const auto& [label, exact] :
       {std::pair("y=", model.predict({12.5, 0.0, 1.0})), std::pair("lower=", ends.lower),
        std::pair("upper=", ends.upper)}) {
    CHECK(std::abs(run.numbers(label).at(0) - exact(0)) < 0.005 * 20);
    CHECK(std::abs(run.numbers(label).at(1) - exact(1)) < 0.005 * 0.1);
  }
  const bpnn::Interval beyond = model.interval({25.0, 0.0, 1.0});  // where the input saturates
  CHECK(run.number("width=") == doctest::Approx(beyond.upper(0) - beyond.lower(0)).epsilon(0.05));
  CHECK(run.number("withheld=") == 1);
  CHECK(run.number("flag=") == 0);
}

TEST_CASE("integers: a calibration becomes a table, which is right for every count") {
  const bpnn::Model model = calibration_model();
  const IntegerModel fixed(model, 0.95);
  CHECK(fixed.is_table());
  CHECK(fixed.integers().scale_of(0).exponent == 0);
  const bpnn::detail::IntegerScale& scale = fixed.integers().outputs()[0].scale;
  double worst = 0;
  for (std::int32_t x = -117; x <= 1140; ++x) {
    worst =
        std::max(worst, std::abs(scale.real(fixed.predict(&x)[0]) - model.predict({1.0 * x})(0)));
  }
  CHECK(worst / 30 <= 1.05 * fixed.error());
  CHECK(fixed.error() < 0.001);
  const std::array<std::int32_t, 3> x{1140, 2'000'000'000, missing};
  CHECK(fixed.predict(&x[1]) == fixed.predict(x.data()));
  CHECK(fixed.predict(&x[2])[0] == missing);
  CHECK(IntegerModel(model.guessing_gaps(), 0.95).predict(&x[2])[0] ==
        doctest::Approx(scale.counts(model.predict({512.0})(0))).epsilon(1e-4));
}

TEST_CASE("integers: a monotonic model stays so at every input, as a table and as networks") {
  for (const std::size_t inputs : {1, 2, 3}) {
    for (const auto hidden :
         std::initializer_list<bpnn::AnyActivation>{bpnn::Tanh{}, bpnn::LeakyRelu{}}) {
      for (const std::size_t outputs : {1, 2}) {
        const IntegerModel fixed(rising_model(inputs, hidden, outputs), 0.95);
        CHECK((inputs == 2 || fixed.is_table() == (inputs == 1)));
        std::vector<std::int32_t> x(inputs, 700);
        int rises = 0;
        int falls = 0;
        x.back() = -5;
        for (std::int32_t before = fixed.predict(x.data()).back(); ++x.back() < 6605;) {
          const std::int32_t y = fixed.predict(x.data()).back();
          rises += y > before ? 1 : 0;
          falls += y < std::exchange(before, y) ? 1 : 0;
        }
        CHECK(rises > 300);
        CHECK(falls == 0);
      }
    }
  }
}

TEST_CASE("integers: neither a table nor a spline adds a dip to a rising function") {
  // The lookup ends in a dip such as a model's own rounding could make.
  const bpnn::Encoder encoder{{{.table = {{0, 500, 1000}, 1, {0, 1, 0.999}}}}, {{0}}};
  bpnn::ModelParts parts{1, 1, {{encoder, {{{{{0.0, 1.0}}, {0.0}, bpnn::Linear{}}}}, {1}}}};
  parts.domain = {{.low = 0, .middle = 500, .high = 1000, .is_whole = true}};
  parts.monotonic = {1};
  const IntegerModel fixed(bpnn::Model(parts), 0.95);
  std::vector<std::int32_t> y;
  for (std::int32_t x = 0; x <= 1000; ++x) {
    y.push_back(fixed.predict(&x).front());
  }
  CHECK(fixed.is_table());
  CHECK(std::ranges::is_sorted(y));

  const auto steep = [](double x) { return 30'000 + 10'000 * std::tanh(8 * (x - 4)); };
  CHECK(std::ranges::is_sorted(bpnn::detail::spline_points(steep, 8)));
}

TEST_CASE("integers: two smooth inputs become a table, and plain networks of any activation work") {
  bpnn::Random random(1);
  bpnn::ModelParts parts = bpnn::Model(random_mlp({2, 5, 1}, bpnn::Tanh{}, random)).parts();
  parts.domain = {{0, 0, true, -1, 0, 1}, {1, 0, true, -1, 0, 1}};
  CHECK(IntegerModel(bpnn::Model(parts), 0.95).is_table());
  CHECK(IntegerModel(bpnn::Network<Softsign, bpnn::Sgd, bpnn::CrossEntropy>({3, 4, 1}), 0.95)
            .error() < 0.005);
  CHECK(IntegerModel(bpnn::Network<bpnn::Gelu, bpnn::Sgd, bpnn::CrossEntropy>({3, 4, 5}), 0.95)
            .error() < 0.005);
}

TEST_CASE("integers: the self-test finds a damaged weight" * needs_shell) {
  bpnn::Random random(1);
  const bpnn::Model model(random_mlp({3, 1}, bpnn::Linear{}, random));
  std::string header = integer_text(model);
  const std::string body = R"(printf("%d", m_self_test());)";
  CHECK(run_integer(header, body).out == "1");
  // After the last weight come the bias, its shift, and seven words about the output.
  const IntegerModel fixed(model, 0.95);
  const unsigned weight = fixed.prediction_words().end()[-11];
  const std::string right = bpnn::detail::text(' ', weight, ',');
  header.replace(header.find(right, header.find("Prediction[]")), right.size(),
                 bpnn::detail::text(' ', weight ^ 16U, ','));
  CHECK(run_integer(header, body).out == "0");
}

TEST_CASE("integers: a classifier names the likeliest class, or none for a gap" * needs_shell) {
  const bpnn::Model model = sample_model(true);
  const Outcome run = run_integer(integer_text(model), R"(int32_t x[3] = {0, 1, 0};
      printf("%d", m_classify(x) == m_CLASS_sound);
      x[m_INPUT_load] = m_MISSING;
      printf(" %d", m_classify(x));)");
  CHECK(run.out == (model.classify({0, 1, 0})[0] == "sound" ? "1 -1" : "0 -1"));
}

TEST_CASE("integers: dates fill their inputs, and a placeholder is a gap" * needs_shell) {
  const bpnn::Calendar calendar{
      .origin = 1.6e9, .cycles = {bpnn::Calendar::week}, .placeholders = {0}};
  bpnn::Random random(1);
  bpnn::ModelParts parts =
      bpnn::Model(random_mlp({4, 1}, bpnn::Linear{}, random), {{200, 0, 0, 0}, {100, 1, 1, 1}})
          .parts();
  parts.domain = {{.low = 0, .middle = 200, .high = 800, .further = 3}};
  parts.schema.inputs = {{.name = "when", .kind = bpnn::Column::Kind::date, .calendar = calendar}};
  const Outcome run = run_integer(integer_text(bpnn::Model(parts)), R"(int32_t x[4];
      for (int day = 1; day <= 7; ++day) {
        m_set_time(x, 0, m_time(2021, 2, day, 18, 45, 0));
        for (int i = 0; i < 4; ++i) printf("x=%lde%d ", (long)x[i], m_input_exponent(i));
      }
      m_set_time(x, 0, INT64_MAX);
      printf("outside=%d ", m_outside_range(x));
      m_set_time(x, 0, 0);
      printf("gap=%d", x[0] == m_MISSING && x[3] == m_MISSING);)");
  const std::vector<double> found = run.numbers("x=");
  for (std::size_t day = 0; day < 7; ++day) {
    std::array<double, 4> exact{};
    calendar.encode(1612205100 + bpnn::Calendar::day * static_cast<double>(day), exact.data());
    for (std::size_t i = 0; i < exact.size(); ++i) {
      CHECK(std::abs(found.at(4 * day + i) - exact[i]) < (i == 0 ? 0.01 : 1e-4));
    }
  }
  CHECK(run.number("outside=") == 1);
  CHECK(run.number("gap=") == 1);
}

TEST_CASE("integers: the export reports its error, or is refused with the remedy") {
  std::ostringstream out;
  const bpnn::ExportSize size = bpnn::export_c(sample_model(false), out, {.integer = true});
  CHECK(size.error > 0);
  CHECK(size.error < 0.005);
  CHECK(contains(out.str().substr(0, 400), "it differs from the model by up to"));
  CHECK_REFUSES("choose one", bpnn::check({.single_precision = true, .integer = true}));

  bpnn::Random random(1);
  bpnn::Mlp cancelling = random_mlp({3, 2, 1}, bpnn::Relu{}, random);
  cancelling.layers[0].weights = Matrix{{1, 1, 1}, {1, 1, 1.001}};
  cancelling.layers[0].biases.fill(0);
  cancelling.layers[1].weights = Matrix{{1000, -1000}};
  CHECK_REFUSES("weight decay", integer_text(bpnn::Model(cancelling)));
  cancelling.layers[1].weights.fill(not_a_number);
  CHECK_REFUSES("diverged", integer_text(bpnn::Model(cancelling)));

  bpnn::ModelParts far = sample_model(false).parts();
  far.domain[0] = {.low = 1e12, .middle = 1e12 + 10, .high = 1e12 + 20};
  CHECK_REFUSES("input \"load\" varies by only 4", integer_text(bpnn::Model(far)));
  far.domain[0] = {.low = 1e-9, .middle = 1, .high = 1e3};
  for (bpnn::Member& member : far.members) {
    member.encoder.inputs[0] = {.centre = 21, .scale = 8, .log_from = 5e-10};
  }
  CHECK_REFUSES("input \"load\" spans too many powers of ten", integer_text(bpnn::Model(far)));
  const bpnn::Model offset(random_mlp({3, 2, 1}, bpnn::Tanh{}, random), {}, {{1e7}, {0.3}});
  CHECK_REFUSES("subtract a constant from the target", integer_text(offset));
  CHECK_REFUSES("no integer lies between", integer_text(bounded_line({0.123456789, 0.12345679})));
}
