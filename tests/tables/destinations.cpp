// Where a plain rename would lose something: streams, ACLs and other users' files.

#include <array>
#include <bpnn/io/files.hpp>
#include <bpnn/io/table.hpp>

#include "../support/shell.hpp"

TEST_CASE("an ordinary file is no stream, whether or not it exists") {
  const Folder folder;
  CHECK_FALSE(bpnn::is_stream(folder / "1"));
  CHECK_FALSE(bpnn::is_stream(folder.write("1", "old")));
}

#ifndef _WIN32

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/xattr.h>
#endif

namespace {

std::string descriptor_path(int file) { return "/dev/fd/" + std::to_string(file); }

std::string take_waiting(int file) {
  std::array<char, 100> bytes{};
  const ssize_t count = read(file, bytes.data(), bytes.size());
  return {bytes.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

}  // namespace

TEST_CASE("a descriptor is written to at its own position, and its file is not replaced") {
  for (const int how : {O_APPEND, 0}) {
    const Folder folder;
    const int log = open(folder.write("log", "").c_str(), O_WRONLY | how);
    std::filesystem::create_symlink(descriptor_path(log), folder / "link");
    CHECK(bpnn::is_stream(folder / "link"));
    CHECK_FALSE(bpnn::is_stream(folder / "log"));
    REQUIRE(write(log, "a", 1) == 1);
    bpnn::check_replaceable(folder / "link");
    bpnn::replace_file(folder / "link", "b");
    REQUIRE(write(log, "c", 1) == 1);
    close(log);
    CHECK(contents(folder / "log") == "abc");
    CHECK_REFUSES("closed or read-only", bpnn::check_replaceable(descriptor_path(log)));
  }
}

TEST_CASE("a named pipe gets its content only once the files are ready, and stays a pipe") {
  const Folder folder;
  const std::filesystem::path fifo = folder / "fifo";
  REQUIRE(mkfifo(fifo.c_str(), 0600) == 0);
  bpnn::check_replaceable(fifo);  // it would block if it opened the pipe
  const int reader = open(fifo.c_str(), O_RDONLY | O_NONBLOCK);
  CHECK_REFUSES("no folder", bpnn::replace_files({{fifo, "early"}, {folder / "absent/b", "b"}}));
  bpnn::replace_file(fifo, "whole");
  CHECK(take_waiting(reader) == "whole");
  close(reader);
  CHECK(std::filesystem::is_fifo(fifo));
}

TEST_CASE("a pipe may be the table") {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  bpnn::replace_file(descriptor_path(ends[1]), "a,b\n1,2\n3,4\n");
  close(ends[1]);
  CHECK(bpnn::read_table(descriptor_path(ends[0])).rows() == 2);
  close(ends[0]);
}

// Only root can make a file for another user.
TEST_CASE("another user's file is written in place" * doctest::skip(geteuid() != 0)) {
  for (const mode_t sticky : {0, S_ISVTX}) {
    const Folder folder;
    const std::filesystem::path path = folder.write("theirs", "old and longer");
    REQUIRE(chmod(folder.path().c_str(), 0777 | sticky) == 0);
    REQUIRE(chmod(path.c_str(), 0666) == 0);
    REQUIRE(seteuid(1234) == 0);
    CHECK_NOTHROW(bpnn::replace_file(path, "new"));
    REQUIRE(seteuid(0) == 0);
    struct stat status {};
    REQUIRE(stat(path.c_str(), &status) == 0);
    CHECK(status.st_uid == 0);
    CHECK(contents(path) == "new");
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
  }
}

#ifdef __linux__
TEST_CASE("a replaced file keeps its ACL, and gains none from its folder") {
  struct Entry {
    std::uint16_t tag;
    std::uint16_t rights;
    std::uint32_t id = ~0U;
  };
  // user::rw-, a named user with rw-, group::---, mask::rw- and other::---
  const struct {
    std::uint32_t version = 2;
    std::array<Entry, 5> entries{{{1, 6}, {2, 6, geteuid()}, {4, 0}, {16, 6}, {32, 0}}};
  } acl;
  constexpr const char* access_acl = "system.posix_acl_access";
  const auto acl_of = [&](const std::filesystem::path& path) {
    std::string bytes(100, '\0');
    bytes.resize(std::max<ssize_t>(0, getxattr(path.c_str(), access_acl, bytes.data(), 100)));
    return bytes;
  };

  const Folder folder;
  const std::filesystem::path listed = folder.write("listed", "old");
  const std::filesystem::path plain = folder.write("plain", "old");
  if (setxattr(listed.c_str(), access_acl, &acl, sizeof(acl), 0) != 0) {
    REQUIRE(errno == ENOTSUP);
    MESSAGE("skipped: this file system has no ACLs");
    return;
  }
  const std::string before = acl_of(listed);
  bpnn::replace_file(listed, "new");
  CHECK(acl_of(listed) == before);

  REQUIRE(setxattr(folder.path().c_str(), "system.posix_acl_default", &acl, sizeof(acl), 0) == 0);
  bpnn::replace_file(plain, "new");
  CHECK(acl_of(plain).empty());
}
#endif

#endif
