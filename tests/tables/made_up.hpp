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

/// The column x holds the `cells`, over and over, until there are this many `rows`.
inline bpnn::Dataset dataset_of(const Texts& cells, std::size_t rows = 0,
                                const bpnn::TableOptions& reading = {},
                                bpnn::DatasetOptions options = {}) {
  std::string content = "x\ty\n";
  for (std::size_t i = 0; i < std::max(rows, cells.size()); ++i) {
    content += cells[i % cells.size()] + '\t' + std::to_string(i % 7) + '\n';
  }
  options.targets = {"y"};
  return bpnn::dataset(table_of(content, reading), options);
}

/// A model of these columns that always predicts 0, and had no gaps in training.
inline bpnn::Model blank_model(const bpnn::Dataset& data) {
  const bpnn::Mlp::Layer zeros{xt::zeros<double>({std::size_t{1}, data.inputs.shape(1)}),
                               xt::zeros<double>({1}), bpnn::Linear{}};
  return bpnn::Model(bpnn::Mlp{{zeros}}).with_names(data.schema);
}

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
