#pragma once

#include <string_view>

// Symbols outside ASCII, as the bytes of their UTF-8. MSVC would read a literal in the local code
// page, and convert a universal character name to it.
namespace bpnn::detail::symbol {

inline constexpr std::string_view no_break_space = "\xC2\xA0";
inline constexpr std::string_view narrow_space = "\xE2\x80\xAF";
inline constexpr std::string_view thin_space = "\xE2\x80\x89";
inline constexpr std::string_view minus = "\xE2\x88\x92";
inline constexpr std::string_view en_dash = "\xE2\x80\x93";
inline constexpr std::string_view plus_minus = "\xC2\xB1";
inline constexpr std::string_view times = "\xC3\x97";
inline constexpr std::string_view squared = "\xC2\xB2";
inline constexpr std::string_view apostrophe = "\xE2\x80\x99";
inline constexpr std::string_view euro = "\xE2\x82\xAC";
inline constexpr std::string_view pound = "\xC2\xA3";
inline constexpr std::string_view yen = "\xC2\xA5";
inline constexpr std::string_view rupee = "\xE2\x82\xB9";
inline constexpr std::string_view won = "\xE2\x82\xA9";
inline constexpr std::string_view rouble = "\xE2\x82\xBD";
inline constexpr std::string_view lira = "\xE2\x82\xBA";
inline constexpr std::string_view zloty = "z\xC5\x82";
inline constexpr std::string_view koruna = "K\xC4\x8D";

}  // namespace bpnn::detail::symbol
