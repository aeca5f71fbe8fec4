#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>

#include "checks.hpp"

#ifdef _WIN32
inline constexpr bool on_windows = true;
#else
inline constexpr bool on_windows = false;
#endif

/// Marks a test that calls `Folder::run`, which needs a POSIX shell and the host's tools.
inline const doctest::skip needs_shell(on_windows);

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
    std::random_device random;
    do {
      path_ = std::filesystem::temp_directory_path() / ("bpnn-test-" + std::to_string(random()));
    } while (!std::filesystem::create_directory(path_));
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
    const std::string script =
        "cd '" + path_.string() + "' && { (" + command + ") >.out 2>.errors; echo $? >.status; }";
    REQUIRE(std::system(script.c_str()) == 0);
    const int status = std::stoi(contents(path_ / ".status"));
    constexpr int killed = 128;  // the shell adds the signal's number to this
    return {status > killed ? -1 : status, contents(path_ / ".out"), contents(path_ / ".errors")};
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
