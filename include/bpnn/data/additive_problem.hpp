#pragma once

#include <bpnn/data/view.hpp>

// The terms and the targets of an `AdditiveModel`, as a table gives them.
namespace bpnn::detail {

/// The inputs that hold one kind of position: a column's category, or its words.
struct PositionTerm {
  std::size_t input;
  std::size_t count;
  std::size_t size;  // positions from this on are passed over
  bool has_words;
};

inline std::vector<PositionTerm> position_terms(const DatasetView::ColumnSpan& span) {
  const Column& column = span.column;
  std::vector<PositionTerm> terms;
  if (column.has_positions() && !column.categories.empty() && column.role != Column::Role::group) {
    terms.push_back({span.first, 1, column.categories.size(), false});
  }
  if (column.word_inputs > 0 && !column.words.empty()) {
    terms.push_back({span.first + 1, column.word_inputs, column.words.size(), true});
  }
  return terms;
}

/// What an `AdditiveModel` is fitted to, for each of the `rows`: the standardised targets, or
/// whether a row is of each of the commonest classes. There are at `most` this many. A missing one
/// is 0.
inline std::vector<std::vector<double>> additive_targets(const DatasetView& data,
                                                         std::span<const std::size_t> rows,
                                                         const Indices& log_outputs,
                                                         std::size_t most) {
  Indices outputs = data.fitted;
  if (data.has_classes()) {
    constexpr std::size_t enough_rows = 2000;  // to tell which classes are common
    std::vector<double> keys(outputs.size());
    for (const std::size_t row : rows.first(std::min(rows.size(), enough_rows))) {
      for (std::size_t k = 0; k < keys.size(); ++k) {
        keys[k] -= data.target(row, k);
      }
    }
    outputs = keys.size() == 2 ? Indices{1} : ranking(keys);
  }
  outputs.resize(std::min(outputs.size(), most));
  std::vector<std::vector<double>> all;
  for (const std::size_t output : outputs) {
    const bool is_log = std::ranges::count(log_outputs, output) > 0;
    std::vector<double>& values = all.emplace_back();
    Moments moments;
    for (const std::size_t row : rows) {
      values.push_back(is_log ? std::log(data.target(row, output)) : data.target(row, output));
      moments.add(values.back(), data.weight(row));
    }
    for (double& value : values) {
      const double standard = (value - moments.mean()) / moments.deviation();
      value = std::isfinite(standard) ? standard : 0;
    }
  }
  return all;
}

}  // namespace bpnn::detail
