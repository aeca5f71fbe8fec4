// This file links bpnn::compiled, and header_only.cpp in the same program does not.

#include "../support/shell.hpp"
#include "../support/simulation.hpp"

bpnn::Model fit_header_only(const bpnn::Dataset& data, const bpnn::FitOptions& options);
bpnn::Array<double> predict_header_only(const bpnn::Model& model, const bpnn::Array<double>& x);

TEST_CASE("both forms fit alike in one program, and run each other's models") {
  const bpnn::Dataset data = simulate(40, 2, 1, wave);
  const bpnn::Model compiled = bpnn::fit(data, quick()).model;
  const bpnn::Model header_only = fit_header_only(data, quick());
  CHECK(gap(header_only.predict(data.inputs), predict_header_only(compiled, data.inputs)) < 1e-6);
  CHECK(rmse(header_only.predict(data.inputs), data.targets) < 0.1);
  CHECK_THROWS_AS(predict_header_only(compiled, {1, 2, 3}), std::invalid_argument);
}

#ifdef __ELF__
TEST_CASE("no inline function of the compiled library can be replaced by a user's copy") {
  std::istringstream symbols(Folder().succeed("nm --defined-only '" BPNN_BUILD "/libbpnn.a'").out);
  std::size_t own_copies = 0;
  double shared_instances = 0;
  for (std::string line; std::getline(symbols, line);) {
    if (contains(line, " W _Z") && !contains(line, "B8compiled")) {
      CHECK_MESSAGE(line.ends_with(".bpnn"), line);
      ++own_copies;
    } else if (contains(line, " W _Z") && !contains(line, "Ul")) {  // but a lambda inside one
      ++shared_instances;
    }
  }
  CHECK(own_copies > 100);

  // Users do not compile the instances that BPNN_PREBUILT names, so only those may be shared.
  const Outcome declared = Folder().succeed(
      "for flag in '' -DBPNN_BUILDING_LIBRARY; do printf 'extern '; '" BPNN_COMPILER
      "' -std=c++20 -DBPNN_COMPILED -DBPNN_USE_BLAS=" +
      std::to_string(BPNN_USE_BLAS) +
      " $flag -I'" BPNN_SOURCE "/include' -E '" BPNN_SOURCE
      "/cmake/compiled.cpp' | grep -o 'extern template' | wc -l; done");
  CHECK(shared_instances == declared.numbers("extern ").at(0) - declared.numbers("extern ").at(1));
}
#endif
