#pragma once

// All that differs between operating systems in the examples.

#include <optional>
#include <string>

namespace example {

/// Runs the program from the PATH with `input` as its standard input, and returns its standard
/// output, or nothing if it is not installed. If it fails, this throws with its messages. No shell
/// takes part, and the program is given no path, so nothing can be misread or overwritten.
std::optional<std::string> run_program(const std::string& name, const std::string& input);

}  // namespace example
