#pragma once

#include <bpnn/io/checkpoint.hpp>
#include <bpnn/io/json/checkpoint_format.hpp>
#include <bpnn/io/streams.hpp>

namespace bpnn::detail {

void write_checkpoint(const CheckpointContent& content, const std::filesystem::path& path) {
  replace_file(path, checkpoint_text(content));
}

void write_checkpoint(const CheckpointContent& content, std::ostream& out) {
  write_all(out, checkpoint_text(content));
}

void read_checkpoint(CheckpointContent& content, const std::filesystem::path& path) {
  parse_checkpoint(read_all(path, max_document_bytes), path_text(path), content);
}

void read_checkpoint(CheckpointContent& content, std::istream& in) {
  parse_checkpoint(read_all(in, "stream", max_document_bytes), "stream", content);
}

}  // namespace bpnn::detail
