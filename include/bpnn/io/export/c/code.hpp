#pragma once

#include <bpnn/core/errors.hpp>
#include <locale>
#include <string_view>

namespace bpnn::detail {

inline bool is_identifier_character(char c) {
  return std::isalnum(c, std::locale::classic()) || c == '_';
}

/// A C string literal in which only harmless characters stand for themselves.
inline std::string c_string(std::string_view content) {
  constexpr std::string_view harmless =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 _-.,:=()[]";
  std::string literal = "\"";
  for (const char c : content) {
    const unsigned byte = static_cast<unsigned char>(c);
    literal += harmless.find(c) != std::string_view::npos
                   ? std::string(1, c)
                   : text('\\', byte / 64, byte / 8 % 8, byte % 8);
  }
  return literal + '"';
}

/// C code as it is put together. `$` and `@` stand for prefixes, as in runtime.hpp.
struct CCode {
  std::string name;  // of the model
  std::string content{};

  /// For our own code only: the user's text must not pass through here.
  template <class... Parts>
  void add(const Parts&... parts) {
    for (const char c : text(parts...)) {
      content += c == '$' ? name : c == '@' ? name + "_bpnn_" : std::string(1, c);
    }
  }

  /// `c_string` escapes all that could end a literal or a comment, form a trigraph or join two
  /// lines.
  void add_string(std::string_view users_text) { content += c_string(users_text); }

  /// A constant array of `count` items, each as `write(i)` gives it.
  template <class Write>
  void add_array(const char* type, const std::string& array, std::size_t count,
                 std::size_t per_line, Write write) {
    add("\nstatic const ", type, " @", array, "[] @FLASH = {");
    for (std::size_t i = 0; i < count; ++i) {
      content += (i % per_line == 0 ? "\n    " : " ") + write(i) + ',';
    }
    content += count == 0 ? "0};\n" : "\n};\n";  // C has no empty arrays
  }
};

}  // namespace bpnn::detail
