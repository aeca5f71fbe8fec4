#pragma once

#include <iconv.h>

#include <array>
#include <bpnn/data/cells/libraries.hpp>
#include <bpnn/io/csv/table_options.hpp>
#include <bpnn/io/file_error.hpp>
#include <utility>

namespace bpnn::detail {

/// Several times as fast as `std::count`, unless the compiler vectorises that.
inline std::size_t count_lines(std::string_view text) {
  std::size_t lines = 0;
  for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
    ++lines;
  }
  return lines;
}

/// Makes every line end in '\n'.
inline void unify_line_ends(std::string& text) {
  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t at = kept; at < text.size();) {  // at a carriage return
    at += text[at + 1] == '\n' ? 1 : 0;
    text[at] = '\n';
    const std::size_t end = std::min(text.find('\r', at), text.size());
    std::char_traits<char>::move(text.data() + kept, text.data() + at, end - at);
    kept += end - at;
    at = end;
  }
  text.resize(kept);
}

/// Appends without a copy if it can.
inline void append(std::string& text, std::string more) {
  text = text.empty() ? std::move(more) : std::move(text) + more;
}

/// Turns the bytes of a file, which may come in pieces, into whole lines of UTF-8 that end in '\n',
/// without a byte-order mark or the lines to skip.
class LineDecoder {
 public:
  LineDecoder(std::string source, const TableOptions& options)
      : source_(std::move(source)), encoding_(options.encoding), skip_(options.skip_lines) {
    if (!encoding_.empty()) {
      iconv_t converter = iconv_open("UTF-8", encoding_.c_str());
      if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        reject("encoding: expected a name such as windows-1252 or utf-16, got \"", encoding_, '"');
      }
      converter_.reset(converter);
    }
  }

  /// The lines that these bytes complete. The very last line may lack its '\n'.
  std::string add(std::string bytes, bool is_last) {
    append(open_line_, converter_ ? decoded(std::move(bytes), is_last) : std::move(bytes));
    check_file_size(source_, open_line_.size(), max_table_bytes);
    // A final '\r' may be the first half of a line's end.
    const std::string_view sure(open_line_.data(),
                                open_line_.size() - (open_line_.ends_with('\r') ? 1 : 0));
    const std::size_t end = is_last ? open_line_.size() : sure.find_last_of("\r\n") + 1;
    std::string text = std::exchange(open_line_, open_line_.substr(end));
    text.resize(end);
    unify_line_ends(text);
    check_utf8(text);
    std::size_t start = lines_ == 0 && text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    lines_ += is_last ? 0 : count_lines(text);
    for (; skip_ > 0 && start < text.size(); --skip_) {
      start = std::min(text.find('\n', start), text.size() - 1) + 1;
    }
    text.erase(0, start);
    return text;
  }

  /// The bytes that wait for the end of their line.
  std::size_t waiting() const { return open_line_.size(); }

 private:
  std::string decoded(std::string bytes, bool is_last) {
    append(open_letter_, std::move(bytes));
    std::string text;
    std::array<char, 65536> chunk{};
    char* from = open_letter_.data();
    std::size_t left = open_letter_.size();
    while (left > 0) {
      char* to = chunk.data();
      std::size_t room = chunk.size();
      const int error = iconv(converter_.get(), &from, &left, &to, &room) == SIZE_MAX ? errno : 0;
      text.append(chunk.data(), to);
      check_file_size(source_, text.size(), max_table_bytes);
      if (error == EINVAL && !is_last) {
        break;
      }
      if (error != 0 && error != E2BIG) {
        append(open_line_, std::move(text));
        unify_line_ends(open_line_);
        reject_file(source_, "line ", lines_ + count_lines(open_line_) + 1, ": this is not ",
                    encoding_, " text");
      }
    }
    std::string(from, left).swap(open_letter_);
    return text;
  }

  /// A zero byte is refused too, since it betrays UTF-16 or a file that is not text.
  void check_utf8(std::string_view text) const {
    const std::size_t valid = utf8_length(text.substr(0, text.find('\0')));
    if (valid < text.size()) {
      const std::string_view before = text.substr(0, valid);
      reject_file(source_, "line ", lines_ + count_lines(before) + 1, ", column ",
                  valid - before.rfind('\n'),
                  " (in bytes): this is not UTF-8 text; save the file as CSV in UTF-8, or name its "
                  "encoding, such as windows-1252 or utf-16, with ",
                  option_name("encoding"));
    }
  }

  std::string source_;
  std::string encoding_;
  std::size_t skip_;
  std::unique_ptr<void, int (*)(iconv_t)> converter_{nullptr, iconv_close};
  std::string open_letter_;  // its first bytes, not yet decoded
  std::string open_line_;
  std::size_t lines_ = 0;  // before the open one
};

}  // namespace bpnn::detail
