#pragma once

#include <bpnn/io/export/c_source.hpp>
#include <bpnn/io/files.hpp>

namespace bpnn {

/// Settings of `export_c`.
struct ExportOptions {
  std::string name = "model";     ///< A C identifier. It begins every name, as in `model_predict`.
  bool single_precision = false;  ///< `float` throughout, in place of `double`.
};

namespace detail {

/// A float cannot tell apart values that differ little beside their size, or that are tiny.
inline void check_fits_float(const char* kind, std::size_t index, double offset, double scale) {
  if (scale > 0 && (scale < 1e-4 * std::abs(offset) || scale < 1e-30)) {
    reject("export_c: ", kind, ' ', index, " varies by ", scale, " about ", offset,
           ", too finely for float; export in double");
  }
}

inline std::string c_header(const Model& model, const ExportOptions& options) {
  const auto is_letter = [](char c) { return std::isalpha(c, std::locale::classic()); };
  const auto is_allowed = [](char c) {
    return std::isalnum(c, std::locale::classic()) || c == '_';
  };
  if (!is_letter(options.name[0]) || !std::ranges::all_of(options.name, is_allowed)) {
    reject("name: expected a letter, then letters, digits or _, got \"", options.name, '"');
  }
  if (options.single_precision) {
    for (const Member& member : model.parts().members) {
      for (const InputEncoding& one : member.encoder.inputs) {
        check_fits_float("input", one.input, one.centre, one.scale);
      }
      for (const TargetEncoding& one : member.encoder.targets) {
        check_fits_float("output", one.output, one.offset, one.scale);
      }
    }
  }
  return CSource(model, options.name, options.single_precision).header();
}

}  // namespace detail

/// Writes one C99 header that computes `model.predict`, scaling included. As safe as `save`.
inline void export_c(const Model& model, const std::filesystem::path& path,
                     const ExportOptions& options = {}) {
  replace_file(path, detail::c_header(model, options));
}

/// The same to a stream.
inline void export_c(const Model& model, std::ostream& out, const ExportOptions& options = {}) {
  detail::write_all(out, detail::c_header(model, options));
}

}  // namespace bpnn
