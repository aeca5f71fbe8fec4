#pragma once

#include <algorithm>
#include <bpnn/data/cells/numbers.hpp>
#include <bpnn/io/csv/table_options.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace bpnn::detail {

inline constexpr const char* open_quote_flaw = "a quote is never closed";
inline constexpr const char* too_wide_flaw =
    "there are more columns than the limit of 20,000; remove some from the file, or transpose it "
    "if each sample is a column";
static_assert(max_columns == 20'000, "the message gives the limit");

/// One row of delimited text.
struct Record {
  std::vector<std::string_view> fields;  // trimmed, with their quotes
  std::size_t line = 0;
  std::size_t used = 0;        // fields up to the last that is not empty
  bool blank = false;          // the line has neither a separator nor quotes
  const char* flaw = nullptr;  // what is wrong with the last field, which ends the record

  bool is_empty() const { return used == 0 && flaw == nullptr; }
  bool has_open_quote() const {
    return flaw != nullptr && std::string_view(flaw) == open_quote_flaw;
  }
  bool fits(std::size_t width) const {
    return flaw == nullptr && fields.size() >= width && used <= width;
  }
  bool is_too_wide() const { return flaw != nullptr && fields.size() == max_columns; }
  /// Whether the separator suits the line, however many fields that gives.
  bool splits_cleanly() const { return flaw == nullptr || is_too_wide(); }
};

/// A field without its quotes or the blanks inside them. Inner quotes stay doubled.
inline std::string_view bare(std::string_view field) {
  if (field.size() >= 2 && field.front() == '"') {
    field = field.substr(1, field.size() - 2);
  }
  return trimmed(field);
}

inline std::string field_text(std::string_view field) {
  const bool quoted = field.starts_with('"');
  const std::string_view inner = bare(field);
  if (!quoted) {
    return std::string(inner);
  }
  std::string result;
  for (std::size_t i = 0; i < inner.size(); i += inner[i] == '"' ? 2 : 1) {
    result += inner[i];
  }
  return result;
}

/// Splits text whose lines end in '\n'. The separator ' ' means any run of spaces and tabs.
class Splitter {
 public:
  Splitter(std::string_view content, char separator, std::size_t first_line)
      : content_(content), separator_(separator), line_(first_line) {}

  /// Reads the next record, which may be empty. False at the end.
  bool next(Record& record) {
    if (at_ >= content_.size()) {
      return false;
    }
    record.fields.clear();
    record.line = line_;
    record.used = 0;
    record.flaw = nullptr;
    skip_blanks();
    record.blank = peek() == '\n';
    if (!split_plain_line(record)) {
      while (read_field(record)) {
      }
    }
    at_ = std::min(content_.find('\n', at_), content_.size()) + 1;
    ++line_;
    return true;
  }

  /// Where the next record begins.
  std::size_t position() const { return std::min(at_, content_.size()); }
  std::size_t line() const { return line_; }

 private:
  char peek() const { return at_ < content_.size() ? content_[at_] : '\n'; }
  bool at_blank() const { return peek() == ' ' || (peek() == '\t' && separator_ != '\t'); }
  bool at_separator() const { return separator_ == ' ' ? at_blank() : peek() == separator_; }

  void skip_blanks() {
    while (at_blank()) {
      ++at_;
    }
  }

  /// A quicker way for most lines. False, having done nothing, if this is not one of them.
  bool split_plain_line(Record& record) {
    std::string_view rest = content_.substr(at_, content_.find('\n', at_) - at_);
    if (separator_ == ' ' || rest.size() >= max_columns || rest.find('"') != std::string::npos) {
      return false;
    }
    at_ += rest.size();
    for (std::size_t end = 0; end != std::string_view::npos; rest.remove_prefix(end + 1)) {
      end = rest.find(separator_);
      const std::string_view field = trimmed(rest.substr(0, end));
      record.fields.emplace_back(field.data(), field.size());
      record.used = field.empty() ? record.used : record.fields.size();
    }
    return true;
  }

  /// False if the closing quote is missing.
  bool skip_quoted() {
    std::size_t end = at_;
    do {
      end = content_.find('"', end + 1);
    } while (end != std::string_view::npos && content_.substr(++end).starts_with('"'));
    if (end != std::string_view::npos) {
      line_ += static_cast<std::size_t>(std::ranges::count(content_.substr(at_, end - at_), '\n'));
      at_ = end;
    }
    return end != std::string_view::npos;
  }

  /// True if another field follows.
  bool read_field(Record& record) {
    skip_blanks();
    const std::size_t begin = at_;
    const bool quoted = peek() == '"';
    if (quoted && !skip_quoted()) {
      record.flaw = open_quote_flaw;
    }
    while (!quoted && peek() != '\n' && !at_separator()) {
      ++at_;
    }
    const std::string_view field = content_.substr(begin, at_ - begin);
    record.fields.push_back(quoted ? field : trimmed(field));
    if (!(quoted ? bare(field) : record.fields.back()).empty()) {
      record.used = record.fields.size();
    }
    const bool spaced = separator_ == ' ' && at_blank();
    skip_blanks();
    if (record.flaw != nullptr || peek() == '\n') {
      return false;
    }
    if (!spaced && peek() != separator_) {
      record.flaw = "text follows a closing quote";
    } else if (record.fields.size() == max_columns) {
      record.flaw = too_wide_flaw;
    }
    at_ += spaced ? 0 : 1;
    return record.flaw == nullptr;
  }

  std::string_view content_;
  char separator_;
  std::size_t line_;
  std::size_t at_ = 0;
};

}  // namespace bpnn::detail
