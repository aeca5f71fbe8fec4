#pragma once

// Who may use a file, which each operating system records in its own way.

#include <bpnn/core/file_system.hpp>
#include <string>

#ifdef __linux__
#include <sys/xattr.h>
#elif defined(__APPLE__)
#include <copyfile.h>
#endif

namespace bpnn::detail {

#ifdef __linux__

inline bool copy_acl(const std::filesystem::path& old, int file) {
  constexpr const char* name = "system.posix_acl_access";
  std::string acl(65536, '\0');  // the most that an attribute holds
  const ssize_t size = ::getxattr(old.c_str(), name, acl.data(), acl.size());
  if (size >= 0) {
    return ::fsetxattr(file, name, acl.data(), static_cast<std::size_t>(size), 0) == 0;
  }
  const bool has_none = errno == ENODATA || errno == ENOTSUP;
  ::fremovexattr(file, name);  // the folder may have passed one on
  return has_none;
}

#elif defined(__APPLE__)

inline bool copy_acl(const std::filesystem::path& old, int file) {
  const int source = ::open(old.c_str(), O_RDONLY | O_CLOEXEC);
  return source >= 0 && close_after(::fcopyfile(source, file, nullptr, COPYFILE_ACL) == 0, source);
}

#else

inline bool copy_acl(const std::filesystem::path& /*old*/, int /*file*/) { return true; }

#endif

#ifdef _WIN32

/// A new file takes its access rights from its folder.
inline bool copy_access(const std::filesystem::path& /*old*/, int /*file*/) { return true; }

#else

/// Gives an open file the owner, group, ACL and permissions of `old`. False if this process cannot.
inline bool copy_access(const std::filesystem::path& old, int file) {
  struct stat wanted {};
  struct stat present {};
  if (::stat(old.c_str(), &wanted) != 0 || ::fstat(file, &present) != 0) {
    return false;
  }
  const bool same_owners = present.st_uid == wanted.st_uid && present.st_gid == wanted.st_gid;
  if (!(same_owners || ::fchown(file, wanted.st_uid, wanted.st_gid) == 0) || !copy_acl(old, file)) {
    return false;
  }
  ::fchmod(file, wanted.st_mode & 0777);  // it fails where all files have one mode, as on FAT
  return true;
}

#endif

}  // namespace bpnn::detail
