#pragma once

#include <array>
#include <bpnn/core/large_pages.hpp>
#include <bpnn/io/file_error.hpp>
#include <fstream>

// Reads and writes streams, and says why if that fails.
namespace bpnn::detail {

/// Fewer than `size` bytes only at the end.
inline std::size_t read_some(std::istream& in, const std::string& source, char* bytes,
                             std::size_t size) {
  if (!in.read(bytes, static_cast<std::streamsize>(size)) && !in.eof()) {
    reject_file(source, "cannot be read: ", system_cause());
  }
  return static_cast<std::size_t>(in.gcount());
}

inline std::string read_all(std::istream& in, const std::string& source, std::size_t limit,
                            std::size_t expected_size = 0) {
  std::string content;
  reserve_large(content, expected_size);
  std::array<char, 65536> chunk{};
  while (const std::size_t size = read_some(in, source, chunk.data(), chunk.size())) {
    content.append(chunk.data(), size);
    check_file_size(source, content.size(), limit);
  }
  return content;
}

inline std::ifstream open_to_read(const std::filesystem::path& path) {
  // Opening a folder fails on Windows as "Permission denied", and libc++ reads it as an empty file.
  if (std::error_code unknown; std::filesystem::is_directory(path, unknown)) {
    reject_file(path_text(path), "cannot be read: it is a folder; name a file");
  }
  std::ifstream in(path, std::ios::binary);
  if (!in) {
    reject_file(path_text(path), "cannot be opened: ", system_cause());
  }
  return in;
}

inline std::string read_all(const std::filesystem::path& path, std::size_t limit) {
  std::ifstream in = open_to_read(path);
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
