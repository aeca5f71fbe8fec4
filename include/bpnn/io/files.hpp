#pragma once

#include <bpnn/core/hide_macros.inc>

#include <bpnn/io/file_error.hpp>
#include <string_view>
#include <vector>

namespace bpnn {

/// Writes `content` beside `path`, and renames it into place once it is whole and on the disk. A
/// failure throws `FileError`, and like a kill leaves any old file as it was. Links are followed, a
/// read-only file is refused, and the owner, permissions and ACL are kept.
///
/// Where a rename cannot do that, as for a mounted file or another user's, the file is overwritten
/// once the copy beside it is whole. A stream (see `is_stream`) is written to, and never emptied.
BPNN_API void replace_file(const std::filesystem::path& path, std::string_view content);

/// One file for `replace_files`.
struct FileContent {
  std::filesystem::path path;  ///< Where it goes.
  std::string content;         ///< All of its bytes.
};

/// As `replace_file`, but no file is replaced until all are written, and streams come last.
BPNN_API void replace_files(const std::vector<FileContent>& files);

/// Throws now what `replace_file` would throw for this path after long work. It changes nothing.
BPNN_API void check_replaceable(const std::filesystem::path& path);

/// Whether the path leads to a pipe, to a device such as /dev/null, or to an open descriptor such
/// as /dev/stdout, even one that is redirected to a file.
BPNN_API bool is_stream(const std::filesystem::path& path);

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/io/files_impl.hpp>
#endif

#include <bpnn/core/restore_macros.inc>
