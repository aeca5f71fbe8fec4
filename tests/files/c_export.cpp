#include <bpnn/io/c_export.hpp>
#include <bpnn/io/export/c/code.hpp>
#include <bpnn/io/export/c/constants.hpp>

#include "../support/random_models.hpp"
#include "../support/shell.hpp"

namespace {

constexpr const char* main_file = R"(
#include <stdio.h>
#include "wide.h"
#include "narrow.h"
#include "own.h"
double from_the_other_file(void);
int main(void) {
  const double rows[4][3] = {{10, 1, 0}, {-3.5, 0, 1}, {19.25, 0, 1}, {400, 1, 0}};
  for (int r = 0; r < 4; ++r) {
    const float x[narrow_INPUTS] = {(float)rows[r][0], (float)rows[r][1], (float)rows[r][2]};
    double y[wide_OUTPUTS];
    float p[narrow_OUTPUTS], q[own_OUTPUTS];
    wide_predict(rows[r], y);
    narrow_predict(x, p);
    own_predict(x, q);
    printf("y=%.17g y=%.17g p=%.9g p=%.9g q=%.9g class=%d\n", y[0], y[1], (double)p[0],
           (double)p[1], (double)q[0], narrow_classify(x));
  }
  printf("<%s><%s> other=%.17g\n", narrow_class_name(1), wide_input_name(2), from_the_other_file());
  return 0;
}
)";

constexpr const char* other_file = R"(
#include "wide.h"
double from_the_other_file(void);
double from_the_other_file(void) {
  double x[3] = {10, 1, 0}, y[2];
  wide_predict(x, y);
  return y[0];
}
)";

constexpr const char* strict_flags =
    " -Wall -Wextra -Wpedantic -Wconversion -Wdouble-promotion -Wshadow -Werror ";

std::string c_text(const bpnn::Model& model, bool single_precision = false) {
  std::ostringstream out;
  bpnn::export_c(model, out, {.single_precision = single_precision});
  return out.str();
}

/// Runs `body` as the main function of a program that includes the header.
Outcome run_c(const Folder& folder, const std::string& header, const std::string& body) {
  folder.write("model.h", header);
  folder.write("main.c", "#include <stdio.h>\n#include \"model.h\"\nint main(void) {\n" + body +
                             "\nreturn 0;\n}\n");
  return folder.succeed(BPNN_C_COMPILER " -std=c99" + std::string(strict_flags) +
                        "main.c -lm -o program && ./program");
}

}  // namespace

TEST_CASE("exported models compile cleanly as C and C++, link together, and match predict" *
          needs_shell) {
  const Folder folder;
  const bpnn::Model wide = sample_model(false);
  const bpnn::Model narrow = sample_model(true);
  const bpnn::Model own = bpnn::Network<Softsign, bpnn::Sgd, bpnn::CrossEntropy>({3, 4, 1});
  bpnn::export_c(wide, folder / "wide.h", {.name = "wide"});
  bpnn::export_c(narrow, folder / "narrow.h", {.name = "narrow", .single_precision = true});
  bpnn::export_c(own, folder / "own.h", {.name = "own", .single_precision = true});
  folder.write("main.c", main_file);
  folder.write("other.c", other_file);
  std::vector<int> classes;
  for (const std::string& label : narrow.classify(sample_rows())) {
    classes.push_back(label == "sound" ? 0 : 1);
  }
  for (const std::string compiler :
       {BPNN_C_COMPILER " -std=c99", BPNN_COMPILER " -x c++ -std=c++11"}) {
    const Outcome run =
        folder.succeed(compiler + strict_flags + "-O1 main.c other.c -lm -o program && ./program");
    CHECK(gap(run.numbers("y="), wide.predict(sample_rows())) < 1e-11);
    CHECK(gap(run.numbers("p="), narrow.predict(sample_rows())) < 1e-5);
    CHECK(gap(run.numbers("q="), own.predict(sample_rows())) < 1e-5);
    CHECK(gap(run.numbers("class="), classes) == 0);
    CHECK(run.number("other=") == run.number("y="));
    CHECK(contains(run.out, '<' + std::string(awkward_text) + "><" + awkward_text + "=yes>"));
  }
}

TEST_CASE("the header is clean with the optimiser's warnings too" * needs_shell) {
  const Folder folder;
  std::string code;
  for (const std::uint64_t seed : {0, 1, 2, 4}) {
    const std::string name = 'm' + std::to_string(seed);
    bpnn::export_c(RandomModel(seed).model(), folder / (name + ".h"), {name, seed % 2 == 0});
    code += bpnn::detail::text("#include \"", name, ".h\"\nint test_", name, "(void) { return ",
                               name, "_self_test(); }\n#ifdef ", name, "_LEVEL\nvoid bounds_", name,
                               '(', name, "_real* x) { ", name, "_interval(x, x, x); }\n#endif\n");
  }
  for (const std::uint64_t seed : {1, 5, 14}) {  // of which the last becomes a table
    bpnn::detail::CCode calls{'i' + std::to_string(seed)};
    bpnn::export_c(RandomModel(seed).model(), folder / (calls.name + ".h"),
                   {.name = calls.name, .integer = true});
    calls.add(
        "#include \"$.h\"\nint test_$(int32_t* x) {\n#ifdef $_LEVEL\n$_interval(x, x, "
        "x);\n#endif\nreturn $_self_test() + $_outside_range(x); }\n");
    code += calls.content;
  }
  folder.write("main.c", code);
  for (const std::string compiler :
       {BPNN_C_COMPILER " -std=c99 -O2", BPNN_COMPILER " -x c++ -O3"}) {
    folder.succeed(compiler + strict_flags + "-c main.c");
  }
}

TEST_CASE("two models of one name are a compile error, but one header may be included twice" *
          needs_shell) {
  const Folder folder;
  bpnn::export_c(sample_model(false), folder / "first.h");
  bpnn::export_c(sample_model(true), folder / "second.h");
  folder.write("released.h", "#ifndef model_BPNN_H\n#define model_BPNN_H\n#endif\n");
  const auto include = [&](const std::string& a, const std::string& b) {
    folder.write("main.c", "#include \"" + a + "\"\n#include \"" + b + "\"\n");
    return folder.run(BPNN_C_COMPILER " -fsyntax-only main.c");
  };
  CHECK(include("first.h", "first.h").status == 0);
  for (const char* const earlier : {"first.h", "released.h"}) {
    const Outcome clash = include(earlier, "second.h");
    CHECK(clash.status != 0);
    CHECK(contains(clash.errors, "Two different models are named model. Export one under another"));
  }
}

TEST_CASE("the self-test fails for a damaged weight, and predict may write over its input" *
          needs_shell) {
  const Folder folder;
  const bpnn::Model model = sample_model(false);
  std::string header = c_text(model);
  const std::string body = R"(double x[3] = {10, 1, 0};
      model_predict(x, x);
      printf("passed=%d y=%.17g y=%.17g", model_self_test(), x[0], x[1]);)";
  const Outcome sound = run_c(folder, header, body);
  CHECK(sound.number("passed=") == 1);
  CHECK(gap(sound.numbers("y="), model.predict({10, 1, 0})) < 1e-11);

  header.insert(header.find_first_of("0123456789", header.find("prediction_numbers[]")), "1");
  CHECK(run_c(folder, header, body).number("passed=") == 0);
}

TEST_CASE("the user may place the constants and read them, and an ESP8266 keeps them in flash" *
          needs_shell) {
  const Folder folder;
  // It stands in for the ESP8266's, and counts the reads.
  folder.write("pgmspace.h", R"(#include <string.h>
      static int reads;
      #define PROGMEM __attribute__((section(".own_flash")))
      #define pgm_read_byte(at) (++reads, *(at))
      #define pgm_read_word(at) (++reads, *(at))
      #define pgm_read_float(at) (++reads, *(at))
      #define memcpy_P(to, from, bytes) (++reads, memcpy(to, from, bytes))
      )");
  const std::string own = R"(#include "pgmspace.h"
      #define BPNN_FLASH PROGMEM
      #define BPNN_READ_FLASH memcpy_P
      )";
  for (const bpnn::ExportOptions& options :
       {bpnn::ExportOptions{}, {.single_precision = true}, {.integer = true}}) {
    bpnn::export_c(sample_model(false), folder / "model.h", options);
    for (const std::string& top : {own, std::string("#define ESP8266\n")}) {
      folder.write("main.c", top + R"(#include "model.h"
          int main(void) { return model_self_test() && reads > 100 ? 0 : 1; })");
      const Outcome run = folder.succeed(BPNN_C_COMPILER
                                         " -I. main.c -lm -o program && ./program && objdump -t "
                                         "program | grep 'own_flash.*model_bpnn_'");
      CHECK(contains(run.out, "rediction"));
    }
  }
}

TEST_CASE("constants name the inputs, positions and classes, and no two share a name" *
          needs_shell) {
  const std::vector<std::string> towns{"St. Ives", "St Ives", "Zürich", "St Ives 0", awkward_text};
  const bpnn::Model model = sample_model(true).with_names(
      {{{"wood kind", {"oak", "pine"}}, {"town", towns, {}, bpnn::Column::Kind::many_categories}}});
  const Outcome run = run_c(Folder(), c_text(model), R"(printf("%d %d %d %d %d %d",
      model_INPUT_wood_kind_pine, model_INPUT_town_position, model_POSITION_town_St_Ives_1,
      model_POSITION_town_Zxc3xbcrich, model_POSITION_town_St_Ives_0_3, model_CLASS_sound);)");
  CHECK(run.out == "1 2 1 2 3 0");
}

TEST_CASE("the self-test fails where a NaN would give a number" * needs_shell) {
  std::string header = c_text(sample_model(false));
  const std::string check = "is_missing(x)) return 0;";
  header.replace(header.find(check), check.size(), "is_missing(x)) continue;");
  CHECK(run_c(Folder(), header, R"(printf("%d", model_self_test());)").out == "0");
}

TEST_CASE("only a model with bounds pays for them") {
  bpnn::ModelParts parts = bounded_line({}).parts();
  std::ostringstream open_ends;
  const bpnn::ExportSize plain = bpnn::export_c(bpnn::Model(parts), open_ends);
  parts.bounds.clear();
  CHECK(c_text(bpnn::Model(parts)) == open_ends.str());
  CHECK_FALSE(contains(open_ends.str(), "bounds_numbers"));

  std::ostringstream out;
  const bpnn::ExportSize one_end = bpnn::export_c(bounded_line({.low = 0}), out);
  CHECK(one_end.flash > plain.flash);
  CHECK(one_end.full_flash - plain.full_flash == one_end.flash - plain.flash);
  CHECK(bpnn::export_c(bounded_line({0, 1}), out).flash == one_end.flash + sizeof(double));
}

TEST_CASE("bounds are rounded inward to floats") {
  const auto inner = [](bpnn::Bounds bounds) { return bpnn::detail::float_bounds({bounds})[0]; };
  CHECK(inner({0, 100}) == bpnn::Bounds{0, 100});
  CHECK(inner({0.1, 0.7}) == bpnn::Bounds{0.1F, 0.7F});  // the nearest floats lie inside
  CHECK(inner({-0.1, 0.1}) ==
        bpnn::Bounds{std::nextafter(-0.1F, 0.0F), std::nextafter(0.1F, 0.0F)});
  CHECK(inner({1e-60, 1e60}) == bpnn::Bounds{.low = std::numeric_limits<float>::min()});
  CHECK(inner({-1e-60, infinity}) == bpnn::Bounds{.low = 0});
  CHECK_REFUSES("no float lies between", c_text(bounded_line({0.1, 0.1 + 1e-12}), true));
}

TEST_CASE("the self-test finds a damaged weight or bound, though most samples reach the bound" *
          needs_shell) {
  const bpnn::Mlp line{{{xt::ones<double>({1, 1}), xt::zeros<double>({1}), bpnn::Linear{}}}};
  bpnn::ModelParts parts = bpnn::Model(line).parts();
  parts.bounds = {{.high = -0.75}};  // the samples lie between -1 and 1
  const std::string sound = c_text(bpnn::Model(parts));
  const auto passes = [](const std::string& header) {
    return run_c(Folder(), header, R"(printf("%d", model_self_test());)").out == "1";
  };
  CHECK(passes(sound));
  for (const auto& [right, wrong] :
       {std::pair(" 1e+00,", " 9e-01,"), std::pair("-7.5e-01,", "-7.4e-01,")}) {
    std::string damaged = sound;
    CHECK_FALSE(passes(damaged.replace(damaged.find(right), std::string(right).size(), wrong)));
  }
}

TEST_CASE("a monotonic model stays so to the last bit of a float" * needs_shell) {
  bpnn::Random random(3);
  bpnn::LookupTable table{{}, 1, {}};
  for (double knot = -1, value = -3; knot < 1; knot += random.uniform(0.01, 0.1)) {
    table.knots.push_back(knot);
    table.values.push_back(value += std::pow(random.uniform(), 4));
  }
  bpnn::Mlp mlp = random_mlp({2, 4, 1}, bpnn::Relu{}, random);
  for (bpnn::Mlp::Layer& layer : mlp.layers) {
    layer.weights = xt::abs(layer.weights);
  }
  const bpnn::Member member{{{{0, 0, 1, 0, true, false, table}}, {{0, 3, 2}}}, mlp, {0.5}};
  // Neighbouring floats around each knot, and in the flat ends of the clip.
  std::string starts = "-300, 20";
  for (const double knot : table.knots) {
    starts += ", " + std::to_string(knot - 1e-5);
  }
  const Outcome run =
      run_c(Folder(), c_text(bpnn::Model(bpnn::ModelParts{1, 1, {member, member}}), true),
            "const double starts[] = {" + starts + R"(};
      int rises = 0, falls = 0;
      for (size_t s = 0; s < sizeof starts / sizeof *starts; ++s) {
        float x = (float)starts[s], before, y;
        model_predict(&x, &y);
        for (int i = 0; i < 3000; ++i) {
          before = y;
          x = nextafterf(x, 1000);
          model_predict(&x, &y);
          rises += y > before;
          falls += y < before;
        }
      }
      printf("rises=%d falls=%d", rises, falls);)");
  CHECK(run.number("rises=") > 1000);
  CHECK(run.number("falls=") == 0);
}

TEST_CASE("float holds many members far from zero, and knots that it cannot tell apart" *
          needs_shell) {
  bpnn::ModelParts parts = sample_model(false).parts();
  const std::vector<bpnn::Member> five = std::exchange(parts.members, {});
  bpnn::Random random(1);
  for (std::size_t m = 0; m < 100; ++m) {
    bpnn::Member& member = parts.members.emplace_back(five[m % 5]);
    member.encoder.targets[0] = {0, 9000 + random.uniform(), 1};
    member.encoder.inputs[0].table = {{-1, 0.3, 0.1 + 0.2}, 1, {0, 1, 1}};
    member.mlp = random_mlp({4, 2}, bpnn::Linear{}, random);
    member.shares = {0.01, 0.01};
  }
  const bpnn::Model model(parts);
  const Outcome run = run_c(Folder(), c_text(model, true), R"(for (int i = 0; i < 20; ++i) {
        float x[3] = {(float)i, 1, 0}, y[2];
        model_predict(x, y);
        printf("y=%.9g\n", (double)y[0]);
      })");
  for (std::size_t i = 0; i < 20; ++i) {
    const double expected = model.predict({static_cast<double>(i), 1.0, 0.0})(0);
    CHECK(std::abs(run.numbers("y=").at(i) - expected) < 1e-3);
  }
}

TEST_CASE("the header stores about parameter_count numbers, and its code does not grow" *
          needs_shell) {
  const auto wide = [](std::size_t inputs) {
    bpnn::Random random(1);
    return bpnn::Model(random_mlp({inputs, 3, 1}, bpnn::Tanh{}, random));
  };
  const auto statements = [](const std::string& code) { return std::ranges::count(code, ';'); };
  CHECK(statements(c_text(wide(2))) == statements(c_text(wide(70'000))));
  for (const std::size_t inputs : {254, 255, 256, 70'000}) {  // each width of an index
    CHECK(run_c(Folder(), c_text(wide(inputs), true), R"(printf("%d", model_self_test());)").out ==
          "1");
  }
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const bpnn::Model model = RandomModel(seed).model();
    const bpnn::detail::CConstants tables(model, true, 0.95);
    CHECK(tables.prediction.numbers.size() + tables.bounds.numbers.size() +
              tables.range.numbers.size() + tables.interval.numbers.size() <=
          model.parameter_count() + model.outputs());
  }
}

TEST_CASE("the export states its size, which is right for a large model on this machine too" *
          needs_shell) {
  const Folder folder;
  bpnn::Random random(1);
  const bpnn::Model model(random_mlp({30, 400, 100, 1}, bpnn::Relu{}, random));
  const bpnn::ExportSize size = bpnn::export_c(model, folder / "model.h");
  CHECK(contains(contents(folder / "model.h").substr(0, 300), bpnn::detail::text(size)));
  folder.write("main.c",
               "#include \"model.h\"\nvoid f(double* x, double* y) { model_predict(x, y); }\n");
  const Outcome built = folder.succeed(
      BPNN_C_COMPILER
      " -Os -fstack-usage -c main.c && size main.o | awk 'NR == 2 { print \"flash=\" $4 }' && "
      "awk -F '\t' '{ total += $2 } END { print \"stack=\" total }' main.su");
  CHECK(std::abs(built.number("flash=") / static_cast<double>(size.flash) - 1) < 0.02);
  CHECK(std::abs(built.number("stack=") / static_cast<double>(size.stack) - 1) < 0.1);
}

TEST_CASE("an export that would be wrong is refused") {
  for (const char* const name : {"", "2fast", "a b", "a;b"}) {
    CHECK_REFUSES("name: expected a letter", bpnn::check({name}));
  }
  std::ostringstream out;
  CHECK_REFUSES("name", bpnn::export_c(sample_model(true), out, {"a;b"}));
  CHECK_REFUSES("level", bpnn::export_c(sample_model(false), out, {.level = 95}));
  CHECK(out.str().empty());

  bpnn::ModelParts far = sample_model(false).parts();
  far.members[0].encoder.inputs[0].centre = 1e9;
  CHECK_REFUSES("input \"load\" varies by only 4 about 1e+09", c_text(bpnn::Model(far), true));
  CHECK_NOTHROW(c_text(bpnn::Model(far)));
  far.members[0].mlp.layers[0].weights = xt::zeros<double>({2, 3});  // so it does no harm
  CHECK_NOTHROW(c_text(bpnn::Model(far), true));
  far.members[1].encoder.targets[1] = {1, 1e40, 1e39};
  CHECK_REFUSES("target \"heat\" reaches", c_text(bpnn::Model(far), true));

  bpnn::Random random(1);
  bpnn::Mlp mlp = random_mlp({1, 2, 1}, bpnn::Linear{}, random);
  mlp.layers[0].weights.fill(1);
  mlp.layers[0].biases.fill(0);
  mlp.layers[1].weights.storage() = {1e7 + 1, -1e7};
  CHECK_REFUSES("its weights are so large", c_text(bpnn::Model(mlp), true));
  bpnn::ModelParts held = bpnn::Model(mlp).parts();
  held.bounds = {{.low = 5}};  // which holds every probe, but not every sample
  CHECK_REFUSES("its weights are so large", c_text(bpnn::Model(held), true));
  mlp.layers[1].weights.fill(not_a_number);
  const bpnn::Model diverged(mlp);
  CHECK_REFUSES("diverged", c_text(diverged));
  CHECK_REFUSES("diverged", c_text(diverged, true));
}

TEST_CASE("a column that float cannot hold is found before fitting") {
  bpnn::Dataset data{{{{{"constant"}, {"time"}}, {"y"}}},
                     {{1e9, 1.7e9}, {1e9, not_a_number}, {1e9, 1.7e9 + 60}},
                     Matrix{1.0, 2.0, 3.0}};
  CHECK_NOTHROW(bpnn::check({}, data));
  CHECK_REFUSES("input \"time\" varies by only 30", bpnn::check({.single_precision = true}, data));
  data.inputs(2, 1) = 1.8e9;
  CHECK_NOTHROW(bpnn::check({.single_precision = true}, data));
  data.targets += 1e6;
  CHECK_REFUSES("target \"y\"", bpnn::check({.single_precision = true}, data));
}

TEST_CASE("the header opens with its inputs in order, and no name can end that comment") {
  const bpnn::Model model =
      sample_model(false).with_names({{{"a*/$?\?/\\\n"}, {"wood", {"oak", "pine"}}}});
  const std::string header = c_text(model);
  CHECK(contains(header.substr(0, header.find("#if")),
                 R"(x[0] "a\052\057\044\077\077\057\134\012"
     x[1] "wood=oak"
     x[2] "wood=pine"
*/)"));
}
