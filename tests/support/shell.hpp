#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "checks.hpp"

inline std::string contents(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

struct Outcome {
  int status = 0;
  std::string out;
  std::string errors;

  /// The number after each occurrence of `label` in the output.
  std::vector<double> numbers(const std::string& label) const {
    std::vector<double> found;
    for (auto at = out.find(label); at != std::string::npos; at = out.find(label, at + 1)) {
      found.push_back(std::stod(out.substr(at + label.size())));
    }
    return found;
  }
  double number(const std::string& label) const { return numbers(label).at(0); }
};

/// A temporary folder in which to keep files and run commands.
class Folder {
 public:
  Folder() {
    std::string name = (std::filesystem::temp_directory_path() / "bpnn-test-XXXXXX").string();
    REQUIRE(mkdtemp(name.data()) != nullptr);
    path_ = name;
  }
  ~Folder() { std::filesystem::remove_all(path_); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

  std::filesystem::path write(const std::string& name, const std::string& text) const {
    std::ofstream(path_ / name, std::ios::binary) << text;
    return path_ / name;
  }

  Outcome run(const std::string& command) const {
    const int status =
        std::system(("cd '" + path_.string() + "' && (" + command + ") >.out 2>.errors").c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, contents(path_ / ".out"),
            contents(path_ / ".errors")};
  }

  /// The command must succeed.
  Outcome succeed(const std::string& command) const {
    Outcome outcome = run(command);
    REQUIRE_MESSAGE(outcome.status == 0, command, "\n", outcome.out, outcome.errors);
    return outcome;
  }

 private:
  std::filesystem::path path_;
};
