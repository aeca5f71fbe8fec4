#pragma once

#include <bpnn/data/schema.hpp>

namespace bpnn::detail {

/// A name for each input: its column's, or `column=category`. Empty if the columns have no names.
inline std::vector<std::string> exported_input_names(const Names& names) {
  std::vector<std::string> result;
  for (const Column& column : names.inputs) {
    if (column.categories.empty()) {
      result.push_back(column.name);
    }
    for (const std::string& category : column.categories) {
      result.push_back(column.name + '=' + category);
    }
  }
  return result;
}

}  // namespace bpnn::detail
