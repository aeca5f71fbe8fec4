#pragma once

#include <bpnn/data/clumps.hpp>

// The standards of a calibration: a few settings, each measured several times. Readings are noisy,
// so the rows of one standard are close, and seldom equal.
namespace bpnn::detail {

/// Two ends, and two between them to hold out.
inline constexpr std::size_t least_standards = 4;
/// With more, the values of a column are merely rounded.
inline constexpr std::size_t most_standards = 19;
/// With more repeats, a table is more likely a record of a few products or states.
inline constexpr std::size_t few_repeats = 10;
/// Repeats of one standard scatter by less than this share of a column's standard deviation.
inline constexpr double most_scatter = 0.1;
/// And their known values, which a reference instrument may have measured, by less than this.
inline constexpr double known_scatter = 0.01;

/// Whether the means only rise or only fall, but for noise.
inline bool is_monotonic(const std::vector<Moments>& steps) {
  double path = 0;
  for (std::size_t s = 1; s < steps.size(); ++s) {
    path += std::abs(steps[s].mean() - steps[s - 1].mean());
  }
  return steps.size() >= least_standards &&
         path < (1 + most_scatter) * std::abs(steps.back().mean() - steps.front().mean());
}

/// Sets of rows that repeat one value.
struct Standards {
  std::vector<Indices> rows{};   ///< Of each, from the lowest value to the highest.
  std::size_t column = 0;        ///< An input that tells them apart.
  bool has_free_inputs = false;  ///< Which vary within a standard, as the room's temperature does.

  /// Those of one column of a matrix, for each standard that has a value in it.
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

  /// The greatest deviation within standards of any of these columns, over its whole deviation.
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

  /// Whether an input follows the standards, with noise that leaves clear gaps between most of
  /// them.
  bool is_reading(const DatasetView& data, const DatasetView::ColumnSpan& input) const {
    // In deviations. If the target were the input in bands, as a grade is, the steps would be 3.5.
    constexpr double clear_step = 8;
    const std::vector<Moments> steps = moments(data.x + input.first, data.inputs);
    // Where a coarse instrument repeats a reading exactly, the other standards show its noise.
    // Scatter in only one may be an odd cell in a table of exact values.
    std::vector<double> noises(steps.size());
    std::ranges::transform(steps, noises.begin(), &Moments::deviation);
    std::erase(noises, 0.0);
    if (noises.size() < 2) {
      return false;
    }
    const double least_noise = std::ranges::min(noises);
    std::size_t clear = 0;
    for (std::size_t s = 1; s < steps.size(); ++s) {
      const double noise = std::midpoint(steps[s].deviation(), steps[s - 1].deviation());
      const double step = std::abs(steps[s].mean() - steps[s - 1].mean());
      clear += step > clear_step * (noise > 0 ? noise : least_noise) ? 1 : 0;
    }
    return input.column.is_number() && 2 * clear >= rows.size() && is_monotonic(steps);
  }

  /// The rows of the least and the most repeated standard. The ends are left aside, since blanks
  /// are often measured many more times.
  std::ranges::min_max_result<std::size_t> repeats() const {
    const auto [least, most] =
        std::ranges::minmax(std::span(rows).subspan(1, rows.size() - 2), {}, std::ranges::size);
    return {least.size(), most.size()};
  }
};

/// The `rows` by one column of a matrix, if nearly all repeat a few values about equally often, and
/// the targets are monotonic in those. Unless `exactly`, values that clump count as one.
inline std::optional<Standards> repeats_of(const DatasetView& data, const Indices& rows,
                                           const double* column, std::size_t stride, bool exactly) {
  constexpr std::size_t most_imbalance = 5;
  const auto value = [&](std::size_t row) { return column[row * stride]; };
  Indices sorted = rows;
  std::erase_if(sorted, [&](std::size_t row) { return std::isnan(value(row)); });
  if (sorted.empty()) {
    return std::nullopt;
  }
  std::ranges::sort(sorted, {}, value);
  std::vector<double> values(sorted.size());
  std::ranges::transform(sorted, values.begin(), value);
  const Indices keys = exactly ? Indices{} : Clumps(values).keys();
  Standards found;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    const bool is_new = exactly ? i == 0 || values[i] != values[i - 1] : keys[i] == i;
    (is_new ? found.rows.emplace_back() : found.rows.back()).push_back(sorted[i]);
  }
  const std::size_t alone =
      std::erase_if(found.rows, [](const Indices& own) { return own.size() == 1; });
  const bool is_design = found.rows.size() >= least_standards &&
                         found.rows.size() <= most_standards &&
                         5 * (sorted.size() - alone) > 4 * rows.size() &&
                         found.repeats().max <= most_imbalance * found.repeats().min &&
                         std::ranges::all_of(first_indices(data.targets), [&](std::size_t k) {
                           return is_monotonic(found.moments(data.y + k, data.targets));
                         });
  return is_design ? std::optional(std::move(found)) : std::nullopt;
}

/// Standards whose targets are exact, and which have a reading. With few repeats, other inputs may
/// vary freely.
inline std::optional<Standards> standards_by_target(const DatasetView& data, const Indices& rows) {
  std::optional<Standards> found = repeats_of(data, rows, data.y, data.targets, true);
  if (found && found->scatter(data.y, data.targets, data.targets) == 0) {
    for (const auto& span : data.columns()) {
      if (found->is_reading(data, span)) {
        found->has_free_inputs = std::ranges::any_of(data.columns(), [&](const auto& other) {
          return !found->is_reading(data, other) &&
                 found->scatter(data.x + other.first, data.inputs, other.count()) >= most_scatter;
        });
        return found->has_free_inputs && found->repeats().max > few_repeats ? std::nullopt : found;
      }
      ++found->column;
    }
  }
  return std::nullopt;
}

/// Standards that clump along one input, and in which all columns vary only by noise. The known
/// values are the targets or that input. Many repeats are a calibration only with exact targets.
inline std::optional<Standards> standards_by_input(const DatasetView& data, const Indices& rows) {
  for (std::size_t c = 0; const auto& [first, column] : data.columns()) {
    if (auto found = column.is_number() ? repeats_of(data, rows, data.x + first, data.inputs, false)
                                        : std::nullopt) {
      const double of_targets = found->scatter(data.y, data.targets, data.targets);
      const bool are_known =
          of_targets == 0 ||
          (found->repeats().max <= few_repeats &&
           std::min(of_targets, found->scatter(data.x + first, data.inputs, 1)) < known_scatter);
      if (are_known &&
          std::max(of_targets, found->scatter(data.x, data.inputs, data.inputs)) < most_scatter) {
        found->column = c;
        return found;
      }
    }
    ++c;
  }
  return std::nullopt;
}

/// The standards, if nearly all of the `rows` repeat some.
inline std::optional<Standards> find_standards(const DatasetView& data, const Indices& rows) {
  constexpr std::size_t most_rows = 2000;
  if (data.has_classes() || rows.size() > most_rows) {
    return std::nullopt;
  }
  std::optional<Standards> found = standards_by_target(data, rows);
  return found ? found : standards_by_input(data, rows);
}

}  // namespace bpnn::detail
