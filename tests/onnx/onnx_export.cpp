// Runs exported graphs in onnxruntime and OpenCV, from the conda environment that BPNN_ONNX names.

#include <bpnn/io/onnx_export.hpp>

#include "../support/evaluations.hpp"

namespace {

Outcome run_onnx(const Folder& folder, const std::string& names) {
  Outcome run = folder.succeed(
      "\"${BPNN_ONNX:+$BPNN_ONNX/bin/}python3\" '" BPNN_SOURCE "/tests/onnx/run.py' " + names);
  CHECK_MESSAGE(!contains(run.errors, "graph.cc"), run.errors);  // its warnings about a graph
  return run;
}

void write_case(const Folder& folder, const std::string& name, const bpnn::Model& model,
                const Matrix& rows, double level = 0.95) {
  bpnn::export_onnx(model, folder / (name + ".onnx"), level);
  folder.write(name + ".rows", rows_text(rows));
}

/// A number with gaps, one that spans decades, and a category that is sometimes missing.
bpnn::Dataset made_up_rows(bool classes) {
  constexpr std::size_t rows = 150;
  bpnn::Random random(1);
  bpnn::Dataset data{{{{{"load"}, {"ohms"}, {"resin", {"epoxy", "vinyl"}}}, {"y"}}},
                     xt::zeros<double>({rows, std::size_t{4}}),
                     xt::zeros<double>({rows, std::size_t{1}})};
  for (std::size_t r = 0; r < rows; ++r) {
    const double load = random.uniform(1000, 1010);
    const double decades = random.uniform(0, 4);
    data.inputs(r, 0) = r % 9 == 0 ? not_a_number : load;
    data.inputs(r, 1) = std::pow(10, decades);
    data.inputs(r, 2 + r % 2) = r % 11 == 0 ? 0 : 1;
    const double z = (load > 1004 ? 2 : 0) + decades + data.inputs(r, 2) + random.normal() / 10;
    data.targets(r, 0) = classes ? std::floor(std::clamp(z / 2.5, 0.0, 2.0)) : std::exp(z);
  }
  if (classes) {
    data.schema.classes = {"low", "middle", "high"};
  }
  return data;
}

}  // namespace

TEST_CASE("random models pass the checker, and agree with predict and interval") {
  const Folder folder;
  std::vector<std::tuple<std::string, bpnn::Model, Matrix>> cases;
  std::string names;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    RandomModel random(seed);
    const auto& [name, model, rows] =
        cases.emplace_back('m' + std::to_string(seed), random.model(), random.rows(30));
    write_case(folder, name, model, rows, 0.9);
    names += name + ' ';
  }
  const Outcome run = run_onnx(folder, names);
  for (const auto& [name, model, rows] : cases) {
    check_evaluation(run, name, model, rows, 1e-4, 0.9);
    check_evaluation(run, name + ".opencv", model, rows, 1e-4, 0.9);
  }
}

TEST_CASE("a plain network agrees in both runtimes, and gives NaN for NaN") {
  const Folder folder;
  const bpnn::Model model = bpnn::Network<bpnn::Relu, bpnn::Sgd>({2, 5, 1});
  const Matrix rows{{0.5, -1}, {not_a_number, 1}, {2, 0.25}};
  write_case(folder, "m", model, rows);
  const Outcome run = run_onnx(folder, "m");
  check_evaluation(run, "m", model, rows, 1e-6);
  check_evaluation(run, "m.opencv", model, rows, 1e-6);
}

TEST_CASE("fitted models agree within a thousandth of the outputs' standard deviation") {
  const Folder folder;
  for (const bool classes : {false, true}) {
    const bpnn::Dataset data = made_up_rows(classes);
    const bpnn::Model model = bpnn::fit(data, {.layers = {{8}}}).model;
    write_case(folder, "m", model, data.inputs);
    const Outcome run = run_onnx(folder, "m");
    const Matrix expected = model.predict(data.inputs);
    const double tolerance = 1e-3 * xt::stddev(expected)();
    CHECK(gap(run.numbers("m.y="), expected) < tolerance);
    CHECK(gap(run.numbers("m.opencv.y="), expected) < tolerance);
    if (!classes) {
      CHECK(gap(run.numbers("m.lower="), model.interval(data.inputs).lower) < tolerance);
      CHECK(gap(run.numbers("m.upper="), model.interval(data.inputs).upper) < tolerance);
    }
  }
}

TEST_CASE("the metadata names the inputs, targets and classes") {
  const Folder folder;
  const bpnn::Names names{{{"load"}, {"resin", {"epoxy", "vinyl"}}}, {"state"}};
  write_case(folder, "named", sample_model(true).with_names(names), sample_rows());
  write_case(folder, "bare", sample_model(false).with_names({}), sample_rows(), 0.8);
  const Outcome run = run_onnx(folder, "named bare");
  for (const char* const line :
       {R"(named.inputs: ["load", "resin=epoxy", "resin=vinyl"])", R"(named.targets: ["state"])",
        R"(named.classes: ["sound", "=a\"*/)", R"(bare.inputs: ["x0", "x1", "x2"])",
        R"(bare.targets: ["y0", "y1"])", "bare.level: 0.8"}) {
    CHECK_MESSAGE(contains(run.out, line), std::string(line));
  }
  CHECK_FALSE(contains(run.out, "named.lower"));
}

TEST_CASE("intervals hold in units whose squares do not fit a float") {
  const Folder folder;
  for (const double unit : {1e-25, 1e25}) {
    bpnn::ModelParts parts = sample_model(false).parts();
    for (bpnn::Member& member : parts.members) {
      member.encoder.targets[0].offset *= unit;
      member.encoder.targets[0].scale *= unit;
    }
    bpnn::Calibration& known = parts.uncertainty.outputs[0];
    known = {false, known.noise * unit, 1, {unit, unit}, known.scores};
    parts.uncertainty.extrapolation = 1;
    const bpnn::Model model(parts);
    write_case(folder, "m", model, sample_rows());
    const std::vector<double> upper = run_onnx(folder, "m").numbers("m.upper=");
    const Matrix expected = model.interval(sample_rows()).upper;
    for (std::size_t r = 0; r < expected.shape(0); ++r) {
      CHECK(std::abs(upper.at(2 * r) / expected(r, 0) - 1) < 1e-5);
    }
  }
}

TEST_CASE("a graph that would be wrong is refused") {
  std::ostringstream out;
  bpnn::ModelParts far = sample_model(false).parts();
  far.members[0].encoder.inputs[0].centre = 1e9;
  CHECK_REFUSES("input \"load\" varies by only 4", bpnn::export_onnx(bpnn::Model(far), out));
  CHECK_REFUSES("level", bpnn::export_onnx(sample_model(false), out, 95));
  bpnn::Random random(1);
  CHECK_REFUSES("softsign is not built in",
                bpnn::export_onnx(bpnn::Model(random_mlp({1, 2, 1}, Softsign{}, random)), out));
  CHECK(out.str().empty());
}
