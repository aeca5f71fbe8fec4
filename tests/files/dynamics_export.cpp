#include <bpnn/io/c_export.hpp>

#include "../support/dynamic_models.hpp"
#include "../support/evaluations.hpp"

namespace {

/// It reads the number of rows to start from, 40 rows of inputs, and then outputs for the start.
constexpr const char* stepping_program = R"(
#include <stdio.h>
#include <stdlib.h>
#include "plant.h"
static void read_values(plant_real* to, size_t count) {
  for (double value; count > 0 && scanf("%lf", &value) == 1; --count) *to++ = (plant_real)value;
}
int main(int count, char** arguments) {
  const size_t start = (size_t)atoi(arguments[count - 1]);
  plant_real u[40 * plant_INPUTS + 1] = {0}, y[40 * plant_OUTPUTS], bad[3];
  plant_state state;
    printf("state=%d\n", (int)sizeof state);
  read_values(bad, 3);
  read_values(u, 40 * plant_INPUTS);
  read_values(y, start * plant_OUTPUTS);
  if (!plant_start(&state, u, y, start) || plant_start(&state, u, bad, 1) || plant_start(&state, u, y, 0)) return 1;
  for (size_t r = start; r < 40; ++r) {
    if (plant_INPUTS > 0 && plant_step(&state, bad, y)) return 2;
    if (!plant_step(&state, u + r * plant_INPUTS, y)) return 3;
    plant_correct(&state, bad);
    for (int k = 0; k < plant_OUTPUTS; ++k) printf("y=%.17g\n", (double)y[k]);
  }
  return 0;
}
)";

}  // namespace

TEST_CASE("a dynamic model steps in C as in simulate, and passes over what is not finite" *
          needs_shell) {
  const Folder folder;
  folder.write("main.c", stepping_program);
  bpnn::Random random(1);
  for (const std::size_t inputs : {0, 2}) {
    const bpnn::DynamicModel system(random_dynamics(inputs, 1 + inputs));
    const Matrix u = random_matrix(40, inputs, random);
    const Matrix y = random_matrix(9, system.outputs(), random);
    folder.write("rows.txt", "nan inf nan\n" + rows_text(u) + rows_text(y));
    for (const bool single : {false, true}) {
      const bpnn::ExportSize size =
          bpnn::export_c(system, folder / "plant.h", {.name = "plant", .single_precision = single});
      folder.succeed(std::string(single ? BPNN_C_COMPILER " -std=c99 -O2 -ffinite-math-only"
                                        : BPNN_COMPILER " -x c++") +
                     " -Wall -Wextra -Wpedantic -Wconversion -Wdouble-promotion -Wshadow -Werror "
                     "main.c -lm -o program");
      for (const std::size_t start : {1, 4, 9}) {
        const Matrix rest = xt::view(u, xt::range(start, 40));
        const Outcome run = folder.succeed("./program " + std::to_string(start) + " < rows.txt");
        CHECK(run.number("state=") == static_cast<double>(size.state));
        CHECK(gap(run.numbers("y="),
                  system.start(first_rows(u, start), first_rows(y, start)).simulate(rest)) <
              (single ? 1e-5 : 1e-12));
      }
    }
  }
}

TEST_CASE("a dynamic model is refused in integers, and where a float cannot hold its signals") {
  bpnn::DynamicParts parts = random_dynamics(1, 1);
  parts.scaling.offset[1] = 1e9;
  std::ostringstream out;
  CHECK_REFUSES("no integer form",
                bpnn::export_c(bpnn::DynamicModel(parts), out, {.integer = true}));
  CHECK_REFUSES("output 0",
                bpnn::export_c(bpnn::DynamicModel(parts), out, {.single_precision = true}));
}
