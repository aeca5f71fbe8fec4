#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <bpnn/core/errors.hpp>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace bpnn {

/// A file or stream could not be read, understood or written. The message names it and the cause.
class FileError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

namespace detail {

template <class... Parts>
[[noreturn, gnu::cold]] void reject_file(const std::string& source, Parts... parts) {
  throw FileError(text("bpnn: ", source, ": ", parts...));
}

inline std::string system_cause() { return std::generic_category().message(errno); }

inline void check_file_size(const std::string& source, std::uintmax_t size, std::size_t limit) {
  if (size > limit) {
    reject_file(source, "larger than the limit of ", limit >> 20U, " MiB");
  }
}

inline std::string read_all(std::istream& in, const std::string& source, std::size_t limit) {
  std::string content;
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
  std::ifstream in(path, std::ios::binary);
  if (!in) {
    reject_file(path.string(), "cannot be opened: ", system_cause());
  }
  if (std::filesystem::is_regular_file(path)) {
    check_file_size(path.string(), std::filesystem::file_size(path), limit);
  }
  return read_all(in, path.string(), limit);
}

inline void write_all(std::ostream& out, std::string_view content) {
  if (!out.write(content.data(), static_cast<std::streamsize>(content.size())).flush()) {
    reject_file("stream", "cannot be written");
  }
}

inline bool write_to_disk(int file, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = ::write(file, content.data(), content.size());
    if (written < 0 && errno != EINTR) {
      return false;
    }
    content.remove_prefix(written < 0 ? 0 : static_cast<std::size_t>(written));
  }
  return ::fsync(file) == 0;
}

}  // namespace detail

/// Writes `content` beside `path`, and renames it into place once it is whole and on the disk. A
/// failure throws `FileError`, and like a kill leaves any old file as it was. Links are followed,
/// and permissions kept.
inline void replace_file(const std::filesystem::path& path, std::string_view content) {
  namespace fs = std::filesystem;
  std::error_code unknown;
  const fs::file_status old = fs::status(path, unknown);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    detail::reject_file(path.string(), "cannot be replaced: not a regular file");
  }
  const fs::path target = fs::exists(old) ? fs::canonical(path) : path;

  static std::atomic<unsigned> attempts = 0;
  fs::path draft = target;
  int file = -1;
  do {
    draft.replace_filename(detail::text(".bpnn-", ::getpid(), '-', attempts++, ".tmp"));
    file = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  } while (file < 0 && errno == EEXIST);
  if (file < 0) {
    detail::reject_file(path.string(), "cannot be written: ", detail::system_cause());
  }
  if (fs::exists(old)) {
    fs::permissions(draft, old.permissions(), unknown);
  }
  const bool written = detail::write_to_disk(file, content);
  if (::close(file) != 0 || !written || ::rename(draft.c_str(), target.c_str()) != 0) {
    const std::string cause = detail::system_cause();
    fs::remove(draft, unknown);
    detail::reject_file(path.string(), "cannot be written: ", cause);
  }
}

}  // namespace bpnn
