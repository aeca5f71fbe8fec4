#pragma once

#include <bpnn/data/series.hpp>
#include <bpnn/data/standards.hpp>
#include <unordered_map>

namespace bpnn::detail {

/// For each of the `rows`, the number of its key, counting the keys from 0 as they come. Each key
/// must be below the number of keys.
inline Indices cluster_ranks(std::span<const std::size_t> keys, std::span<const std::size_t> rows) {
  Indices numbers(keys.size());  // from 1
  Indices ranks;
  for (std::size_t seen = 0; const std::size_t row : rows) {
    std::size_t& number = numbers[keys[row]];
    number = number == 0 ? ++seen : number;
    ranks.push_back(number - 1);
  }
  return ranks;
}

/// For each of the `rows`, which of this many `parts` it is in, with each cluster in one part.
inline Indices cluster_parts(std::span<const std::size_t> keys, std::span<const std::size_t> rows,
                             std::size_t parts) {
  Indices ranks = cluster_ranks(keys, rows);
  ranks = std::ranges::max(ranks) > 0 ? ranks : first_indices(ranks.size());  // one is divided too
  for (std::size_t& rank : ranks) {
    rank %= parts;
  }
  return ranks;
}

/// Rows that are not independent form a cluster: the user's groups, or else the contiguous blocks
/// of a series, or else replicates, which are rows with equal inputs or of one standard. A network
/// that had seen a part of a cluster would look better on the rest than it is on new rows.
class Clusters {
 public:
  /// With fewer distinct rows than this, held-out errors are too erratic to choose much by.
  static constexpr std::size_t few_rows = 20;

  /// `order` holds the rows that count, in random order. Unless `series` says, it is recognised.
  Clusters(const DatasetView& data, const Indices& order, std::optional<bool> series)
      : of_row_(data.rows) {
    if (!data.groups.empty() && series.value_or(false)) {
      reject(
          "series: expected no group, since a series is held out in blocks of its own; leave out "
          "one of the two");
    }
    const Indices first_equal = first_with_equal_inputs(data, order);
    const bool may_be_series = data.groups.empty() && series.value_or(true);
    const Indices periods = may_be_series ? periods_of(data, order) : Indices{};
    if (periods.empty() && !series.value_or(false)) {
      standards_ = find_standards(data, order);
    }
    if (standards_ && (fills_a_grid(data, order) || !are_the_groups(*standards_, data))) {
      standards_.reset();
    }
    distinct_ = standards_ ? standards_->rows.size() : distinct_;
    wandering_ = may_be_series && !series && periods.empty() && !standards_ ? wandering_column(data)
                                                                            : std::nullopt;
    is_series_ = series.value_or(wandering_ || !periods.empty());
    const Indices keys = !data.groups.empty() ? groups_of(data)
                         : !periods.empty()   ? periods
                         : is_series_         ? blocks_of(order, first_equal)
                         : standards_         ? standards_of(data, *standards_)
                                              : replicates_of(data, order, first_equal);
    time_ = periods.empty() ? std::nullopt : data.column_for(Column::Role::time);
    const Indices ranks = cluster_ranks(keys, order);
    sizes_.resize(std::ranges::max(ranks) + 1);
    for (std::size_t i = 0; i < order.size(); ++i) {
      ++sizes_[of_row_[order[i]] = ranks[i]];
    }
  }

  /// For each row, a number that is the same throughout its cluster and otherwise random.
  const Indices& of_rows() const { return of_row_; }
  const Indices& sizes() const { return sizes_; }
  std::size_t count() const { return sizes_.size(); }
  bool has_few_distinct_rows() const { return distinct_ < few_rows; }
  bool is_series() const { return is_series_; }
  /// The column by which a series was recognised, if one was.
  std::optional<std::size_t> wandering() const { return wandering_; }
  /// The column by which the blocks of a series were cut, if they do not follow the rows.
  std::optional<std::size_t> time() const { return time_; }

  /// If there are any, each is a cluster.
  const std::optional<Standards>& standards() const { return standards_; }

  /// The clusters of the lowest and the highest standard. A calibration is used between them, so
  /// they are never held out.
  Indices ends() const {
    return standards_
               ? Indices{of_row_[standards_->rows.front()[0]], of_row_[standards_->rows.back()[0]]}
               : Indices{};
  }

 private:
  /// For each row, the first in random order with the same inputs.
  Indices first_with_equal_inputs(const DatasetView& data, Indices sorted) {
    const auto less = [&](std::size_t a, std::size_t b) {
      return values_precede({data.row(a), data.inputs}, data.row(b));
    };
    std::stable_sort(sorted.begin(), sorted.end(), less);
    Indices first(data.rows);
    for (std::size_t i = 0; i < sorted.size(); ++i) {
      const bool is_new = i == 0 || less(sorted[i - 1], sorted[i]);
      first[sorted[i]] = is_new ? sorted[i] : first[sorted[i - 1]];
      distinct_ += is_new ? 1 : 0;
    }
    return first;
  }

  /// True also if the user gave no groups.
  static bool are_the_groups(const Standards& standards, const DatasetView& data) {
    std::unordered_map<std::size_t, const Indices*> standard_of;  // each group
    for (const Indices& rows : standards.rows) {
      for (const std::size_t row : data.groups.empty() ? Indices{} : rows) {
        if (data.groups[row] != data.groups[rows[0]] ||
            standard_of.emplace(data.groups[row], &rows).first->second != &rows) {
          return false;
        }
      }
    }
    return true;
  }

  // These give each row a key that is the same throughout its cluster.

  static Indices standards_of(const DatasetView& data, const Standards& standards) {
    Indices keys = first_indices(data.rows);
    for (const Indices& rows : standards.rows) {
      for (const std::size_t row : rows) {
        keys[row] = rows[0];
      }
    }
    return keys;
  }

  static Indices groups_of(const DatasetView& data) {
    std::unordered_map<std::size_t, std::size_t> first_rows;
    Indices keys;
    for (const std::size_t group : data.groups) {
      keys.push_back(first_rows.emplace(group, keys.size()).first->second);
    }
    return keys;
  }

  /// Short blocks would leak at their ends. The most are two for each fold.
  std::size_t block_count() const { return std::clamp<std::size_t>(distinct_ / 20, 5, 20); }

  /// Blocks of time, which never end among rows of the same time. Empty if there is no such column.
  Indices periods_of(const DatasetView& data, const Indices& rows) const {
    const auto column = data.column_for(Column::Role::time);
    if (!column) {
      return {};
    }
    const std::vector<double> times = data.values_of(*column);
    const std::vector<double> sorted = sorted_values(gathered(times.data(), 1, rows));
    if (distinct_values(sorted).size() < min_series_times) {
      return {};
    }
    const std::size_t blocks = std::min(block_count(), sorted.size());
    Indices block(data.rows);
    for (const std::size_t row : rows) {  // one without a time joins the first block
      const auto earlier =
          std::lower_bound(sorted.begin(), sorted.end(), times[row]) - sorted.begin();
      block[row] = static_cast<std::size_t>(earlier) * blocks / sorted.size();
    }
    return std::ranges::max(block) > 0 ? block : Indices{};
  }

  /// No block ends inside a short run of replicates.
  Indices blocks_of(Indices rows, const Indices& first_equal) const {
    const std::size_t blocks = block_count();
    std::sort(rows.begin(), rows.end());
    Indices block(first_equal.size());
    for (std::size_t i = 1; i < rows.size(); ++i) {
      const std::size_t due = i * std::min(blocks, rows.size()) / rows.size();
      const bool stays =
          first_equal[rows[i]] == first_equal[rows[i - 1]] && due <= block[rows[i - 1]] + 1;
      block[rows[i]] = stays ? block[rows[i - 1]] : due;
    }
    return block;
  }

  /// Replicates stay together unless new rows are sure to repeat them too.
  Indices replicates_of(const DatasetView& data, const Indices& order, Indices first_equal) const {
    if (fills_a_grid(data, order)) {
      return first_indices(data.rows);
    }
    Indices copies(data.rows);
    for (const std::size_t row : order) {
      ++copies[first_equal[row]];
    }
    for (const std::size_t row : order) {
      // Among many distinct rows, one that would fill a fold by itself is a state that recurs.
      const bool common = !has_few_distinct_rows() &&
                          copies[first_equal[row]] > std::max(few_rows, order.size() / 10);
      first_equal[row] = common ? row : first_equal[row];
    }
    return first_equal;
  }

  /// Whether no value can lie between those of any column, as with switches, categories and
  /// consecutive whole numbers, and the rows hold most of their combinations.
  bool fills_a_grid(const DatasetView& data, const Indices& order) const {
    const auto columns = data.columns();
    const auto& widest = *std::ranges::max_element(
        columns, {}, [](const auto& span) { return span.column.categories.size(); });
    std::vector<double> counts;  // of each column's levels
    for (const auto& span : columns) {
      if (span.first == widest.first || !follows_from(span, widest, data, order)) {
        const bool has_levels = !span.is_quantity() && span.column.kind != Column::Kind::text;
        counts.push_back(has_levels ? static_cast<double>(span.column.categories.size())
                         : span.column.is_number() ? whole_levels(data, span.first, order)
                                                   : std::numeric_limits<double>::infinity());
      }
      if (!counts.empty() && std::isinf(counts.back())) {
        return false;
      }
    }
    if (has_few_distinct_rows() && std::ranges::max(counts) <= 2) {
      return true;
    }
    // A few repeats of one column's values are more likely the standards of a calibration.
    const std::size_t repeats = data.inputs == 1 ? 10 : has_few_distinct_rows() ? 1 : 3;
    return std::accumulate(counts.begin(), counts.end(), 1.0, std::multiplies()) <=
               2 * static_cast<double>(distinct_) &&
           order.size() >= repeats * distinct_;
  }

  /// How many values a switch or a few consecutive whole numbers have. Other inputs have infinity.
  static double whole_levels(const DatasetView& data, std::size_t input, const Indices& rows) {
    constexpr std::size_t most_levels = 12;
    std::vector<double> levels;
    for (std::size_t i = 0; i < rows.size() && levels.size() <= most_levels; ++i) {
      const double value = data.row(rows[i])[input];
      if (!std::isnan(value) && std::ranges::count(levels, value) == 0) {
        levels.push_back(value);
      }
    }
    std::ranges::sort(levels);
    const auto has_gap = [](double low, double high) { return high != std::round(low) + 1; };
    const bool is_whole =
        levels.size() <= 2 || (levels.size() <= most_levels &&
                               std::ranges::adjacent_find(levels, has_gap) == levels.end());
    return is_whole ? std::max(1.0, static_cast<double>(levels.size()))
                    : std::numeric_limits<double>::infinity();
  }

  /// Whether a `column` is the same in all rows of each category of the `other`, as a product's
  /// family is. It then adds no combinations.
  static bool follows_from(const DatasetView::ColumnSpan& column,
                           const DatasetView::ColumnSpan& other, const DatasetView& data,
                           const Indices& rows) {
    const std::size_t levels = other.column.categories.size();
    std::vector<const double*> firsts(levels);
    return levels > 0 && std::ranges::all_of(rows, [&](std::size_t row) {
             const double* const inputs = data.row(row) + other.first;
             const double* const own = data.row(row) + column.first;
             const double*& first = firsts[static_cast<std::size_t>(
                 other.one_hot() > 0
                     ? static_cast<double>(std::max_element(inputs, inputs + levels) - inputs)
                     : std::fmin(std::fmax(*inputs, 0), static_cast<double>(levels - 1)))];
             first = first == nullptr ? own : first;
             return same_values({own, column.count()}, first);
           });
  }

  Indices of_row_;
  Indices sizes_;
  std::size_t distinct_ = 0;
  bool is_series_ = false;
  std::optional<std::size_t> wandering_;
  std::optional<std::size_t> time_;
  std::optional<Standards> standards_;
};

}  // namespace bpnn::detail
