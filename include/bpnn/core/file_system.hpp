#pragma once

// What differs between operating systems in writing files. On Windows it needs only the C runtime,
// which spares users the macros of <windows.h>.

#include <fcntl.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <io.h>
#include <process.h>
#else
#include <unistd.h>
#endif

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <string_view>

// A function that fails leaves the cause in errno.
namespace bpnn::detail {

#ifdef _WIN32

inline long process_id() { return ::_getpid(); }

inline bool may_write(const std::filesystem::path& path) {
  constexpr int write_access = 2;
  return ::_waccess(path.c_str(), write_access) == 0;
}

/// No path names a descriptor here.
inline bool is_open_for_writing(int /*file*/) { return false; }

inline int duplicate(int file) { return ::_dup(file); }

inline int create_file(const std::filesystem::path& path, bool /*is_private*/) {
  return ::_wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT,
                  _S_IREAD | _S_IWRITE);
}

inline int open_existing(const std::filesystem::path& path, int how) {
  return ::_wopen(path.c_str(), _O_WRONLY | _O_BINARY | _O_NOINHERIT | how);
}

inline std::ptrdiff_t write_some(int file, std::string_view content) {
  constexpr std::size_t most = 1U << 30U;  // the count must fit an int
  return ::_write(file, content.data(), static_cast<unsigned>(std::min(content.size(), most)));
}

inline bool sync_file(int file) { return ::_commit(file) == 0; }

inline bool close_file(int file) { return ::_close(file) == 0; }

/// The C runtime cannot open a folder, and NTFS keeps a journal of renames.
inline void sync_folder(const std::filesystem::path& /*folder*/) {}

#else

inline long process_id() { return ::getpid(); }

inline bool may_write(const std::filesystem::path& path) {
  return ::access(path.c_str(), W_OK) == 0;
}

inline bool is_open_for_writing(int file) {
  const int flags = ::fcntl(file, F_GETFL);
  return flags >= 0 && (flags & O_ACCMODE) != O_RDONLY;
}

inline int duplicate(int file) { return ::fcntl(file, F_DUPFD_CLOEXEC, 0); }

/// Opens a new file for writing, or returns -1, also if it exists.
inline int create_file(const std::filesystem::path& path, bool is_private) {
  return ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_private ? 0600 : 0666);
}

/// Opens for writing, or returns -1. `how` is `O_APPEND` or `O_TRUNC`.
inline int open_existing(const std::filesystem::path& path, int how) {
  return ::open(path.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC | how);
}

/// The number of bytes written, or -1.
inline std::ptrdiff_t write_some(int file, std::string_view content) {
  return ::write(file, content.data(), content.size());
}

inline bool sync_file(int file) { return ::fsync(file) == 0; }

inline bool close_file(int file) { return ::close(file) == 0; }

/// Makes a rename in the folder survive a power cut, where the file system can.
inline void sync_folder(const std::filesystem::path& folder) {
  if (const int file = ::open(folder.c_str(), O_RDONLY | O_CLOEXEC); file >= 0) {
    ::fsync(file);
    ::close(file);
  }
}

#endif

inline bool write_whole(int file, std::string_view content) {
  while (!content.empty()) {
    const std::ptrdiff_t written = write_some(file, content);
    if (written < 0 && errno != EINTR) {
      return false;
    }
    content.remove_prefix(written < 0 ? 0 : static_cast<std::size_t>(written));
  }
  return true;
}

/// Closes the file in any case. True if both that and the work before it succeeded.
inline bool close_after(bool succeeded, int file) { return close_file(file) && succeeded; }

}  // namespace bpnn::detail
