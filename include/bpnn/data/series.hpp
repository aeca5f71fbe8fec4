#pragma once

#include <bpnn/data/view.hpp>

// Recognises a series: a log in time order, whose neighbouring rows are not independent.
namespace bpnn::detail {

/// With fewer different times, there are too few blocks to hold out.
inline constexpr std::size_t min_series_times = 5;

/// The mean distance between values that are `lag` rows apart.
inline double mean_step(const std::vector<double>& values, std::size_t lag) {
  double total = 0;
  for (std::size_t i = lag; i < values.size(); ++i) {
    total += std::abs(values[i] - values[i - lag]);
  }
  return total / static_cast<double>(values.size() - lag);
}

/// How often the values turn round, by more than `swing`, away from the ends of their range. A
/// sweep turns only at its ends, and a jump back to start a new sweep is no turn.
inline std::size_t inner_turns(const std::vector<double>& values, double swing) {
  const auto [low, high] = std::ranges::minmax(values);
  const double margin = (high - low) / 10;
  std::size_t turns = 0;
  std::size_t extreme = 0;
  std::size_t last_turn = 0;
  double direction = 1;
  for (std::size_t i = 1; i < values.size(); ++i) {
    const double onward = direction * (values[i] - values[extreme]);
    if (onward > 0) {
      extreme = i;
    } else if (onward < -swing) {
      const bool is_inner = values[extreme] > low + margin && values[extreme] < high - margin;
      const bool is_gradual = extreme > last_turn + 1 && i > extreme + 1;
      turns += is_inner && is_gradual ? 1 : 0;
      last_turn = std::exchange(extreme, i);
      direction = -direction;
    }
  }
  return turns;
}

/// Whether each value is near the one before, and they drift up and down as a logged quantity does.
inline bool wanders(const std::vector<double>& values) {
  constexpr std::size_t least_values = 25;
  // 0.6 is that of a series with an autocorrelation of 0.64. A few values get there by chance.
  const double nearness = std::min(0.6, 1 - 2.8 / std::sqrt(values.size()));
  constexpr std::size_t least_turns = 3;
  // Against a lag of a twentieth, a trend with noise, as in a column of sorted rows, has no memory.
  if (values.size() < least_values ||
      !(mean_step(values, 1) <
        nearness * mean_step(values, std::max<std::size_t>(values.size() / 20, 10)))) {
    return false;
  }
  return inner_turns(values, mean_step(values, values.size() / 4) / 2) >= least_turns;
}

/// The first of the columns that wanders in row order, if any does.
inline std::optional<std::size_t> wandering_column(const DatasetView& data) {
  // Of a large table it reads runs of rows, spread over all of it.
  constexpr std::size_t run = 200;
  const std::size_t stride = std::max<std::size_t>(
      1, std::min(data.rows / (10 * run), data.rows * data.inputs / 4'000'000));
  const auto columns = data.columns();
  std::vector<double> values;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    values.clear();
    for (std::size_t first = 0; columns[c].column.is_number() && first < data.rows;
         first += stride * run) {
      for (std::size_t r = first; r < std::min(first + run, data.rows); ++r) {
        // Repeats would make replicates and the levels of a grid look like a slow drift.
        if (const double value = data.row(r)[columns[c].first];
            !std::isnan(value) && (values.empty() || value != values.back())) {
          values.push_back(value);
        }
      }
    }
    if (wanders(values)) {
      return c;
    }
  }
  return std::nullopt;
}

/// Whether an input is a target's value from this many rows before, or after if the newest row
/// comes first. A few rows may differ, as where records meet.
inline bool repeats_target(const DatasetView& data, std::size_t input, std::size_t target,
                           std::ptrdiff_t lag) {
  constexpr std::size_t convincing = 30;
  constexpr std::size_t most_rows = 5000;
  const auto reach = static_cast<std::size_t>(std::abs(lag));
  std::size_t repeats = 0;
  std::size_t differences = 0;
  for (std::size_t r = reach;
       r + reach < std::min(data.rows, most_rows) && differences < 3 + repeats / 10; ++r) {
    const double value = data.row(r)[input];
    const double earlier = data.target(r - static_cast<std::size_t>(lag), target);
    differences += value == earlier || std::isnan(value - earlier) ? 0 : 1;
    if (value == earlier && value != data.target(r, target) && ++repeats == convincing) {
      return true;
    }
  }
  return false;
}

/// The first of the columns that is a numeric target's own past, if any is.
inline std::optional<std::size_t> own_past_column(const DatasetView& data) {
  constexpr std::ptrdiff_t longest_lag = 24;
  constexpr std::size_t most_targets = 8;
  const std::size_t targets = data.has_classes() ? 0 : std::min(data.targets, most_targets);
  const auto columns = data.columns();
  for (std::size_t c = 0; c < columns.size(); ++c) {
    for (std::size_t k = 0; k < targets && columns[c].column.is_number(); ++k) {
      for (std::ptrdiff_t lag = -longest_lag; lag <= longest_lag; ++lag) {
        if (lag != 0 && repeats_target(data, columns[c].first, k, lag)) {
          return c;
        }
      }
    }
  }
  return std::nullopt;
}

}  // namespace bpnn::detail
