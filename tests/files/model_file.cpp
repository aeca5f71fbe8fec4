#ifndef _WIN32
#include <sys/resource.h>
#include <sys/wait.h>

#include <nlohmann/json.hpp>
#endif

#include <bpnn/io/model_file.hpp>
#include <csignal>

#include "../support/models.hpp"
#include "../support/shell.hpp"

namespace {

std::string saved(const bpnn::Model& model) {
  std::ostringstream out;
  bpnn::save(model, out);
  return out.str();
}

bpnn::Model loaded(const std::string& content) {
  std::istringstream in(content);
  return bpnn::load_model(in);
}

void load_changed(const char* pointer, const nlohmann::json& value) {
  auto document = nlohmann::json::parse(saved(sample_model(false)));
  document[nlohmann::json::json_pointer(pointer)] = value;
  loaded(document.dump());
}

struct DecimalComma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\1"; }
};

}  // namespace

TEST_CASE("packed floats are base64 of their bytes, and damage to them is refused") {
  const auto load = [](const std::string& weights, const std::string& biases = "AAAAAA==") {
    return loaded(R"({"format": "bpnn-model", "version": 3, "inputs": 2, "outputs": 1,
      "networks": [{"single_precision": true, "inputs": [{"input": 0}, {"input": 1}],
      "targets": [{"output": 0, "share": 1}],
      "layers": [{"activation": "linear", "weights": ")" +
                  weights + R"(", "biases": ")" + biases + R"("}]}]})");
  };
  const bpnn::Model model = load("AACAPwAAIMA=");  // 1 and -2.5
  CHECK(model.predict({1.0, 10.0})(0) == -24);
  CHECK(contains(saved(model), R"("weights":"AACAPwAAIMA=","biases":"AAAAAA==")"));
  const auto refuses = [](const char* cause, auto attempt) {
    CHECK_THROWS_WITH_AS(attempt(), doctest::Contains(cause), bpnn::FileError);
  };
  for (const char* damaged : {"AACAP!AAIMA=", "AACAPw!AIMA=", "AACAPwAAIM", "AACAPwAA\\u00e9A="}) {
    refuses("whole floats in base64", [&] { load(damaged); });
  }
  refuses("finite", [&] { load("AACAPwAAwH8="); });
  refuses("equal rows", [&] { load(""); });
  refuses("equal rows", [&] { load("AACAPwAAIMA=", ""); });
  refuses("features", [&] { load("AACAPw=="); });
}

TEST_CASE("a reloaded model is the same to the bit, under any locale") {
  const std::locale usual = std::locale::global(std::locale(std::locale(), new DecimalComma));
  const Folder folder;
  for (const bool classifier : {false, true}) {
    const bpnn::Model model = sample_model(classifier);
    bpnn::save(model, folder / "model.json");
    const bpnn::Model same = bpnn::load_model(folder / "model.json");
    CHECK(same.predict(sample_rows()) == model.predict(sample_rows()));
    CHECK(same.outside_range(sample_rows()) == std::vector{false, true, false, true});
    CHECK(same.classes() == model.classes());
    CHECK(same.names().inputs.at(1).name == awkward_text);
    CHECK(saved(same) == saved(model));
    if (!classifier) {
      CHECK(same.interval(sample_rows()).upper == model.interval(sample_rows()).upper);
    }
  }
  std::locale::global(usual);
}

TEST_CASE("a file keeps the monotonic directions") {
  bpnn::ModelParts parts = sample_model(false).parts();
  parts.monotonic = {-1, 0, 0};
  CHECK(loaded(saved(bpnn::Model(parts))).parts().monotonic == parts.monotonic);
}

TEST_CASE("a file keeps the bounds, and leaves out open ends") {
  bpnn::ModelParts parts = sample_model(false).parts();
  CHECK_FALSE(contains(saved(bpnn::Model(parts)), "bounds"));
  parts.bounds = {{}, {.high = 0.1}};
  const std::string file = saved(bpnn::Model(parts));
  CHECK(contains(file, R"("version":3)"));
  CHECK(contains(file, R"("bounds":[{"output":1,"high":0.1}])"));
  CHECK(loaded(file).parts().bounds == parts.bounds);

  const auto load_bounds = [](const char* items) {
    load_changed("/bounds", nlohmann::json::parse(items));
  };
  CHECK_REFUSES("bounds[0]: expected an object", load_bounds("[[0, 1]]"));
  CHECK_REFUSES("bounds[0].output: expected at most 1", load_bounds(R"([{"output": 2}])"));
  CHECK_REFUSES("low < high", load_bounds(R"([{"output": 0, "low": 1, "high": 0}])"));
  CHECK_REFUSES("at most once", load_bounds(R"([{"output": 0, "low": 1}, {"output": 0}])"));
}

TEST_CASE("the manual's example of the format computes what it says") {
  const std::string page = contents(BPNN_SOURCE "/docs/model-format.md");
  const std::size_t begin = page.find("```json") + 7;
  const bpnn::Model model = loaded(page.substr(begin, page.find("```", begin) - begin));
  CHECK(std::abs(model.predict({11})(0) - (20 + 5 * std::tanh(0.5))) < 1e-12);
}

TEST_CASE("an activation of your own can be supplied to the loader") {
  const bpnn::Model model = bpnn::Network<Softsign, bpnn::Sgd>({3, 4, 1});
  std::istringstream in(saved(model));
  CHECK(bpnn::load_model<Softsign>(in).predict(sample_rows()) == model.predict(sample_rows()));
  CHECK_REFUSES("\"softsign\" is not built in", loaded(saved(model)));
}

TEST_CASE("a save replaces an old file, also under a name outside ASCII") {
  const Folder folder;
  const auto path = folder.path() / u8"grün 模型.json";
  CHECK_REFUSES("grün 模型.json: cannot be opened", bpnn::load_model(path));
  bpnn::save(sample_model(false), path);
  bpnn::save(sample_model(true), path);
  CHECK(contents(path) == saved(sample_model(true)));
  CHECK(bpnn::load_model(path).classes() == sample_model(true).classes());
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("a refused save leaves the old file whole") {
  const Folder folder;
  const auto path = folder.write("model.json", "old");
  const bpnn::Model model = sample_model(false);
  SgdNet diverged({1, 1});
  diverged.parameters()[0] = infinity;
  CHECK_REFUSES("finite", bpnn::save(diverged, path));
  CHECK_REFUSES("UTF-8", bpnn::save(model.with_names({.targets = {"\xff", "b"}}), path));
  CHECK(contents(path) == "old");
  CHECK_REFUSES("No such file", bpnn::save(model, folder / "absent/model.json"));
  CHECK_REFUSES("not a regular file", bpnn::save(model, folder.path()));
  std::ofstream closed;
  CHECK_REFUSES("cannot be written", bpnn::save(model, closed));
}

#ifndef _WIN32
namespace {

/// Files may not grow past 100 bytes, as on a full disk.
rlimit fill_the_disk() {
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit full{100, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &full);
  return usual;
}

}  // namespace

TEST_CASE("a failed or killed save leaves the old file whole") {
  const Folder folder;
  const auto path = folder.write("model.json", "old");
  const bpnn::Model model = sample_model(false);

  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  const rlimit usual = fill_the_disk();
  std::string message;
  try {
    bpnn::save(model, path);
  } catch (const bpnn::FileError& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  CHECK(contains(message, "model.json: cannot be written"));
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);

  if (fork() == 0) {
    std::signal(SIGXFSZ, [](int) { std::raise(SIGKILL); });
    fill_the_disk();
    bpnn::save(model, path);
    _exit(0);
  }
  int status = 0;
  wait(&status);
  CHECK(WIFSIGNALED(status));
  CHECK(contents(path) == "old");
}

TEST_CASE("saving follows a link and keeps the permissions") {
  namespace fs = std::filesystem;
  const Folder folder;
  const auto real = folder.write("real.json", "old");
  fs::permissions(real, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(real, folder / "link.json");
  bpnn::save(sample_model(true), folder / "link.json");
  CHECK(contents(real) == saved(sample_model(true)));
  CHECK(fs::status(real).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}
#endif

TEST_CASE("damaged files are refused with the place and the cause") {
  const Folder folder;
  const std::string whole = saved(sample_model(false));
  for (std::size_t size = 0; size + 1 < whole.size(); size += 97) {
    CHECK_REFUSES("cut.json: cut short",
                  bpnn::load_model(folder.write("cut.json", whole.substr(0, size))));
  }
  CHECK_REFUSES("absent.json: cannot be opened", bpnn::load_model(folder / "absent.json"));
  CHECK_REFUSES("cannot be read", bpnn::load_model(folder.path()));
  CHECK_REFUSES("found format version 4, but this bpnn supports versions up to 3",
                load_changed("/version", 4));
  CHECK_REFUSES("got bpnn-checkpoint", load_changed("/format", "bpnn-checkpoint"));
  CHECK_REFUSES("networks[0].layers[0].weights[1][2]: expected a finite number, got null",
                load_changed("/networks/0/layers/0/weights/1/2", nullptr));
  CHECK_REFUSES("overflow", loaded(R"({"format": 1e999})"));
  CHECK_REFUSES("weights[1]: expected an array of 3 items, got 1",
                load_changed("/networks/0/layers/0/weights/1", {1}));
  CHECK_REFUSES("inputs: expected at most 1000000", load_changed("/inputs", 1'000'000'000'000));
  CHECK_REFUSES("whole number", load_changed("/networks/0/inputs/1/input", -2));
  CHECK_REFUSES("an input below 3", load_changed("/networks/0/inputs/1/input", 3));
  CHECK_REFUSES("sum to 1", load_changed("/networks/0/targets/0/share", 0.9));
  CHECK_REFUSES("a scale above zero", load_changed("/networks/0/inputs/0/scale", 0));
  CHECK_REFUSES("low <= middle", load_changed("/domain/0/range/0", 99));
  CHECK_REFUSES("rising", load_changed("/intervals/outputs/0/scores/0", 9));
  CHECK_REFUSES("classes: expected 2", load_changed("/classes", {"one"}));
  CHECK_REFUSES("names", load_changed("/columns/0/categories", {"a", "b"}));
  CHECK_REFUSES("monotonic[0]: expected -1, 0 or 1", load_changed("/monotonic", {2, 0, 0}));
  CHECK_REFUSES("nested deeper than the limit of 16", loaded(std::string(100'000, '[')));
  CHECK_REFUSES("expected an object", loaded("[]"));
  std::filesystem::resize_file(folder / "cut.json", bpnn::max_document_bytes + 1);
  CHECK_REFUSES("limit of 512 MiB", bpnn::load_model(folder / "cut.json"));
}
