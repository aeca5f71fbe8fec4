#pragma once

#include <bpnn/io/files.hpp>
#include <bpnn/io/pending_file.hpp>
#include <deque>

namespace bpnn {

void replace_file(const std::filesystem::path& path, std::string_view content) {
  detail::PendingFile(path, content).commit();
}

void replace_files(const std::vector<FileContent>& files) {
  std::deque<detail::PendingFile> drafts;
  for (const FileContent& file : files) {
    drafts.emplace_back(file.path, file.content);
  }
  for (detail::PendingFile& draft : drafts) {
    draft.commit();
  }
}

void check_replaceable(const std::filesystem::path& path) {
  const detail::PendingFile trial(path, "");
}

}  // namespace bpnn
