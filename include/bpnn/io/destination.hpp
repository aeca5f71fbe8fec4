#pragma once

#include <bpnn/core/file_system.hpp>
#include <bpnn/io/file_error.hpp>
#include <charconv>
#include <optional>

namespace bpnn::detail {

/// Where a path that is to be written leads.
struct Destination {
  std::string name;               // for messages
  std::filesystem::path file;     // behind any links, and perhaps not there yet
  std::optional<int> descriptor;  // of this process, for a path such as /dev/stdout
  bool is_stream;                 // a descriptor, device or pipe, which nothing may replace

  explicit Destination(const std::filesystem::path& path) : name(path_text(path)) {
    namespace fs = std::filesystem;
    std::error_code unknown;
    file = fs::absolute(path, unknown);
    const fs::file_status status = fs::status(file, unknown);
    const bool is_device = fs::is_character_file(status) || fs::is_fifo(status);
    follow_links();
    is_stream = descriptor || is_device;
    if (is_device) {
      file = path;  // a link to a pipe without a name works only if the system follows it
    }
  }

  template <class... Parts>
  [[noreturn]] void reject_write(Parts... cause) const {
    reject_file(name, "cannot be written: ", cause...);
  }

  /// Opens nothing, since closing a named pipe would end its reader's input.
  void check() const {
    namespace fs = std::filesystem;
    if (is_stream) {
      if (descriptor ? !is_open_for_writing(*descriptor) : !may_write(file)) {
        reject_write("it is closed or read-only; choose another name");
      }
      return;
    }
    std::error_code error;
    const fs::file_status old = fs::status(file, error);
    if (!file.has_filename() || (fs::exists(old) && !fs::is_regular_file(old))) {
      reject_file(name, "cannot be replaced: not a regular file");
    }
    if (!fs::status_known(old)) {
      reject_write(error.message());
    }
    // A rename ignores the file's permissions, and `may_write` is always true for root.
    constexpr fs::perms writable =
        fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    if (fs::exists(old) &&
        ((old.permissions() & writable) == fs::perms::none || !may_write(file))) {
      reject_file(name,
                  "cannot be replaced: it is read-only; make it writable, or choose another name");
    }
  }

  /// Writes to a stream. A descriptor is not opened anew by its name, which would give it a second
  /// position, so that the program's other output would overwrite this.
  void send(std::string_view content) const {
    const int stream = descriptor ? duplicate(*descriptor) : open_existing(file, O_APPEND);
    if (stream < 0 || !close_after(write_whole(stream, content), stream)) {
      reject_write(system_cause());
    }
  }

 private:
  void follow_links() {
    namespace fs = std::filesystem;
    constexpr int max_links = 40;  // as in Linux
    std::error_code unknown;
    for (int links = 0; links <= max_links; ++links) {
      descriptor = named_descriptor();
      if (descriptor || !fs::is_symlink(file, unknown)) {
        return;
      }
      file = file.parent_path() / fs::read_symlink(file);
    }
    reject_write("its links form a loop");
  }

  std::optional<int> named_descriptor() const {
    const std::string digits = path_text(file.filename());
    const char* const end = digits.data() + digits.size();
    int number = 0;
    const auto [stop, error] = std::from_chars(digits.data(), end, number);
    std::error_code unknown;
    return error == std::errc() && stop == end &&
                   std::filesystem::equivalent(file.parent_path(), "/dev/fd", unknown)
               ? std::optional(number)
               : std::nullopt;
  }
};

}  // namespace bpnn::detail
