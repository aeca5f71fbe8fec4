#pragma once

#include <cstdint>
#include <exception>
#include <filesystem>
#include <string>
#include <variant>
#include <vector>

namespace example {

/// One command-line option. The variable's present value is its default. A name without dashes is a
/// required positional argument.
struct Option {
  std::string name;
  std::variant<bool*, std::size_t*, double*, std::string*, std::vector<std::size_t>*,
               std::vector<std::string>*>
      variable;
  std::string help;
};

/// Reads the arguments into the options' variables. Exits after `--help` or a mistake.
void parse(int argc, char** argv, const std::string& description,
           const std::vector<Option>& options);

/// What every experiment lets you choose.
struct Common {
  std::size_t seed = 0;
  std::filesystem::path folder;
};

/// As `parse`, adding `--seed` and `--output`.
Common parse_experiment(int argc, char** argv, const std::string& description,
                        std::vector<Option> options);

/// A width and a goal for E.
struct Setting {
  std::size_t hidden = 0;
  double goal = 0;

  std::string name() const;
};

/// The options of an experiment that trains with momentum to a goal.
struct MomentumOptions {
  std::vector<Setting> settings;
  double rate = 0.2;
  double momentum = 0.05;
  std::size_t epochs = 20'000;
  std::size_t starts = 0;
  std::size_t seed = 0;
  std::filesystem::path folder{};
};

/// Changes the stated settings as the command line asks.
MomentumOptions parse_momentum(int argc, char** argv, const std::string& description,
                               MomentumOptions stated);

/// The error's message, with a plain one for lack of memory.
const char* explain(const std::exception& error);

/// Writes the error to standard error, and returns the exit status.
int fail(const std::exception& error);

}  // namespace example
