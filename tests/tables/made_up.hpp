#pragma once

#include <bpnn/data/encode.hpp>
#include <bpnn/io/table.hpp>

#include "../support/checks.hpp"

using Texts = std::vector<std::string>;

inline bpnn::Table table_of(const std::string& content, const bpnn::TableOptions& options = {}) {
  return {content, "data.csv", options};
}

/// One line of comma-separated values.
template <class First, class... Rest>
std::string csv_line(const First& first, const Rest&... rest) {
  return bpnn::detail::text(first, bpnn::detail::text(',', rest)..., '\n');
}

/// A table whose row `i` is `line_of(i)`.
template <class Line>
bpnn::Table made_up(const std::string& header, int rows, Line line_of) {
  std::string content = header + '\n';
  for (int i = 0; i < rows; ++i) {
    content += line_of(i);
  }
  return table_of(content);
}

/// Numbers in [0, 1) that neither repeat nor count.
inline double scatter(int i) { return std::fmod(0.618034 * (i + 1), 1); }

inline Texts input_names(const bpnn::Dataset& data) {
  return bpnn::detail::column_names(data.schema.inputs);
}

inline bool has_notice(const bpnn::Dataset& data, const std::string& part) {
  return std::ranges::any_of(data.notices, [&](const auto& one) { return contains(one, part); });
}

/// The values as text, in which NaN equals NaN.
inline std::string printed(const bpnn::Array<double>& values) {
  std::string all;
  for (const double value : values) {
    all += (all.empty() ? "" : " ") + (std::isnan(value) ? "?" : bpnn::detail::text(value));
  }
  return all;
}
