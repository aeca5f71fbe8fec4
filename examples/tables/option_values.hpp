#pragma once

#include <fast_float/fast_float.h>

#include <bpnn/model/bounds.hpp>
#include <optional>
#include <stdexcept>
#include <string>

// The values of fit_table's options that are neither numbers nor names.
namespace example {

/// Empty text gives no answer.
inline std::optional<bool> yes_or_no(const std::string& option, const std::string& given) {
  if (!given.empty() && given != "yes" && given != "no") {
    throw std::invalid_argument(option + ": expected yes or no, got " + given);
  }
  return given.empty() ? std::nullopt : std::optional(given == "yes");
}

/// From LOW:HIGH, where either may be left out, or from "none".
inline bpnn::Bounds bounds_from(const std::string& given) {
  const auto read = [](std::string_view text, double& end) {
    const char* const last = text.data() + text.size();
    return text.empty() || fast_float::from_chars(text.data(), last, end).ptr == last;
  };
  bpnn::Bounds bounds;
  const std::size_t colon = given.find(':');
  if (given != "none" && (colon == std::string::npos || !read(given.substr(0, colon), bounds.low) ||
                          !read(given.substr(colon + 1), bounds.high))) {
    throw std::invalid_argument("--bounds: expected LOW:HIGH, such as 0:1 or 0:, or none, got " +
                                given);
  }
  return bounds;
}

}  // namespace example
