// Prediction, the Jacobian, model files and the C export each walk a model's parts on their own.
// tests/onnx holds the ONNX export to the same models.

#include <bpnn/io/c_export.hpp>
#include <bpnn/io/model_file.hpp>

#include "../support/evaluations.hpp"
#include "../support/instruction_sets.hpp"

namespace {

constexpr std::uint64_t random_model_count = 60;

/// Defines NAME_run(), which evaluates the header NAME.h on the rows in NAME.rows.
constexpr const char* c_driver = R"(
#include <stdio.h>
#define SHOW(label, values, count) \
  for (int k = 0; k < count; ++k) printf(label "=%.17g\n", (double)values[k]);
#define NOTHING(NAME)
#define INTERVAL(NAME) { \
    NAME##_real lower[NAME##_OUTPUTS], upper[NAME##_OUTPUTS]; \
    NAME##_interval(x, lower, upper); \
    SHOW(#NAME ".lower", lower, NAME##_OUTPUTS) SHOW(#NAME ".upper", upper, NAME##_OUTPUTS) }
#define RANGE(NAME) printf(#NAME ".outside=%d\n", NAME##_outside_range(x));
#define DRIVER(NAME, INTERVAL_OR_NOT, RANGE_OR_NOT) static void NAME##_run(void) { \
  FILE* const file = fopen(#NAME ".rows", "r"); \
  NAME##_real x[NAME##_INPUTS], y[NAME##_OUTPUTS]; \
  const char* const format = sizeof *x == sizeof(float) ? "%f" : "%lf"; \
  for (int i = 0; fscanf(file, format, x + i) == 1; i = (i + 1) % NAME##_INPUTS) { \
    if (i + 1 < NAME##_INPUTS) continue; \
    NAME##_predict(x, y); \
    SHOW(#NAME ".y", y, NAME##_OUTPUTS) INTERVAL_OR_NOT(NAME) RANGE_OR_NOT(NAME) \
  } \
  printf("self_test=%d\n", NAME##_self_test()); \
  fclose(file); \
}
)";

struct Case {
  std::string name;
  bpnn::Model model;
  Matrix rows;
};

std::vector<Case> random_cases(const Folder& folder) {
  std::vector<Case> cases;
  for (std::uint64_t seed = 0; seed < random_model_count; ++seed) {
    RandomModel random(seed);
    cases.push_back({'m' + std::to_string(seed), random.model(), random.rows(30)});
    folder.write(cases.back().name + ".rows", rows_text(cases.back().rows));
  }
  return cases;
}

}  // namespace

TEST_CASE("random models: their bounds hold some predictions, and leave others free") {
  std::array<std::size_t, 3> counts{};  // at the low end, between, and at the high end
  for (std::uint64_t seed = 0; seed < random_model_count; ++seed) {
    RandomModel random(seed);
    const std::vector<bpnn::Bounds> bounds = random.model().parts().bounds;
    const Matrix y = random.model().predict(random.rows(4));
    for (std::size_t at = 0; !bounds.empty() && at < y.size(); ++at) {
      const auto [low, high] = bounds[at % bounds.size()];
      ++counts[y.flat(at) == low ? 0 : y.flat(at) == high ? 2 : 1];
    }
  }
  CHECK(std::ranges::min(counts) >= 10);
}

TEST_CASE("random models: the Jacobian equals finite differences") {
  constexpr double step = 1e-7;
  for (std::uint64_t seed = 0; seed < random_model_count; ++seed) {
    INFO(seed);
    RandomModel random(seed);
    const bpnn::Model model = in_double(random.model());
    const Matrix rows = random.rows(12);
    Matrix differences = Matrix::from_shape({rows.shape(0), model.outputs(), model.inputs()});
    for (std::size_t i = 0; i < model.inputs(); ++i) {
      Matrix above = rows;
      Matrix below = rows;
      for (std::size_t r = 0; r < rows.shape(0); ++r) {
        above(r, i) += step;
        below(r, i) -= step;
      }
      const Matrix high = model.predict(above);
      const Matrix low = model.predict(below);
      for (std::size_t at = 0; at < high.size(); ++at) {
        differences.flat(at * model.inputs() + i) = (high.flat(at) - low.flat(at)) / (2 * step);
      }
    }
    CHECK(relative_gap(model.jacobian(rows), differences) < 1e-6);
  }
}

TEST_CASE("random models: single precision agrees with double, whatever rows go together") {
  for_each_instruction_set([] {
    for (std::uint64_t seed = 0; seed < random_model_count; ++seed) {
      INFO(seed);
      RandomModel random(seed);
      const bpnn::Model model = in_float(random.model());
      const bpnn::Model exact = in_double(model);
      const Matrix rows = random.rows(70);
      const Matrix y = model.predict(rows);
      CHECK(relative_gap(y, exact.predict(rows)) < 1e-5);
      CHECK(relative_gap(model.jacobian(rows), exact.jacobian(rows)) < 1e-5);
      std::vector<double> alone(y.size());
      for (std::size_t r = 0; r < rows.shape(0); ++r) {
        model.predict(row_of(rows, r), {&alone[r * model.outputs()], model.outputs()});
      }
      // In the baseline the compiler chooses which multiply-adds to fuse.
      const bool fused = bpnn::instruction_set() != bpnn::InstructionSet::baseline;
      CHECK(relative_gap(alone, y) <= (fused ? 0 : 1e-5));
    }
  });
}

TEST_CASE("random models: a file keeps every bit, and its description is enough to evaluate it" *
          needs_shell) {
  const Folder folder;
  const std::vector<Case> cases = random_cases(folder);
  std::string command = "python3 '" BPNN_SOURCE "/tests/formats/evaluate.py' 0.9";
  for (const auto& [name, model, rows] : cases) {
    bpnn::save(model, folder / (name + ".json"));
    command += ' ' + name;
  }
  const Outcome run = folder.succeed(command);
  for (const auto& [name, model, rows] : cases) {
    check_evaluation(run, name, in_double(model), rows, 1e-11, 0.9);
    check_outside_range(run, name, model, rows);
    const bpnn::Model same = bpnn::load_model(folder / (name + ".json"));
    CHECK(relative_gap(same.predict(rows), model.predict(rows)) == 0);
    CHECK(same.parameter_count() == model.parameter_count());
    CHECK(same.names().inputs == model.names().inputs);
    if (model.has_intervals()) {
      CHECK(relative_gap(same.interval(rows).upper, model.interval(rows).upper) == 0);
    }
  }
}

TEST_CASE("random models: the C export agrees, in double, in float and with fast maths" *
          needs_shell) {
  const Folder folder;
  std::vector<Case> cases = random_cases(folder);
  for (const auto& [single, flags] :
       {std::pair(false, ""), std::pair(true, ""), std::pair(true, " -O2 -ffast-math"),
        std::pair(false, " -O2 -ffinite-math-only")}) {
    if (*flags != '\0') {  // the optimiser is slow
      cases.erase(cases.begin() + 10, cases.end());
    }
    std::string code = c_driver;
    std::string calls;
    for (const auto& [name, model, rows] : cases) {
      bpnn::export_c(model, folder / (name + ".h"), {name, single, 0.9});
      code += bpnn::detail::text("#include \"", name, ".h\"\nDRIVER(", name,
                                 model.has_intervals() ? ", INTERVAL" : ", NOTHING",
                                 model.has_range() ? ", RANGE)\n" : ", NOTHING)\n");
      calls += name + "_run();\n";
    }
    folder.write("main.c", code += "int main(void) {\n" + calls + "return 0;\n}\n");
    const Outcome run =
        folder.succeed(BPNN_C_COMPILER + std::string(flags) +
                       " -std=c99 -Wall -Wextra -pedantic -Wdouble-promotion -Wconversion -Wshadow"
                       " -Werror main.c -lm -o program && ./program");
    CHECK(run.numbers("self_test=") == std::vector(cases.size(), 1.0));
    for (const auto& [name, model, rows] : cases) {
      check_evaluation(run, name, single ? model : in_double(model), rows, single ? 1e-4 : 1e-11,
                       0.9);
      check_outside_range(run, name, model, rows);
    }
  }
}
