#pragma once

#include <atomic>
#include <bpnn/core/file_system.hpp>
#include <bpnn/io/file_error.hpp>

namespace bpnn::detail {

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

}  // namespace bpnn::detail
