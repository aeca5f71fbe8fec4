#include "command_line.hpp"

#include <CLI/CLI.hpp>
#include <bpnn/core/version.hpp>
#include <cstdlib>
#include <iostream>
#include <new>
#include <sstream>

namespace example {
namespace {

void add(CLI::App& app, const Option& option, bool& flag) {
  app.add_flag(option.name, flag, option.help);
}

template <class Value>
void add(CLI::App& app, const Option& option, Value& value) {
  CLI::Option* const added = app.add_option(option.name, value, option.help);
  added->required(!option.name.starts_with('-'))->allow_extra_args(false);
  if constexpr (std::is_same_v<Value, std::size_t> ||
                std::is_same_v<Value, std::vector<std::size_t>>) {
    added->delimiter(',')->check(CLI::Range(0.0, 1e19).description(""));  // -1 would wrap round
  }
  if (value != Value{}) {
    added->capture_default_str();
  }
}

}  // namespace

void parse(int argc, char** argv, const std::string& description,
           const std::vector<Option>& options) {
  CLI::App app(description);
  app.set_version_flag("--version",
                       "bpnn " + std::to_string(BPNN_VERSION_MAJOR) + '.' +
                           std::to_string(BPNN_VERSION_MINOR) + '.' +
                           std::to_string(BPNN_VERSION_PATCH),
                       "Print the version and exit");
  for (const Option& option : options) {
    std::visit([&](auto* variable) { add(app, option, *variable); }, option.variable);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::exit(app.exit(error));
  }
}

Common parse_experiment(int argc, char** argv, const std::string& description,
                        std::vector<Option> options) {
  Common common;
  std::string folder = "results";
  options.push_back({"--seed", &common.seed, "The random seed (default 0)"});
  options.push_back({"--output", &folder, "Folder for the CSV files and plots"});
  parse(argc, argv, description, options);
  common.folder = folder;
  return common;
}

std::string Setting::name() const {
  std::ostringstream out;
  out << hidden << " units, goal " << goal;
  return out.str();
}

MomentumOptions parse_momentum(int argc, char** argv, const std::string& description,
                               MomentumOptions stated) {
  Setting own;
  const Common common = parse_experiment(
      argc, argv, description,
      {{"--epochs", &stated.epochs, "The limit on epochs"},
       {"--rate", &stated.rate, "Learning rate"},
       {"--momentum", &stated.momentum, "Momentum"},
       {"--hidden", &own.hidden, "Run one setting, with this many hidden units"},
       {"--goal", &own.goal,
        "Run one setting, with this goal for E, half the sum of the squared errors"},
       {"--starts", &stated.starts,
        "Also train from this many sets of random initial weights, and report medians"}});
  stated.seed = common.seed;
  stated.folder = common.folder;
  if (own.hidden > 0 || own.goal != 0) {
    const Setting last = stated.settings.back();
    stated.settings = {
        {own.hidden > 0 ? own.hidden : last.hidden, own.goal != 0 ? own.goal : last.goal}};
  }
  return stated;
}

const char* explain(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) == nullptr
             ? error.what()
             : "the program ran out of memory; give it more, or use fewer rows, fewer columns, a "
               "smaller network or fewer threads";
}

int fail(const std::exception& error) {
  std::cerr << "error: " << explain(error) << '\n';
  return EXIT_FAILURE;
}

}  // namespace example
