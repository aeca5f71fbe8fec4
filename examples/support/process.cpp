#include "process.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <sys/stat.h>
#else
#include <spawn.h>
#include <sys/wait.h>

extern char** environ;  // only some systems declare it
#endif

#include <array>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>
#include <stdexcept>

namespace example {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// A program's standard input, output and error, each at the index of its file descriptor.
using Streams = std::array<File, 3>;

#ifdef _WIN32

/// Here std::tmpfile writes to the root of the drive, which only an administrator may do.
File temporary_file() {
  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("bpnn-" + std::to_string(std::random_device()()));
  const int file = _wopen(path.c_str(), _O_RDWR | _O_CREAT | _O_EXCL | _O_BINARY | _O_TEMPORARY,
                          _S_IREAD | _S_IWRITE);
  return File(file < 0 ? nullptr : _fdopen(file, "w+b"));
}

/// The program inherits our standard streams, so they are swapped while it runs.
std::optional<int> exit_status(std::string name, const Streams& streams) {
  std::fflush(nullptr);
  std::array<int, 3> ours{};
  for (int i = 0; i < 3; ++i) {
    ours[i] = _dup(i);
    _dup2(_fileno(streams[i].get()), i);
  }
  const std::array<char*, 2> arguments{name.data(), nullptr};
  const auto status = static_cast<int>(_spawnvp(_P_WAIT, name.c_str(), arguments.data()));
  for (int i = 0; i < 3; ++i) {
    _dup2(ours[i], i);
    _close(ours[i]);
  }
  return status == -1 ? std::nullopt : std::optional(status);
}

#else

File temporary_file() { return File(std::tmpfile()); }

std::optional<int> exit_status(std::string name, const Streams& streams) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (int i = 0; i < 3; ++i) {
    posix_spawn_file_actions_adddup2(&files, fileno(streams[i].get()), i);
  }
  const std::array<char*, 2> arguments{name.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawnp(&child, name.c_str(), &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    return std::nullopt;
  }
  int status = 0;
  return waitpid(child, &status, 0) < 0 ? -1 : status;
}

#endif

std::string read_from_start(const File& file) {
  std::fseek(file.get(), 0, SEEK_END);
  std::string bytes(std::ftell(file.get()), '\0');
  std::rewind(file.get());
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  return bytes;
}

}  // namespace

std::optional<std::string> run_program(const std::string& name, const std::string& input) {
  const Streams streams{temporary_file(), temporary_file(), temporary_file()};
  const auto& [in, out, errors] = streams;
  if (!in || !out || !errors || std::fputs(input.c_str(), in.get()) < 0 ||
      std::fseek(in.get(), 0, SEEK_SET) != 0) {
    throw std::runtime_error("cannot write a temporary file for " + name);
  }
  const std::optional<int> status = exit_status(name, streams);
  if (status && *status != 0) {
    throw std::runtime_error(name + " failed:\n" + read_from_start(errors));
  }
  return status ? std::optional(read_from_start(out)) : std::nullopt;
}

}  // namespace example
