#pragma once

#include <algorithm>
#include <bpnn/io/file_error.hpp>
#include <nlohmann/json.hpp>

namespace bpnn::detail {

/// JSON's writer drops the bytes that are not UTF-8, and only adds quotes to the rest.
inline bool is_utf8(std::string_view non_ascii) {
  constexpr auto drop = nlohmann::json::error_handler_t::ignore;
  return nlohmann::json(non_ascii).dump(-1, ' ', false, drop).size() == non_ascii.size() + 2;
}

/// Where the first run of bytes outside ASCII begins that is not UTF-8, or else the size.
inline std::size_t utf8_length(std::string_view content) {
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  for (auto end = content.begin(); end != content.end();) {
    const auto begin = std::find_if_not(end, content.end(), is_ascii);
    end = std::find_if(begin, content.end(), is_ascii);
    if (!is_utf8({begin, end})) {
      return static_cast<std::size_t>(begin - content.begin());
    }
  }
  return content.size();
}

/// A zero byte is refused too, since it betrays UTF-16 or a file that is not text.
inline void check_utf8(std::string_view content, const std::string& source) {
  const std::size_t valid = utf8_length(content.substr(0, content.find('\0')));
  if (valid < content.size()) {
    const std::string_view before = content.substr(0, valid);
    reject_file(source, "line ", std::ranges::count(before, '\n') + 1, ", column ",
                valid - before.rfind('\n'),
                " (in bytes): this is not UTF-8 text; save the file as CSV in UTF-8");
  }
}

/// Makes every line end in '\n', and returns what follows any byte-order mark and skipped lines.
inline std::string_view plain_lines(std::string& content, std::size_t skip,
                                    const std::string& source) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < content.size(); ++i) {
    if (content[i] != '\r' || content[i + 1] != '\n') {
      content[kept++] = content[i] == '\r' ? '\n' : content[i];
    }
  }
  content.resize(kept);
  check_utf8(content, source);
  std::string_view rest = content;
  rest.remove_prefix(rest.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  for (; skip > 0 && !rest.empty(); --skip) {
    rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
  }
  return rest;
}

}  // namespace bpnn::detail
