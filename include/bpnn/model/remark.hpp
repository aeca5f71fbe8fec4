#pragma once

#include <string>
#include <vector>

namespace bpnn {

/// What a user should know about one row.
struct Remark {
  std::size_t row = 0;    ///< From 0.
  std::string message{};  ///< What was guessed or is outside the range.
  /// The columns whose value is unlike any in training: beyond the range, new, or missing.
  std::vector<std::string> outside_range{};
  /// Whether something stands in for a value. If not, the row is only beyond the training range.
  bool is_guessed = false;
};

}  // namespace bpnn
