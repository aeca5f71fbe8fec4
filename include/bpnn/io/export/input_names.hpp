#pragma once

#include <bpnn/data/schema.hpp>

namespace bpnn::detail {

/// What follows the column's name in that of each of its inputs.
inline std::vector<std::string> input_suffixes(const Column& column) {
  std::vector<std::string> suffixes;
  if (column.kind == Column::Kind::date) {
    suffixes.emplace_back(": days");
    for (const double period : column.calendar.cycles) {
      for (const char* const part : {" phase", " sine", " cosine"}) {
        suffixes.push_back(": " + cycle_name(period) + part);
      }
    }
  } else if (column.has_positions()) {
    suffixes.emplace_back(": position");
    while (suffixes.size() < column.inputs()) {
      suffixes.push_back(": word " + std::to_string(suffixes.size()));
    }
  } else {
    suffixes.resize(column.is_number() ? 1 : 0);
    for (const std::string& label : column.is_number() ? column.words : column.categories) {
      suffixes.push_back('=' + label);
    }
    for (std::size_t u = 0; suffixes.size() < column.inputs(); ++u) {
      suffixes.push_back(column.units[u].empty() ? ": no unit" : ": in " + column.units[u]);
    }
  }
  return suffixes;
}

/// A name for each input, such as `column` or `column=category`. Empty if the columns have no
/// names.
inline std::vector<std::string> exported_input_names(const Names& names) {
  std::vector<std::string> result;
  for (const Column& column : names.inputs) {
    for (const std::string& suffix : input_suffixes(column)) {
      result.push_back(column.name + suffix);
    }
  }
  return result;
}

}  // namespace bpnn::detail
