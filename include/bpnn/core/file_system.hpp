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

/// A new file takes its access rights from its folder.
inline int create_file_like(const std::filesystem::path& path,
                            const std::filesystem::path& /*old*/) {
  return ::_wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT,
                  _S_IREAD | _S_IWRITE);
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

/// Opens a new file for writing, or returns -1, also if it exists. If there is a file `old`, the
/// new one gets its permissions, and its owner and group as far as this process may give them.
inline int create_file_like(const std::filesystem::path& path, const std::filesystem::path& old) {
  struct stat status {};
  const bool inherits = ::stat(old.c_str(), &status) == 0;
  const int file =
      ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, inherits ? 0600 : 0666);
  if (file >= 0 && inherits) {
    const bool same_group = ::fchown(file, status.st_uid, status.st_gid) == 0 ||
                            ::fchown(file, static_cast<uid_t>(-1), status.st_gid) == 0;
    // Another group gets no more rights than everybody had.
    const mode_t denied = same_group ? 0 : ~(status.st_mode << 3U) & S_IRWXG;
    ::fchmod(file, status.st_mode & 0777 & ~denied);
  }
  return file;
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

}  // namespace bpnn::detail
