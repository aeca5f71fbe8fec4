#pragma once

#include <bpnn/io/export/c/source.hpp>
#include <bpnn/io/files.hpp>

namespace bpnn {

/// Settings of `export_c`.
struct ExportOptions {
  std::string name = "model";     ///< A C identifier. It begins every name, as in `model_predict`.
  bool single_precision = false;  ///< `float` throughout, in place of `double`.
  double level = 0.95;            ///< The share of new measurements within `NAME_interval`.
};

/// Throws `std::invalid_argument` for options that `export_c` would refuse with any model.
inline void check(const ExportOptions& options) {
  if (!std::isalpha(options.name[0], std::locale::classic()) ||
      !std::ranges::all_of(options.name, detail::is_identifier_character)) {
    detail::reject("name: expected a letter, then letters, digits or _, got \"", options.name, '"');
  }
  detail::require_positive("level", options.level);
  detail::require_fraction("level", options.level);
}

/// The same before fitting `data`. With `single_precision` it also refuses a column that a `float`
/// cannot hold. `export_c` can still refuse what only the fitted model shows.
inline void check(const ExportOptions& options, const Dataset& data) {
  check(options);
  if (options.single_precision) {
    detail::check_fits_float(data);
  }
}

namespace detail {

inline CSource c_source(const Model& model, const ExportOptions& options) {
  check(options);
  if (options.single_precision) {
    check_fits_float(model);
  }
  return {model, options.name, options.single_precision, options.level};
}

}  // namespace detail

/// Writes one C99 header that computes all that the model does but its Jacobian, and returns the
/// memory that it needs. As safe as `save`.
inline ExportSize export_c(const Model& model, const std::filesystem::path& path,
                           const ExportOptions& options = {}) {
  detail::CSource source = detail::c_source(model, options);
  replace_file(path, source.header());
  return source.size();
}

/// The same to a stream.
inline ExportSize export_c(const Model& model, std::ostream& out,
                           const ExportOptions& options = {}) {
  detail::CSource source = detail::c_source(model, options);
  detail::write_all(out, source.header());
  return source.size();
}

}  // namespace bpnn
