#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

// The calls to utf8proc and fast_float. Only programs that read text need those: any other builds
// without them, and one that lacks them fails to link, with the name of this namespace.
#if !__has_include(<utf8proc.h>) || !__has_include(<fast_float/fast_float.h>)

namespace bpnn::detail {
inline namespace install_utf8proc_and_fast_float {

double plain_number(std::string_view cell, char decimal);
std::size_t utf8_length(std::string_view content);
std::string composed(std::string_view text);
std::string lower_case(std::string_view text);
std::vector<std::string> words_of(std::string_view text);

}  // namespace install_utf8proc_and_fast_float
}  // namespace bpnn::detail

#else

#include <fast_float/fast_float.h>
#include <utf8proc.h>

namespace bpnn::detail {

/// NaN unless the whole cell is a number as programs write them.
inline double plain_number(std::string_view cell, char decimal) {
  double value = 0;
  const char* const last = cell.data() + cell.size();
  const auto [end, error] = fast_float::from_chars_advanced(
      cell.data(), last, value,
      fast_float::parse_options(fast_float::chars_format::general, decimal));
  return error == std::errc() && end == last ? value : std::numeric_limits<double>::quiet_NaN();
}

inline bool is_ascii(unsigned char byte) { return byte < 0x80; }

/// The first code point, and its length in bytes, which is 0 if it is not UTF-8.
inline std::pair<utf8proc_int32_t, std::size_t> first_code_point(std::string_view text) {
  utf8proc_int32_t code = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &code);
  return {code, static_cast<std::size_t>(std::max<utf8proc_ssize_t>(length, 0))};
}

/// How many of the first bytes are UTF-8.
inline std::size_t utf8_length(std::string_view content) {
  std::size_t at = 0;
  for (std::size_t length = 1; length > 0 && at < content.size(); at += length) {
    std::uint64_t eight = UINT64_MAX;  // bytes, which are most often all ASCII
    if (at + sizeof eight <= content.size()) {
      std::memcpy(&eight, content.data() + at, sizeof eight);
    }
    length = (eight & 0x8080'8080'8080'8080U) == 0 ? sizeof eight
             : is_ascii(content[at])               ? 1
                                                   : first_code_point(content.substr(at)).second;
  }
  return at;
}

/// Text that is not UTF-8 stays as it is, and is refused when it is saved.
inline std::string normalised(std::string_view text, unsigned options) {
  utf8proc_uint8_t* bytes = nullptr;
  const auto length =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                   static_cast<utf8proc_ssize_t>(text.size()), &bytes,
                   static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  return length < 0 ? std::string(text) : std::string(bytes, bytes + length);
}

/// With each accent joined to its letter (NFC).
inline std::string composed(std::string_view text) {
  return std::ranges::all_of(text, is_ascii) ? std::string(text) : normalised(text, 0);
}

/// Composed, and case-folded.
inline std::string lower_case(std::string_view text) { return normalised(text, UTF8PROC_CASEFOLD); }

/// The runs of letters and digits, in lower case.
inline std::vector<std::string> words_of(std::string_view text) {
  const std::string lower = lower_case(text);
  std::vector<std::string> words;
  bool is_inside = false;
  for (std::string_view rest = lower; !rest.empty();) {
    const auto [code, length] = first_code_point(rest);
    const utf8proc_category_t category = utf8proc_category(code);
    const bool belongs =
        length > 0 && category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
    if (belongs) {
      (is_inside ? words.back() : words.emplace_back()) += rest.substr(0, length);
    }
    is_inside = belongs;
    rest.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return words;
}

}  // namespace bpnn::detail

#endif
