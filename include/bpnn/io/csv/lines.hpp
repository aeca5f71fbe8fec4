#pragma once

#include <iconv.h>

#include <array>
#include <bpnn/data/cells/libraries.hpp>
#include <bpnn/io/csv/table_options.hpp>
#include <bpnn/io/file_error.hpp>

namespace bpnn::detail {

/// Several times as fast as `std::count`, unless the compiler vectorises that.
inline std::size_t count_lines(std::string_view text) {
  std::size_t lines = 0;
  for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
    ++lines;
  }
  return lines;
}

/// The content in UTF-8.
inline std::string decoded(std::string content, const std::string& encoding,
                           const std::string& source) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    reject("encoding: expected a name such as windows-1252 or utf-16, got \"", encoding, '"');
  }
  const std::unique_ptr<void, int (*)(iconv_t)> owner(converter, iconv_close);
  std::string text;
  std::array<char, 65536> chunk{};
  char* from = content.data();
  for (std::size_t left = content.size(); left > 0;) {
    char* to = chunk.data();
    std::size_t room = chunk.size();
    const bool failed = iconv(converter, &from, &left, &to, &room) == SIZE_MAX && errno != E2BIG;
    text.append(chunk.data(), to);
    check_file_size(source, text.size(), max_table_bytes);
    if (failed) {
      reject_file(source, "line ", std::ranges::count(text, '\n') + 1, ": this is not ", encoding,
                  " text");
    }
  }
  return text;
}

/// A zero byte is refused too, since it betrays UTF-16 or a file that is not text.
inline void check_utf8(std::string_view content, const std::string& source) {
  const std::size_t valid = utf8_length(content.substr(0, content.find('\0')));
  if (valid < content.size()) {
    const std::string_view before = content.substr(0, valid);
    reject_file(source, "line ", std::ranges::count(before, '\n') + 1, ", column ",
                valid - before.rfind('\n'),
                " (in bytes): this is not UTF-8 text; save the file as CSV in UTF-8, or name its "
                "encoding, such as windows-1252 or utf-16, with ",
                option_name("encoding"));
  }
}

/// Makes every line end in '\n', and returns what follows any byte-order mark and skipped lines.
inline std::string_view plain_lines(std::string& content, std::size_t skip,
                                    const std::string& source) {
  std::size_t kept = std::min(content.find('\r'), content.size());
  for (std::size_t at = kept; at < content.size();) {  // at a carriage return
    at += content[at + 1] == '\n' ? 1 : 0;
    content[at] = '\n';
    const std::size_t end = std::min(content.find('\r', at), content.size());
    std::char_traits<char>::move(content.data() + kept, content.data() + at, end - at);
    kept += end - at;
    at = end;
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
