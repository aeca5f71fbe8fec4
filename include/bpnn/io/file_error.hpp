#pragma once

#include <bpnn/core/errors.hpp>
#include <cerrno>
#include <filesystem>
#include <system_error>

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

template <class... Parts>
[[noreturn]] void reject_cell(const std::string& source, std::size_t line, std::size_t column,
                              Parts... parts) {
  reject_file(source, "line ", line, ", column ", column + 1, ": ", parts...);
}

inline std::string system_cause() { return std::generic_category().message(errno); }

inline void check_file_size(const std::string& source, std::uintmax_t size, std::size_t limit) {
  if (size > limit) {
    reject_file(source, "larger than the limit of ", limit >> 20U, " MiB");
  }
}

/// A path for messages, in UTF-8. On Windows `string()` may throw for letters outside the code
/// page.
inline std::string path_text(const std::filesystem::path& path) {
  const std::u8string utf8 = path.u8string();
  return {utf8.begin(), utf8.end()};
}

}  // namespace detail

}  // namespace bpnn
