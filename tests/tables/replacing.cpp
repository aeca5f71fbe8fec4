#include <sys/stat.h>

#include <bpnn/io/files.hpp>
#include <bpnn/io/streams.hpp>

#include "../support/shell.hpp"

namespace fs = std::filesystem;

TEST_CASE("a read-only file is not replaced") {
  const Folder folder;
  const fs::path path = folder.write("kept", "old");
  fs::permissions(path, fs::perms::owner_read | fs::perms::group_read | fs::perms::others_read);
  CHECK_REFUSES("read-only", bpnn::replace_file(path, "new"));
  CHECK_REFUSES("read-only", bpnn::check_replaceable(path));
  CHECK(contents(path) == "old");
  fs::permissions(path, fs::perms::owner_all);
}

TEST_CASE("several files are replaced only if all can be, and no draft is left") {
  const Folder folder;
  const fs::path first = folder.write("first", "old");
  CHECK_REFUSES("no folder",
                bpnn::replace_files({{first, "new"}, {folder / "absent/second", "2"}}));
  bpnn::check_replaceable(folder / "second");
  CHECK(contents(first) == "old");
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
  bpnn::replace_files({{first, "new\n"}, {folder / "second", "2"}});
  CHECK(contents(first) + contents(folder / "second") == "new\n2");
}

TEST_CASE("a path outside ASCII is written, and named in messages") {
  const Folder folder;
  const fs::path path = folder.path() / u8"grün 模型";
  CHECK_REFUSES("grün 模型: cannot be opened", bpnn::detail::read_all(path, 100));
  bpnn::replace_file(path, "old");
  bpnn::replace_file(path, "new");
  CHECK(bpnn::detail::read_all(path, 100) == "new");
}

#ifndef _WIN32
TEST_CASE("a link to a file that does not exist yet stays a link") {
  const Folder folder;
  fs::create_directory(folder / "links");
  fs::create_symlink("../target", folder / "links/link");
  bpnn::replace_file(folder / "links/link", "new");
  CHECK(fs::is_symlink(folder / "links/link"));
  CHECK(contents(folder / "target") == "new");
  fs::create_symlink("loop", folder / "loop");
  CHECK_REFUSES("loop", bpnn::replace_file(folder / "loop", "new"));
}

TEST_CASE("a replaced file keeps its owner, group and permissions") {
  const Folder folder;
  const fs::path path = folder.write("shared", "old");
  const bool is_root = geteuid() == 0;  // nobody else may give a file away
  const uid_t owner = is_root ? 1234 : geteuid();
  const gid_t group = is_root ? 4321 : getegid();
  REQUIRE(chown(path.c_str(), owner, group) == 0);
  REQUIRE(chmod(path.c_str(), 0640) == 0);
  bpnn::replace_file(path, "new");
  struct stat status {};
  REQUIRE(stat(path.c_str(), &status) == 0);
  CHECK(status.st_uid == owner);
  CHECK(status.st_gid == group);
  CHECK((status.st_mode & 0777U) == 0640);
}
#endif
