#pragma once

#include <algorithm>
#include <bpnn/io/files.hpp>
#include <cwchar>
#include <locale>

namespace bpnn::detail {

inline void check_utf8(std::string_view content, const std::string& source) {
  const auto& decoder =
      std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const auto* const bytes = reinterpret_cast<const char8_t*>(content.data());
  const std::size_t size = std::min(content.find('\0'), content.size());
  std::mbstate_t state{};
  const auto valid = static_cast<std::size_t>(decoder.length(state, bytes, bytes + size, size));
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
