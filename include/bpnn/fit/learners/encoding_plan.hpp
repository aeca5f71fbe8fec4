#pragma once

#include <bpnn/fit/validation/candidate.hpp>
#include <cstdint>
#include <memory>

namespace bpnn::detail {

/// What some training rows say about each category and each word.
struct CategoryStatistics {
  /// For each part of those rows, from the other parts. The last is from all, for any other row.
  std::vector<std::vector<Embedding>> by_part;
  std::vector<std::uint8_t> part_of_row;  // of the data

  const std::vector<Embedding>& for_row(std::size_t row) const { return by_part[part_of_row[row]]; }
};

struct EncodingPlan;
using StatisticsSource =
    std::function<std::shared_ptr<const CategoryStatistics>(const Split&, const EncodingPlan&)>;

/// Which inputs get the smooth clip.
enum class Clip { none, long_tails, all };

/// The choices from which an `Encoder` is fitted.
struct EncodingPlan {
  Task task{};
  Clip clip = Clip::long_tails;
  std::size_t segments = 0;  // the most between the knots of a lookup table; 0 for no such lookups
  std::size_t lookup_width = 4;
  Indices log_inputs{};           // rising
  std::vector<int> monotonic{};   // for each input, or empty
  Indices columns{};              // the first inputs of those to use, rising; empty for all
  StatisticsSource statistics{};  // without it, only the commonest categories have features
  /// If it is set, embeddings may store only this many numbers, and so hold only the effects.
  std::optional<std::size_t> embedding_room{};

  bool uses(const DatasetView::ColumnSpan& span) const {
    return columns.empty() || std::ranges::binary_search(columns, span.first);
  }
};

/// For each column, how many of the categories behind its positions get a 0/1 feature.
inline Indices indicator_counts(const DatasetView& data) {
  std::vector<double> sizes;
  for (const auto& [first, column] : data.columns()) {
    const bool has_any = column.has_positions() && column.role != Column::Role::group;
    sizes.push_back(has_any ? static_cast<double>(column.categories.size()) : 0);
  }
  Indices counts(sizes.size());
  for (std::size_t total = 0; const std::size_t c : ranking(sizes)) {
    const auto size = static_cast<std::size_t>(sizes[c]);
    counts[c] = (total += size) <= tuning::most_indicators
                    ? size
                    : std::min(size, tuning::common_categories);
  }
  return counts;
}

/// About how many features the inputs give, without those of lookups.
inline std::size_t plain_width(const DatasetView& data) {
  const std::size_t effects = std::min(
      data.has_classes() && data.outputs() == 2 ? 1 : data.fitted.size(), tuning::most_effects);
  const Indices indicators = indicator_counts(data);
  std::size_t width = 0;
  for (std::size_t c = 0; const auto& [first, column] : data.columns()) {
    width += !column.has_positions() ? column.inputs() - column.calendar.cycles.size()
                                     : indicators[c] + (indicators[c] > 0 ? 2 * effects + 1 : 0) +
                                           (column.word_inputs > 0 ? effects : 0);
    ++c;
  }
  return std::max<std::size_t>(width, 1);
}

}  // namespace bpnn::detail
