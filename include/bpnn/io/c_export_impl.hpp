#pragma once

#include <bpnn/io/c_export.hpp>
#include <bpnn/io/export/c/source.hpp>
#include <bpnn/io/streams.hpp>

namespace bpnn {

namespace detail {

inline CSource c_source(const Model& model, const ExportOptions& options) {
  check(options);
  if (options.single_precision) {
    check_fits_float(model);
  }
  return {model, options.name, options.single_precision, options.level};
}

}  // namespace detail

void check(const ExportOptions& options) {
  if (!std::isalpha(options.name[0], std::locale::classic()) ||
      !std::ranges::all_of(options.name, detail::is_identifier_character)) {
    detail::reject("name: expected a letter, then letters, digits or _, got \"", options.name, '"');
  }
  detail::require_positive("level", options.level);
  detail::require_fraction("level", options.level);
}

void check(const ExportOptions& options, const Dataset& data) {
  check(options);
  if (options.single_precision) {
    detail::check_fits_float(data);
  }
}

ExportSize export_c(const Model& model, const std::filesystem::path& path,
                    const ExportOptions& options) {
  detail::CSource source = detail::c_source(model, options);
  replace_file(path, source.header());
  return source.size();
}

ExportSize export_c(const Model& model, std::ostream& out, const ExportOptions& options) {
  detail::CSource source = detail::c_source(model, options);
  detail::write_all(out, source.header());
  return source.size();
}

}  // namespace bpnn
