#include "../support/shell.hpp"

namespace {

const std::string cmake = "CMAKE_PREFIX_PATH='" BPNN_PREFIX "' '" BPNN_CMAKE "' ";
const std::string configure =
    cmake + "-G Ninja -S '" BPNN_SOURCE "/tests/package' -DCMAKE_CXX_COMPILER='" BPNN_COMPILER "' ";

void write_readme_program(const Folder& folder) {
  const std::string readme = contents(BPNN_SOURCE "/README.md");
  const std::size_t begin = readme.find("```cpp\n") + 7;
  folder.write("readme.cpp", readme.substr(begin, readme.find("```", begin) - begin));
}

}  // namespace

TEST_CASE("an outside project builds and runs against an install that has been moved") {
  const Folder folder;
  write_readme_program(folder);
  folder.succeed(cmake + "--install '" BPNN_BUILD "' --prefix first && mv first moved");
  const std::string installed = configure + "-DCMAKE_PREFIX_PATH=\"$PWD/moved\" ";
  const std::string form = BPNN_INSTALLS_COMPILED ? "compiled" : "io";
  folder.succeed(installed + "-B app -DCOMPONENTS=" + form + " -DFORM=" + form);
  folder.succeed(cmake + "--build app --parallel 2");

  const Outcome readme = folder.succeed("app/readme");
  CHECK(std::abs(readme.number("sin(2) is about ") - std::sin(2)) < 0.01);
  CHECK(readme.number("1 XOR 0 is ") > 0.9);
  CHECK(folder.succeed("app/two_files").number("loss ") < 1e-3);

  const std::string commands = contents(folder / "app/compile_commands.json");
  CHECK(contains(commands, "HAVE_CBLAS"));
  CHECK(commands.find("-march") == commands.rfind("-march"));  // only the project's own
  CHECK_FALSE(contains(commands, " -W"));

  const Outcome mistakes = folder.run(cmake + "--build app --target mistakes 2>&1");
  for (const char* const remedy :
       {"must be an activation such as bpnn::Tanh", "must be an optimizer such as bpnn::Adam",
        "float or double comes fourth", "call bpnn::train(net, X, Y)", "use bpnn::Lbfgs"}) {
    CHECK_MESSAGE(contains(mistakes.out, remedy), std::string(remedy));
  }
  CHECK(contains(folder.run(cmake + "--build app --target fast_math 2>&1").out, "-fno-fast-math"));
  CHECK(contains(folder.run(cmake + "app -DCOMPONENTS=plots").errors, "no component plots"));
  CHECK(contains(folder.run(cmake + "app -DCMAKE_DISABLE_FIND_PACKAGE_xtensor=ON").errors,
                 "libxtensor-dev"));
}

TEST_CASE("as a subproject, bpnn builds only what is linked, and takes its parent's xtensor") {
  const Folder folder;
  write_readme_program(folder);
  folder.succeed(
      configure +
      "-B app -DBPNN_CHECKOUT='" BPNN_SOURCE
      "' -DOWN_XTENSOR=ON -DCMAKE_DISABLE_FIND_PACKAGE_xtensor=ON -DCMAKE_BUILD_TYPE=Debug");
  const std::string commands = contents(folder / "app/compile_commands.json");
  CHECK(contains(commands, BPNN_SOURCE "/include"));
  CHECK_FALSE(contains(commands, "/examples/"));
  CHECK_FALSE(contains(commands, "/tests/support/"));
  CHECK(contains(commands, "THE_PARENTS_XTENSOR"));

  const std::string library_command = "ninja -C app -t commands all | grep 'cmake/compiled.cpp$'";
  CHECK(folder.run(library_command).out.empty());
  folder.succeed(cmake + "app -DFORM=compiled");
  const std::string command = folder.succeed(library_command).out;
  CHECK(contains(command, " -O2 "));
  CHECK(contains(command, " -fPIC "));
  CHECK_FALSE(contains(command, "-march"));
  CHECK_FALSE(contains(command, " -W"));
}

TEST_CASE("with BPNN_USE_BLAS off, neither bpnn nor a project that uses its install needs BLAS") {
  const Folder folder;
  write_readme_program(folder);
  const std::string without_blas =
      "-DCMAKE_DISABLE_FIND_PACKAGE_BLAS=ON -DCMAKE_DISABLE_FIND_PACKAGE_xtensor-blas=ON ";
  folder.succeed(cmake + "-S '" BPNN_SOURCE "' -B lib -DCMAKE_CXX_COMPILER='" BPNN_COMPILER "' " +
                 without_blas +
                 "-DBPNN_USE_BLAS=OFF -DBUILD_TESTING=OFF -DBPNN_BUILD_EXAMPLES=OFF");
  folder.succeed(cmake + "--install lib --prefix installed");
  folder.succeed(configure + without_blas + "-B app -DCMAKE_PREFIX_PATH=\"$PWD/installed\"");
  CHECK(contains(contents(folder / "app/compile_commands.json"), "BPNN_USE_BLAS=0"));
  CHECK(
      contains(folder.run(cmake + "app -DCOMPONENTS=compiled").errors, "-DBPNN_BUILD_COMPILED=ON"));
}

TEST_CASE("a BLAS without CBLAS is refused with the remedy") {
  const Folder folder;
  write_readme_program(folder);
  folder.write("fortran.c", "void sgemm_(void) {}\n");
  folder.succeed("mkdir lib && '" BPNN_C_COMPILER "' -shared fortran.c -o lib/libblas.so");
  const Outcome refused =
      folder.run(configure + "-B app -DBPNN_CHECKOUT='" BPNN_SOURCE
                             "' -DBLA_VENDOR=Generic -DCMAKE_LIBRARY_PATH=\"$PWD/lib\"");
  CHECK(refused.status != 0);
  CHECK(contains(refused.errors, "CBLAS"));
  CHECK(contains(refused.errors, "-DBPNN_USE_BLAS=OFF"));
}
