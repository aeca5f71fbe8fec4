#include <regex>

#include "../support/shell.hpp"

namespace {

namespace fs = std::filesystem;

const std::string headers = BPNN_SOURCE "/include/bpnn/";

/// Calls `check` with the code of each file in a folder of the library.
template <class Check>
void for_each_header(const std::string& folder, Check check) {
  for (const auto& file : fs::recursive_directory_iterator(headers + folder)) {
    if (!file.is_directory()) {
      INFO(file.path().string());
      check(contents(file));
    }
  }
}

/// Each of the folders in `parent` may include only itself and those before it.
void check_order(const std::string& parent, const std::vector<std::string>& order) {
  const std::regex include("#include <bpnn/" + parent + "([a-z_.]+)");
  for (auto folder = order.begin(); folder != order.end(); ++folder) {
    if (!fs::is_directory(headers + parent + *folder)) {
      continue;
    }
    for_each_header(parent + *folder, [&](const std::string& code) {
      for (std::sregex_iterator it(code.begin(), code.end(), include), end; it != end; ++it) {
        CHECK_MESSAGE(std::ranges::find(order, it->str(1)) <= folder, it->str());
      }
    });
  }
}

/// The paths of all that the headers include with the compiled library.
std::string included_by(const std::string& names) {
  return Folder()
      .succeed("for name in " + names +
               "; do echo \"#include <bpnn/$name.hpp>\"; done | '" BPNN_COMPILER
               "' -std=c++20 -DBPNN_COMPILED -DBPNN_COMPILED_WITH_ONNX -I'" BPNN_SOURCE
               "/include' -x c++ -M -MG - | tr ' ' '\\n'")
      .out;
}

}  // namespace

TEST_CASE("each folder includes only those before it") {
  check_order("", {"core", "kernels", "functions", "optimizers", "network", "training", "data",
                   "model", "inspect", "fit", "dynamics", "io"});
  check_order("fit/", {"options.hpp", "summary.hpp", "tuning.hpp", "effort.hpp", "task",
                       "validation", "learners", "search", "uncertainty", "compress", "adapt"});
}

TEST_CASE("only kernels names BLAS, and only io names JSON") {
  for (const auto& entry : fs::directory_iterator(headers)) {
    if (const std::string folder = entry.path().filename(); entry.is_directory()) {
      for_each_header(folder, [&](const std::string& code) {
        for (const char* const name :
             {"xsimd::", "<xsimd", "cxxblas::", "cxxlapack::", "<xtensor-blas", "<xflens"}) {
          CHECK((folder == "kernels" || !contains(code, name)));
        }
        CHECK((folder == "io" || !contains(code, "nlohmann")));
      });
    }
  }
}

TEST_CASE("public headers include little") {
  const std::string all =
      included_by("bpnn io/c_export io/checkpoint io/files io/model_file io/onnx_export io/table");
  for (const char* const heavy :
       {"nlohmann", "/thread\n", "xtensor-blas", "xflens", "fast_float", "protozero",
        "bpnn/fit/pipeline.hpp", "bpnn/dynamics/identify/"}) {
    CHECK_MESSAGE(!contains(all, heavy), std::string(heavy));
  }
  CHECK_FALSE(contains(included_by("bpnn"), "bpnn/io/"));
  const std::string network = included_by("network");
  CHECK(contains(network, "bpnn/training/train.hpp"));
  CHECK_FALSE(contains(network, "bpnn/fit/"));
  const std::string fixed = included_by("fixed_network");
  for (const char* const heavy :
       {"xtensor", "/vector\n", "/string\n", "/stdexcept\n", "immintrin"}) {
    CHECK_MESSAGE(!contains(fixed, heavy), std::string(heavy));
  }
}

TEST_CASE("the code reads the same in every code page") {
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  for_each_header("", [&](const std::string& code) {
    std::istringstream lines(code);
    for (std::string line; std::getline(lines, line);) {
      const std::string statement = line.substr(0, line.find("//"));
      // In a code page of two bytes a letter, a comment's last byte could swallow the line's end.
      if (!std::ranges::all_of(statement, is_ascii) || contains(statement, "\\u") ||
          (!line.empty() && !is_ascii(line.back()))) {
        FAIL_CHECK(line);
      }
    }
  });
}
