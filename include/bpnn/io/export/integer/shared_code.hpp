#pragma once

#include <algorithm>
#include <bpnn/io/export/c/code.hpp>
#include <utility>

/// Declares member functions that are also C99, and keeps their text under this `name`. So the
/// export measures its error with the very code that it writes.
#define BPNN_SHARED_CODE(name, ...)                 \
  static constexpr const char* name = #__VA_ARGS__; \
  __VA_ARGS__

namespace bpnn::detail {

/// Shared code with `@` before the names that are private to a header: those that it calls or
/// defines, and those with a capital.
inline std::string with_private_names(std::string_view code) {
  std::string result;
  for (std::size_t at = 0; at < code.size();) {
    std::size_t end = at;
    while (end < code.size() && is_identifier_character(code[end])) {
      ++end;
    }
    const bool is_called = end > at && end < code.size() && code[end] == '(';
    result += is_called || std::isupper(code[at], std::locale::classic()) ? "@" : "";
    end = std::max(end, at + 1);
    result += code.substr(at, end - at);
    at = end;
  }
  return result;
}

/// For these few functions, avr-gcc's own choice of whether to inline costs flash or time.
inline const char* function_prefix(std::string_view head) {
  const auto is_among = [head](std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(
        names, [head](std::string_view name) { return head.find(name) != std::string_view::npos; });
  };
  return is_among({"@shifted(", "@fraction(", "@between(", "@put(", "@unit("}) ? "\n@FUNCTION "
         : is_among({"@times(", "@power(", "@next(", "@networks(", "@locate(", "@on_line(",
                     "@interpolate("})
             ? "\nstatic inline @ALWAYS "
             : "\nstatic inline ";
}

/// Shared code as C for `CCode::add`. The preprocessor has joined its lines, so this breaks them.
inline std::string as_c(std::string_view code) {
  std::string result;
  std::string line;
  std::size_t blocks = 0;
  std::size_t brackets = 0;
  for (const char c : with_private_names(code)) {
    line += c == ' ' && line.empty() ? "" : std::string(1, c);
    brackets = c == '(' ? brackets + 1 : c == ')' ? brackets - 1 : brackets;
    if (c != '{' && c != '}' && (c != ';' || brackets > 0)) {
      continue;
    }
    blocks -= c == '}' ? 1 : 0;
    if (blocks == 0 && c == '{') {
      result += function_prefix(line);
    }
    result += std::string(2 * blocks, ' ') + std::exchange(line, "") + '\n';
    blocks += c == '{' ? 1 : 0;
  }
  return result;
}

}  // namespace bpnn::detail
