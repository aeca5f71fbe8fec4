#pragma once

// The functions of table.hpp that read a whole table. The reader itself builds on the others.

#include <bpnn/io/csv/decimal_marks.hpp>
#include <bpnn/io/csv/reader.hpp>
#include <bpnn/io/streams.hpp>

namespace bpnn {

Table::Table(std::string content, std::string source, const TableOptions& options)
    : source_(std::move(source)) {
  detail::check_file_size(source_, content.size(), max_table_bytes);
  detail::TableReader reader(source_, options);
  reader.add(std::move(content), true);
  *this = reader.finish();
  if (!options.decimal && detail::DecimalMarks::are_in_doubt(*this, reader.separator())) {
    detail::DecimalMarks marks;
    marks.add(*this);
    marks.apply(*this, reader.separator());
  }
}

Table read_table(const std::filesystem::path& path, const TableOptions& options) {
  return {detail::read_all(path, max_table_bytes), detail::path_text(path), options};
}

Table read_table(std::istream& in, const TableOptions& options, const std::string& source) {
  return {detail::read_all(in, source, max_table_bytes), source, options};
}

}  // namespace bpnn
