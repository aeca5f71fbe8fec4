#pragma once

#include <bpnn/io/c_export.hpp>
#include <bpnn/io/export/c/dynamics.hpp>
#include <bpnn/io/export/c/source.hpp>
#include <bpnn/io/export/integer/source.hpp>
#include <bpnn/io/streams.hpp>

namespace bpnn {

namespace detail {

inline CHeader c_header(const Model& model, const ExportOptions& options) {
  check(options);
  if (options.integer) {
    return IntegerSource(model, options.name, options.level).header();
  }
  if (options.single_precision) {
    check_fits_float(model);
  }
  return CSource(model, options.name, options.single_precision, options.level).header();
}

inline CHeader c_header(const DynamicModel& model, const ExportOptions& options) {
  check(options);
  if (options.integer) {
    reject("integer: a dynamic model has no integer form; export it in float or double");
  }
  return dynamics_header(model.parts(), options.name, {options.single_precision});
}

inline ExportSize write_header(const CHeader& header, const std::filesystem::path& path) {
  replace_file(path, header.content);
  return header.size;
}

inline ExportSize write_header(const CHeader& header, std::ostream& out) {
  write_all(out, header.content);
  return header.size;
}

}  // namespace detail

void check(const ExportOptions& options) {
  if (!std::isalpha(options.name[0], std::locale::classic()) ||
      !std::ranges::all_of(options.name, detail::is_identifier_character)) {
    detail::reject("name: expected a letter, then letters, digits or _, got \"", options.name, '"');
  }
  if (options.integer && options.single_precision) {
    detail::reject("integer: expected integers or float, got both; choose one");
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
  return detail::write_header(detail::c_header(model, options), path);
}

ExportSize export_c(const Model& model, std::ostream& out, const ExportOptions& options) {
  return detail::write_header(detail::c_header(model, options), out);
}

ExportSize export_c(const DynamicModel& model, const std::filesystem::path& path,
                    const ExportOptions& options) {
  return detail::write_header(detail::c_header(model, options), path);
}

ExportSize export_c(const DynamicModel& model, std::ostream& out, const ExportOptions& options) {
  return detail::write_header(detail::c_header(model, options), out);
}

}  // namespace bpnn
