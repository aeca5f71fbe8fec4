#pragma once

#include <array>
#include <bpnn/io/file_error.hpp>
#include <fstream>

// Reads and writes whole contents.
namespace bpnn::detail {

inline std::string read_all(std::istream& in, const std::string& source, std::size_t limit,
                            std::size_t expected_size = 0) {
  std::string content;
  content.reserve(expected_size);
  std::array<char, 65536> chunk{};
  while (in.read(chunk.data(), chunk.size()).gcount() > 0) {
    content.append(chunk.data(), static_cast<std::size_t>(in.gcount()));
    check_file_size(source, content.size(), limit);
  }
  if (!in.eof()) {
    reject_file(source, "cannot be read: ", system_cause());
  }
  return content;
}

inline std::string read_all(const std::filesystem::path& path, std::size_t limit) {
  // Opening a folder fails on Windows as "Permission denied", and libc++ reads it as an empty file.
  if (std::error_code unknown; std::filesystem::is_directory(path, unknown)) {
    reject_file(path_text(path), "cannot be read: it is a folder; name a file");
  }
  std::ifstream in(path, std::ios::binary);
  if (!in) {
    reject_file(path_text(path), "cannot be opened: ", system_cause());
  }
  const std::uintmax_t size =
      std::filesystem::is_regular_file(path) ? std::filesystem::file_size(path) : 0;
  check_file_size(path_text(path), size, limit);
  return read_all(in, path_text(path), limit, static_cast<std::size_t>(size));
}

inline void write_all(std::ostream& out, std::string_view content) {
  if (!out.write(content.data(), static_cast<std::streamsize>(content.size())).flush()) {
    reject_file("stream", "cannot be written");
  }
}

}  // namespace bpnn::detail
