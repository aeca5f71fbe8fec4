#pragma once

#include "columns.hpp"

namespace example {

/// The part of a table that is fitted. Whatever is left out is reported on standard error.
struct Selection {
  bpnn::Names names;
  std::vector<double> inputs;       // row after row
  std::vector<double> targets;      // likewise, for regression
  std::vector<std::string> labels;  // for classification
  std::vector<std::size_t> lines;   // of the file, for each row

  std::size_t rows() const { return lines.size(); }
  auto x() const { return xt::adapt(inputs, std::array{rows(), inputs.size() / rows()}); }
  auto y() const { return xt::adapt(targets, std::array{rows(), names.targets.size()}); }
};

/// Columns, each by name or by number from 1.
struct ColumnChoices {
  std::vector<std::string> targets;
  std::vector<std::string> dropped;
  std::vector<std::string> kept;  // even if they look like row numbers or names
  bool classify = false;          // even if the target is numeric
};

Selection select(const bpnn::Table& table, const ColumnChoices& choices);

}  // namespace example
