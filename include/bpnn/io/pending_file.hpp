#pragma once

#include <atomic>
#include <bpnn/core/file_access.hpp>
#include <bpnn/io/destination.hpp>
#include <utility>

namespace bpnn::detail {

/// A file's new content, whole and on the disk beside it. It is removed unless it is committed.
class PendingFile {
 public:
  /// `content` must outlive it.
  PendingFile(Destination target, std::string_view content)
      : target_(std::move(target)), content_(content), draft_(target_.file) {
    std::error_code unknown;
    const bool has_old = std::filesystem::exists(target_.file, unknown);
    const int file = create_draft(has_old);
    in_place_ = has_old && !copy_access(target_.file, file);
    if (!store(file)) {
      const std::string cause = system_cause();
      discard();
      target_.reject_write(cause);
    }
  }
  ~PendingFile() { discard(); }
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  void commit() {
    std::error_code error;
    if (!in_place_) {
      std::filesystem::rename(draft_, target_.file, error);
    }
    if (in_place_ || error == std::errc::device_or_resource_busy) {  // a mounted file is busy
      overwrite();
    } else if (error) {
      target_.reject_write(error.message());
    } else {
      sync_folder(target_.file.parent_path());
    }
  }

 private:
  int create_draft(bool is_private) {
    static std::atomic<unsigned> attempts = 0;
    int file = -1;
    do {
      draft_.replace_filename(text(".bpnn-", process_id(), '-', attempts++, ".tmp"));
      file = create_file(draft_, is_private);
    } while (file < 0 && errno == EEXIST);
    if (file < 0) {
      const char* const hint = errno == ENOENT ? " (there is no folder for it)"
                               : errno == EACCES || errno == EROFS
                                   ? " (saving needs a folder in which a new file may be made)"
                                   : "";
      target_.reject_write(system_cause(), hint);
    }
    return file;
  }

  bool store(int file) const {
    return file >= 0 && close_after(write_whole(file, content_) && sync_file(file), file);
  }

  /// A failure may leave the file in part, so the draft then stays.
  void overwrite() {
    if (!store(open_existing(target_.file, O_TRUNC))) {
      const std::string cause = system_cause();
      target_.reject_write(cause, "; its new content is kept in ",
                           path_text(std::exchange(draft_, {})));
    }
  }

  void discard() const {
    std::error_code gone;
    std::filesystem::remove(draft_, gone);
  }

  Destination target_;
  std::string_view content_;
  std::filesystem::path draft_;
  /// The draft could not be given the old file's owner or rights. That includes another user's file
  /// in a sticky folder, which forbids the rename.
  bool in_place_ = false;
};

}  // namespace bpnn::detail
