#pragma once

#include "../support/csv.hpp"

namespace example {

/// The same in predictions and in held-out predictions, so that one script reads both.
inline std::string probability_heading(const std::string& label) {
  return csv_text("probability of " + label);
}

}  // namespace example
