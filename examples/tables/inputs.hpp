#pragma once

#include <bpnn/io/model_file.hpp>
#include <bpnn/io/table.hpp>
#include <iostream>
#include <utility>

#include "activity.hpp"

// Reads the files that the command line names, where `-` means standard input.
namespace example {

inline std::istream& take_standard_input() {
  static bool taken = false;
  if (std::exchange(taken, true)) {
    throw std::invalid_argument("standard input can be read only once; give - for one file only");
  }
  return std::cin;
}

inline std::string input_name(const std::string& path) {
  return path == "-" ? "standard input" : path;
}

inline bpnn::Table read_table(const std::string& path, const bpnn::TableOptions& options) {
  const Activity activity("reading the table");
  return path == "-" ? bpnn::read_table(take_standard_input(), options, input_name(path))
                     : bpnn::read_table(path, options);
}

inline bpnn::Model read_model(const std::string& path) {
  const Activity activity("reading the model");
  return path == "-" ? bpnn::load_model(take_standard_input()) : bpnn::load_model(path);
}

}  // namespace example
