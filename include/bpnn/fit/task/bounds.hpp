#pragma once

#include <bpnn/data/column_sample.hpp>
#include <bpnn/fit/tuning.hpp>
#include <bpnn/model/bounds.hpp>

// Which targets have bounds.
namespace bpnn::detail {

/// Whether there are several levels, each repeated about as often, as when the targets were set.
inline bool is_designed(const std::vector<double>& sorted) {
  Indices counts;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    counts.resize(counts.size() + (i == 0 || sorted[i] != sorted[i - 1] ? 1 : 0));
    ++counts.back();
  }
  const auto [fewest, most] = std::ranges::minmax(counts);
  return counts.size() > 2 && fewest > 1 && 2 * most <= 3 * fewest;
}

/// Whether no value is below the `bound`, and far more are near it than an even spread would put.
inline bool piles_up_above(const std::vector<double>& sorted, double bound) {
  const double density = static_cast<double>(sorted.size()) / (sorted.back() - sorted.front());
  for (std::size_t i = 2; i < sorted.size() && sorted.front() >= bound; ++i) {
    if (static_cast<double>(i - 2) >= tuning::pile_density * density * (sorted[i] - bound)) {
      return true;
    }
  }
  return false;
}

/// The natural bounds of counts, shares and percentages, where a target piles up against them. Of
/// several that would do, it takes the loosest.
inline Bounds natural_bounds(const ColumnSample& target) {
  Bounds bounds;
  if (target.is_constant() || is_designed(target.sorted)) {
    return bounds;
  }
  std::vector<double> mirrored(target.sorted.size());
  std::transform(target.sorted.rbegin(), target.sorted.rend(), mirrored.begin(), std::negate());
  for (const double end : {0.0, 1.0, 100.0}) {
    bounds.low = std::isinf(bounds.low) && piles_up_above(target.sorted, end) ? end : bounds.low;
    bounds.high = piles_up_above(mirrored, -end) ? end : bounds.high;
  }
  return bounds;
}

/// One for each numeric target. `rows` must be in random order.
inline std::vector<Bounds> natural_bounds(const DatasetView& data,
                                          std::span<const std::size_t> rows) {
  std::vector<Bounds> all;
  for (std::size_t k = 0; !data.has_classes() && k < data.targets; ++k) {
    all.push_back(natural_bounds(ColumnSample(data.y + k, data.targets, rows)));
  }
  return all;
}

}  // namespace bpnn::detail
