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
  for (std::string line; std::getline(symbols, line);) {
    if (contains(line, " W _Z") && !contains(line, "B8compiled")) {
      CHECK_MESSAGE(line.ends_with(".bpnn"), line);
      ++own_copies;
    }
  }
  CHECK(own_copies > 100);
}
#endif
