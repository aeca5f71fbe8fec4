#pragma once

#include <array>
#include <atomic>
#include <bpnn/core/errors.hpp>
#include <bpnn/core/system.hpp>
#include <deque>
#include <fstream>
#include <system_error>
#include <vector>

namespace bpnn {

/// A file or stream could not be read, understood or written. The message names it and the cause.
class FileError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

namespace detail {

template <class... Parts>
[[noreturn]] BPNN_COLD void reject_file(const std::string& source, Parts... parts) {
  throw FileError(text("bpnn: ", source, ": ", parts...));
}

inline std::string system_cause() { return std::generic_category().message(errno); }

inline void check_file_size(const std::string& source, std::uintmax_t size, std::size_t limit) {
  if (size > limit) {
    reject_file(source, "larger than the limit of ", limit >> 20U, " MiB");
  }
}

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

inline bool write_to_disk(int file, std::string_view content) {
  while (!content.empty()) {
    const std::ptrdiff_t written = write_some(file, content);
    if (written < 0 && errno != EINTR) {
      return false;
    }
    content.remove_prefix(written < 0 ? 0 : static_cast<std::size_t>(written));
  }
  return sync_file(file);
}

/// The file that writing to `path` would change or create, even through a link to nothing yet.
inline std::filesystem::path written_file(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  constexpr int max_links = 40;  // as in Linux
  std::error_code unknown;
  fs::path file = fs::absolute(path, unknown);
  for (int links = 0; fs::is_symlink(file, unknown); ++links) {
    if (links == max_links) {
      reject_file(path_text(path), "cannot be written: its links form a loop");
    }
    file = file.parent_path() / fs::read_symlink(file);
  }
  return file;
}

/// A file's new content, whole and on the disk beside it. It is removed unless it is committed.
class PendingFile {
 public:
  PendingFile(const std::filesystem::path& path, std::string_view content)
      : name_(path_text(path)), target_(written_file(path)), draft_(target_) {
    check_target();
    static std::atomic<unsigned> attempts = 0;
    int file = -1;
    do {
      draft_.replace_filename(text(".bpnn-", process_id(), '-', attempts++, ".tmp"));
      file = create_file_like(draft_, target_);
    } while (file < 0 && errno == EEXIST);
    if (file < 0) {
      const char* const hint = errno == ENOENT ? " (there is no folder for it)" : "";
      reject_file(name_, "cannot be written: ", system_cause(), hint);
    }
    const bool written = write_to_disk(file, content);
    if (!close_file(file) || !written) {
      const std::string cause = system_cause();
      discard();
      reject_file(name_, "cannot be written: ", cause);
    }
  }
  ~PendingFile() { discard(); }
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  void commit() {
    std::error_code error;
    std::filesystem::rename(draft_, target_, error);
    if (error) {
      reject_file(name_, "cannot be written: ", error.message());
    }
    sync_folder(target_.parent_path());
  }

 private:
  void check_target() const {
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::file_status old = fs::status(target_, error);
    if (!target_.has_filename() || (fs::exists(old) && !fs::is_regular_file(old))) {
      reject_file(name_, "cannot be replaced: not a regular file");
    }
    if (!fs::status_known(old)) {
      reject_file(name_, "cannot be written: ", error.message());
    }
    // A rename ignores the file's permissions, and `may_write` is always true for root.
    constexpr fs::perms writable =
        fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    if (fs::exists(old) &&
        ((old.permissions() & writable) == fs::perms::none || !may_write(target_))) {
      reject_file(name_,
                  "cannot be replaced: it is read-only; make it writable, or choose another name");
    }
  }

  void discard() const {
    std::error_code gone;
    std::filesystem::remove(draft_, gone);
  }

  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path draft_;
};

}  // namespace detail

/// Writes `content` beside `path`, and renames it into place once it is whole and on the disk. A
/// failure throws `FileError`, and like a kill leaves any old file as it was. Links are followed, a
/// read-only file is refused, and the permissions are kept, as is the owner where that is allowed.
inline void replace_file(const std::filesystem::path& path, std::string_view content) {
  detail::PendingFile(path, content).commit();
}

/// One file for `replace_files`.
struct FileContent {
  std::filesystem::path path;  ///< Where it goes.
  std::string content;         ///< All of its bytes.
};

/// As `replace_file`, but no file is replaced until all are written.
inline void replace_files(const std::vector<FileContent>& files) {
  std::deque<detail::PendingFile> drafts;
  for (const FileContent& file : files) {
    drafts.emplace_back(file.path, file.content);
  }
  for (detail::PendingFile& draft : drafts) {
    draft.commit();
  }
}

/// Throws now what `replace_file` would throw for this path after long work. It changes nothing.
inline void check_replaceable(const std::filesystem::path& path) {
  const detail::PendingFile trial(path, "");
}

}  // namespace bpnn
