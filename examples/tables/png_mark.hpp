#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

// Tells the pictures that fit_table drew, which it may replace, from all other files.
namespace example {

using namespace std::string_view_literals;

/// A PNG text chunk (length, type, keyword, text and CRC) that marks a picture as ours. It follows
/// the signature and the header chunk, which together always take 33 bytes.
inline constexpr std::string_view png_mark =
    "\0\0\0\x17tEXtSoftware\0bpnn fit_table\x6C\x26\x39\x9E"sv;
inline constexpr std::size_t png_header_bytes = 33;

inline bool is_our_picture(const std::filesystem::path& path) {
  std::string start(png_header_bytes + png_mark.size(), ' ');
  if (std::filesystem::is_regular_file(path)) {
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  }
  return start.ends_with(png_mark);
}

}  // namespace example
