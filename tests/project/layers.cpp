#include <regex>

#include "../support/shell.hpp"

TEST_CASE("each folder includes only those before it, and only kernels names xsimd or BLAS") {
  const std::vector<std::string> order{"core",    "kernels",  "functions", "optimizers",
                                       "network", "training", "data",      "model",
                                       "inspect", "fit",      "io"};
  const std::regex include("#include <bpnn/([a-z_.]+)");
  const std::regex low_level("xsimd::|cxxblas::|cxxlapack::|<xsimd|<xtensor-blas|<xflens");
  for (auto folder = order.begin(); folder != order.end(); ++folder) {
    for (const auto& file :
         std::filesystem::recursive_directory_iterator(BPNN_SOURCE "/include/bpnn/" + *folder)) {
      if (file.is_directory()) {
        continue;
      }
      INFO(file.path().string());
      const std::string code = contents(file);
      for (std::sregex_iterator it(code.begin(), code.end(), include), end; it != end; ++it) {
        CHECK(std::ranges::find(order, it->str(1)) <= folder);
      }
      CHECK((*folder == "kernels" || !std::regex_search(code, low_level)));
      CHECK((*folder == "io" || !contains(code, "nlohmann")));
    }
  }
  CHECK_FALSE(contains(contents(BPNN_SOURCE "/include/bpnn/bpnn.hpp"), "#include <bpnn/io"));
}
