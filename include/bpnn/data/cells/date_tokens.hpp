#pragma once

#include <bpnn/data/cells/numbers.hpp>

namespace bpnn::detail {

/// The runs of digits, runs of letters and other signs of a short text, to be taken in turn.
class DateTokens {
 public:
  struct Token {
    std::string_view text;
    bool is_spaced = false;  // from the one before

    std::size_t digits() const { return !text.empty() && is_digit(text[0]) ? text.size() : 0; }

    bool is_word() const { return !text.empty() && is_ascii_letter(text[0]); }

    int number() const {
      int value = 0;
      for (const char c : text.substr(0, std::min<std::size_t>(digits(), 9))) {
        value = 10 * value + (c - '0');
      }
      return value;
    }

    /// Whether it begins the lower-case `word`, with at least this many letters.
    bool abbreviates(std::string_view word, std::size_t least) const {
      return text.size() >= least && text.size() <= word.size() &&
             std::equal(text.begin(), text.end(), word.begin(),
                        [](char a, char b) { return (is_ascii_letter(a) ? a | ' ' : a) == b; });
    }

    bool is(std::string_view word) const { return abbreviates(word, word.size()); }
  };

  explicit DateTokens(std::string_view text) : rest_(text) { take(); }

  bool is_done() const { return next_.text.empty(); }
  const Token& next() const { return next_; }

  Token take() {
    const Token taken = next_;
    const std::size_t before = rest_.size();
    rest_ = trimmed(rest_);
    rest_.remove_prefix(has_prefix(rest_, symbol::narrow_space) ? symbol::narrow_space.size() : 0);
    std::size_t size = std::min<std::size_t>(rest_.size(), 1);
    while (size < rest_.size() &&
           (is_digit(rest_[0]) ? is_digit(rest_[size])
                               : is_ascii_letter(rest_[0]) && is_ascii_letter(rest_[size]))) {
      ++size;
    }
    next_ = {rest_.substr(0, size), rest_.size() < before};
    rest_.remove_prefix(size);
    return taken;
  }

  /// Takes the next token if it is this one, in any letter case.
  bool skip(std::string_view word) { return next_.is(word) && !take().text.empty(); }

 private:
  std::string_view rest_;
  Token next_;
};

}  // namespace bpnn::detail
