#pragma once

#include <bpnn/io/files.hpp>
#include <bpnn/io/pending_file.hpp>
#include <deque>

namespace bpnn {

namespace detail {

/// Contents that are held back until all of them are ready.
class PendingWrites {
 public:
  /// `content` must outlive it.
  void add(const std::filesystem::path& path, std::string_view content) {
    Destination target(path);
    target.check();
    if (target.is_stream) {
      streams_.emplace_back(std::move(target), content);
    } else {
      files_.emplace_back(std::move(target), content);
    }
  }

  /// Streams come last, since a pipe may block for ever, or end the program if its reader has gone.
  void commit() {
    for (; !files_.empty(); files_.pop_front()) {
      files_.front().commit();
    }
    for (const auto& [stream, content] : streams_) {
      stream.send(content);
    }
  }

 private:
  std::deque<PendingFile> files_;
  std::vector<std::pair<Destination, std::string_view>> streams_;
};

}  // namespace detail

void replace_file(const std::filesystem::path& path, std::string_view content) {
  detail::PendingWrites writes;
  writes.add(path, content);
  writes.commit();
}

void replace_files(const std::vector<FileContent>& files) {
  detail::PendingWrites writes;
  for (const FileContent& file : files) {
    writes.add(file.path, file.content);
  }
  writes.commit();
}

void check_replaceable(const std::filesystem::path& path) { detail::PendingWrites().add(path, ""); }

bool is_stream(const std::filesystem::path& path) { return detail::Destination(path).is_stream; }

}  // namespace bpnn
