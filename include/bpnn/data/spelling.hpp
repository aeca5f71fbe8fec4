#pragma once

#include <array>
#include <bpnn/core/symbols.hpp>
#include <bpnn/data/cells/libraries.hpp>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#if defined(__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__) && \
    __ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__ < 130300
#error "bpnn needs std::to_chars for double: set CMAKE_OSX_DEPLOYMENT_TARGET to 13.3 or later"
#endif

// When two column names, categories or classes are the same thing, spelled differently.
namespace bpnn::detail {

/// Whether the text is digits, with at most a sign and a decimal point.
inline bool is_plain_decimal(std::string_view text) {
  text.remove_prefix(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
  return text.find_first_not_of("0123456789.") == std::string_view::npos &&
         text.find('.') == text.rfind('.') && !text.empty() && text != ".";
}

/// A plain decimal without needless signs and zeros. It works on the text, so that codes of many
/// digits stay apart.
inline std::string shortest_decimal(std::string_view text) {
  const bool negative = text.starts_with('-');
  text.remove_prefix(std::min(text.find_first_not_of("+-0"), text.size()));
  if (text.find('.') != std::string_view::npos) {
    text = text.substr(0, text.find_last_not_of('0') + 1);
    text.remove_suffix(text.ends_with('.') ? 1 : 0);
  }
  return text.empty() ? "0" : (negative ? "-" : "") + std::string(text);
}

/// The label of a numeric code: a plain decimal that reads back as the same number.
inline std::string number_label(double number) {
  std::array<char, 400> digits{};  // enough for any double without an exponent
  char* const end = digits.data() + digits.size();
  return {digits.data(), std::to_chars(digits.data(), end, number, std::chars_format::fixed).ptr};
}

/// Composed, without spaces, a comment sign or a final full stop, and a number in its shortest
/// form.
inline std::string tidy_spelling(std::string_view text) {
  if (is_plain_decimal(text)) {
    return shortest_decimal(text);
  }
  text.remove_prefix(text.size() > 1 && text.starts_with('#') ? 1 : 0);
  std::string tidy;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i).starts_with(symbol::no_break_space)) {
      ++i;
    } else if (text[i] != ' ' && text[i] != '\t' && text[i] != '\n') {
      tidy += text[i];
    }
  }
  if (tidy.size() > 1 && tidy.ends_with('.')) {
    tidy.pop_back();
  }
  return composed(tidy);
}

/// Equal for all the spellings of one word.
inline std::string spelling_key(std::string_view text) { return lower_case(tidy_spelling(text)); }

/// Finds a word in a list: as it is spelled, or else tidied, or else in any letter case.
class Spellings {
 public:
  static constexpr std::size_t none = std::string::npos;
  static constexpr std::size_t several = none - 1;  // "aA" among "AA" and "aa"

  Spellings() = default;
  explicit Spellings(const std::vector<std::string>& words) {
    for (const std::string& word : words) {
      add(word);
    }
  }

  void add(const std::string& word) {
    for (std::size_t form = 0; form < positions_.size(); ++form) {
      const auto [entry, is_new] = positions_[form].emplace(spelled(word, form), size_);
      entry->second = is_new ? size_ : several;
    }
    ++size_;
  }

  /// The position in the list, `none` or `several`.
  std::size_t find(const std::string& word) const {
    for (std::size_t form = 0; form < positions_.size(); ++form) {
      const auto entry = positions_[form].find(spelled(word, form));
      if (entry != positions_[form].end()) {
        return entry->second;
      }
    }
    return none;
  }

 private:
  static std::string spelled(const std::string& word, std::size_t form) {
    return form == 0 ? word : form == 1 ? tidy_spelling(word) : spelling_key(word);
  }

  std::array<std::unordered_map<std::string, std::size_t>, 3> positions_;
  std::size_t size_ = 0;
};

/// What a usual spelling of true or false means.
inline std::optional<bool> truth_of(std::string_view text) {
  constexpr std::size_t longest = 8;
  const std::string key = text.size() > longest ? "" : ' ' + spelling_key(text) + ' ';
  for (const auto& [spellings, truth] :
       {std::pair(" 1 true t yes y on ", true), std::pair(" 0 false f no n off ", false)}) {
    if (key.size() > 2 && std::string_view(spellings).find(key) != std::string_view::npos) {
      return truth;
    }
  }
  return std::nullopt;
}

}  // namespace bpnn::detail
