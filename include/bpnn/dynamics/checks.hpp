#pragma once

#include <bpnn/core/checks.hpp>
#include <bpnn/dynamics/step_pass.hpp>
#include <bpnn/model/parts.hpp>

// Checks of a dynamic model's arguments and parts.
namespace bpnn::detail {

/// The rows of one or more signals, as a caller gave them.
struct SignalRows {
  std::size_t rows;
  std::size_t width;
  std::vector<double> values;

  const double* row(std::size_t r) const { return values.data() + r * width; }
  Samples<double> from(std::size_t first) const { return {row(first), {2, rows - first, width}}; }
};

inline void check_input_values(const std::string& name, const double* values, std::size_t rows,
                               std::size_t width) {
  for (std::size_t at = 0; at < rows * width; ++at) {
    if (!std::isfinite(values[at])) {
      reject(name, ": expected a finite input at every step, got ", values[at], " at row ",
             at / width, ", column ", at % width,
             " (counting from 0); fill it in, or cut the log there into two records");
    }
  }
}

inline void check_output_values(const std::string& name, const double* values, std::size_t rows,
                                std::size_t width) {
  for (std::size_t at = 0; at < rows * width; ++at) {
    if (std::isinf(values[at])) {
      reject(name, ": expected finite outputs, or NaN for a missing one, got ", values[at],
             " at row ", at / width, ", column ", at % width, " (counting from 0)");
    }
  }
}

/// A flat list is one column, unless the `width` must be another.
inline SignalRows signal_rows(const std::string& name, const Samples<double>& given,
                              std::optional<std::size_t> width = {}) {
  const Shape shape = width.value_or(1) == 1 ? given.shape().as_column() : given.shape();
  if (shape.rank == 0 || shape.rank > 2 || shape.columns != width.value_or(shape.columns)) {
    reject(name, ": expected a row for each step", width ? text(", of ", *width, " values") : "",
           ", got ", given.shape().describe());
  }
  std::vector<double> storage;
  const double* const values = shape.size() > 0 ? given.read(storage) : nullptr;
  return {shape.rows, shape.columns, {values, values + shape.size()}};
}

inline SignalRows input_rows(const std::string& name, const Samples<double>& given,
                             std::optional<std::size_t> width = {}) {
  SignalRows u = signal_rows(name, given, width);
  check_input_values(name, u.values.data(), u.rows, u.width);
  return u;
}

inline SignalRows output_rows(const std::string& name, const Samples<double>& given,
                              std::optional<std::size_t> width = {}) {
  SignalRows y = signal_rows(name, given, width);
  check_output_values(name, y.values.data(), y.rows, y.width);
  return y;
}

inline void validate(const DynamicNetwork& network, const DynamicParts& parts,
                     const std::string& name) {
  const auto is_known = [&](const LaggedValue& value) {
    return value.signal < parts.inputs + parts.outputs && value.lag <= max_lag &&
           (value.signal < parts.inputs || value.lag > 0);
  };
  if (network.values.empty() || network.values.size() > max_width ||
      !std::ranges::all_of(network.values, is_known)) {
    reject(name, ": expected values that name a signal and a lag of at most ", max_lag,
           ", which for an output is at least 1");
  }
  const std::size_t count = dynamic_parameters(network.values.size(), network.units, parts.outputs);
  if (network.units > max_width || network.parameters.size() != count ||
      !all_finite<double>(network.parameters)) {
    reject(name, ": expected ", count, " finite parameters, got ", network.parameters.size());
  }
}

inline void validate(const DynamicParts& parts) {
  require_count("outputs", parts.outputs, max_signals);
  require_count("inputs and outputs", std::min(parts.inputs, max_signals) + parts.outputs,
                max_signals);
  require_count("networks", parts.networks.size(), max_networks);
  const auto& [offset, scale] = parts.scaling;
  const auto are_sizes = [](const std::vector<double>& values) {
    return !values.empty() && all_finite<double>(values) && std::ranges::min(values) >= 0;
  };
  if (offset.size() != parts.inputs + parts.outputs || scale.size() != offset.size() ||
      !all_finite<double>(offset) || !are_sizes(scale)) {
    reject(
        "scaling: expected a finite offset, and a scale of zero or more, for each input and "
        "output");
  }
  for (std::size_t n = 0; n < parts.networks.size(); ++n) {
    validate(parts.networks[n], parts, text("networks[", n, ']'));
  }
  const auto is_share = [](double value) { return value >= 0 && value <= 1; };
  if (!is_share(parts.gain) || parts.trust.size() != parts.outputs ||
      !std::ranges::all_of(parts.trust, is_share)) {
    reject("gain and trust: expected numbers from 0 to 1, with a trust for each output");
  }
  if (parts.errors.size() != parts.outputs ||
      !std::ranges::all_of(parts.errors, [&](const RunErrors& errors) {
        return are_sizes(errors.sizes) && are_sizes(errors.scores);
      })) {
    reject("errors: expected sizes and scores of zero or more for each output");
  }
}

}  // namespace bpnn::detail
