#include <bpnn/io/c_export.hpp>
#include <iterator>

#include "../support/models.hpp"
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

}  // namespace

TEST_CASE("exported models compile cleanly as C and C++, link together, and match predict") {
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
    const Outcome run = folder.succeed(
        compiler +
        " -O1 -Wall -Wextra -Wpedantic -Wconversion -Wdouble-promotion -Wshadow -Werror main.c "
        "other.c -lm -o program && ./program");
    CHECK(gap(run.numbers("y="), wide.predict(sample_rows())) < 1e-11);
    CHECK(gap(run.numbers("p="), narrow.predict(sample_rows())) < 1e-5);
    CHECK(gap(run.numbers("q="), own.predict(sample_rows())) < 1e-5);
    CHECK(gap(run.numbers("class="), classes) == 0);
    CHECK(run.number("other=") == run.number("y="));
    CHECK(contains(run.out, '<' + std::string(awkward_text) + "><" + awkward_text + "=yes>"));
  }
}

TEST_CASE("an export that would be wrong is refused") {
  std::ostringstream out;
  for (const char* const name : {"", "2fast", "a b", "a;b"}) {
    CHECK_REFUSES("name: expected a letter", bpnn::export_c(sample_model(true), out, {name}));
  }
  bpnn::ModelParts far = sample_model(false).parts();
  far.members[0].encoder.inputs[0].centre = 1e9;
  CHECK_REFUSES("export in double", bpnn::export_c(bpnn::Model(far), out, {"far", true}));
  CHECK(out.str().empty());
}
