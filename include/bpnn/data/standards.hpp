#pragma once

#include <bpnn/data/clumps.hpp>

// The standards of a calibration: a few settings, each measured several times. Readings are noisy,
// so the rows of one standard are close, and seldom equal.
namespace bpnn::detail {

/// Two ends, and two between them to hold out.
inline constexpr std::size_t least_standards = 4;
/// With more, the values of a column are merely rounded.
inline constexpr std::size_t most_standards = 19;
/// Repeats of one standard scatter by less than this share of a column's standard deviation.
inline constexpr double most_scatter = 0.1;
/// And their known values, which a reference instrument may have measured, by less than this.
inline constexpr double known_scatter = 0.01;

/// Rows that clump along one column.
struct Standards {
  std::size_t column;
  std::vector<Indices> rows{};  ///< Of each clump of several, in the order of that column.

  /// Those of one column of a matrix, for each clump that has a value in it.
  std::vector<Moments> moments(const double* values, std::size_t stride) const {
    std::vector<Moments> all(rows.size());
    for (std::size_t s = 0; s < rows.size(); ++s) {
      for (const std::size_t row : rows[s]) {
        all[s].add(values[row * stride]);
      }
    }
    std::erase_if(all, [](const Moments& one) { return one.total() == 0; });
    return all;
  }

  /// The greatest deviation within the clumps of any of these columns, over its whole deviation.
  double scatter(const double* values, std::size_t stride, std::size_t columns) const {
    double most = 0;
    for (std::size_t c = 0; c < columns && most < most_scatter; ++c) {
      Moments within;
      Moments between;
      for (const Moments& one : moments(values + c, stride)) {
        within.add(one.deviation(), one.total());
        between.add(one.mean(), one.total());
      }
      const double own = within.root_mean_square();
      most = std::fmax(most, own / std::hypot(own, between.deviation()));
    }
    return most;
  }

  /// Whether each target only rises or only falls from clump to clump, but for noise.
  bool are_monotonic(const DatasetView& data) const {
    return std::ranges::all_of(first_indices(data.targets), [&](std::size_t k) {
      const std::vector<Moments> targets = moments(data.y + k, data.targets);
      double path = 0;
      for (std::size_t s = 1; s < targets.size(); ++s) {
        path += std::abs(targets[s].mean() - targets[s - 1].mean());
      }
      return targets.size() >= least_standards &&
             path < (1 + most_scatter) * std::abs(targets.back().mean() - targets.front().mean());
    });
  }

  /// Whether the clumps are about equally large, and vary only by noise around known values. Those
  /// are the targets or the column itself. Many repeats are a calibration only if the targets are
  /// exact.
  bool are_a_calibration(const DatasetView& data, std::size_t input) const {
    constexpr std::size_t few_repeats = 10;
    constexpr std::size_t most_imbalance = 5;
    const auto [least, most] = std::ranges::minmax(rows, {}, std::ranges::size);
    const double of_targets = scatter(data.y, data.targets, data.targets);
    const bool are_known =
        of_targets == 0 ||
        (most.size() <= few_repeats &&
         std::min(of_targets, scatter(data.x + input, data.inputs, 1)) < known_scatter);
    return are_known && most.size() <= most_imbalance * least.size() && are_monotonic(data) &&
           std::max(of_targets, scatter(data.x, data.inputs, data.inputs)) < most_scatter;
  }
};

/// The standards, if nearly all of the `rows` repeat some.
inline std::optional<Standards> find_standards(const DatasetView& data, const Indices& rows) {
  constexpr std::size_t most_rows = 2000;
  if (data.has_classes() || rows.size() > most_rows) {
    return std::nullopt;
  }
  for (std::size_t c = 0; const auto& span : data.columns()) {
    Standards found{c++};
    const auto value = [&](std::size_t row) { return data.row(row)[span.first]; };
    Indices sorted = span.column.is_number() ? rows : Indices{};
    std::erase_if(sorted, [&](std::size_t row) { return std::isnan(value(row)); });
    if (sorted.empty()) {
      continue;
    }
    std::ranges::sort(sorted, {}, value);
    std::vector<double> values(sorted.size());
    std::ranges::transform(sorted, values.begin(), value);
    const Indices keys = Clumps(values).keys();
    for (std::size_t i = 0; i < sorted.size(); ++i) {
      (keys[i] == i ? found.rows.emplace_back() : found.rows.back()).push_back(sorted[i]);
    }
    const std::size_t alone =
        std::erase_if(found.rows, [](const Indices& own) { return own.size() == 1; });
    if (found.rows.size() >= least_standards && found.rows.size() <= most_standards &&
        5 * (sorted.size() - alone) > 4 * rows.size() &&
        found.are_a_calibration(data, span.first)) {
      return found;
    }
  }
  return std::nullopt;
}

/// The columns that only name or number the standards, beside a reading that tells them apart too.
inline Indices names_of_standards(const DatasetView& data) {
  const std::optional<Standards> standards = find_standards(data, first_indices(data.rows));
  if (!standards) {
    return {};
  }
  Indices names;
  bool has_reading = false;
  for (std::size_t c = 0; const auto& [first, column] : data.columns()) {
    const std::vector<Moments> values = standards->moments(data.x + first, data.inputs);
    const bool counts = std::ranges::all_of(first_indices(values.size()), [&](std::size_t s) {
      return values[s].mean() == static_cast<double>(s + 1) ||
             values[s].mean() == static_cast<double>(values.size() - s);
    });
    if (column.is_number() ? counts : column.categories.size() >= least_standards) {
      names.push_back(c);
    } else if (column.is_number()) {
      has_reading = has_reading || values.front().mean() != values.back().mean();
    }
    ++c;
  }
  return has_reading ? names : Indices{};
}

}  // namespace bpnn::detail
