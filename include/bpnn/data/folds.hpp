#pragma once

#include <bpnn/core/random.hpp>
#include <bpnn/data/view.hpp>
#include <tuple>
#include <unordered_map>

namespace bpnn::detail {

/// Splits the rows into folds at random, with each class spread evenly. Rows that are not
/// independent form a cluster, which stays in one fold: the user's groups, or else rows with equal
/// inputs, since a network that memorised a copy would look better than it is. Rows of weight zero
/// are in no fold.
class Folds {
 public:
  /// With fewer distinct rows than this, held-out errors are too erratic to choose much by.
  static constexpr std::size_t few_rows = 20;
  /// Each network then trains on 90% of the rows, and their mean is about as good as on all.
  static constexpr std::size_t usual_folds = 10;
  /// More rows in one fold would not measure its error usefully better.
  static constexpr std::size_t max_fold_rows = 20'000;

  Folds(const DatasetView& data, std::uint64_t seed, std::size_t folds = usual_folds)
      : order_(data.rows), cluster_(data.rows) {
    Random(seed, ~std::uint64_t{0}).permutation(order_);
    std::erase_if(order_, [&](std::size_t row) { return data.weight(row) == 0; });
    if (order_.size() < 3) {
      reject("X: expected at least 3 rows of samples, got ", order_.size());
    }
    const Indices sizes = find_clusters(data);
    if (sizes.size() < 2) {
      reject("group: expected at least 2 groups, so that one can be held out, got 1");
    }
    const std::size_t parts =
        sizes.size() < few_rows ? sizes.size() : std::max(folds, order_.size() / max_fold_rows);
    assign(data, sizes, std::min(parts, sizes.size()));
  }

  std::size_t distinct_rows() const { return distinct_; }
  /// The folds that are held out in turn. With very many rows, that is only a few of them.
  std::size_t count() const { return starts_.size() - 1; }
  /// Every row that counts, in random order.
  const Indices& shuffled_rows() const { return order_; }
  /// For each row, a number that is the same throughout its cluster and otherwise random.
  const Indices& clusters() const { return cluster_; }

  /// The rows of the folds from `first` up to `end`, fold after fold.
  std::span<const std::size_t> rows_in(std::size_t first, std::size_t end) const {
    return std::span(held_).subspan(starts_[first], starts_[end] - starts_[first]);
  }

  /// How many of the first folds it takes to hold this many rows, or all of them if they do not.
  std::size_t count_to_hold(std::size_t rows) const {
    std::size_t folds = 1;
    while (folds < count() && starts_[folds] < rows) {
      ++folds;
    }
    return folds;
  }

  /// In random order.
  Indices rows_outside(std::size_t fold) const {
    Indices rows = order_;
    std::erase_if(rows, [&](std::size_t row) { return fold_[cluster_[row]] == fold; });
    return rows;
  }

 private:
  /// Whether all inputs are switches or categories, and the rows cover most of their combinations
  /// several times over. New rows will then repeat these inputs, as held-out rows should.
  bool covers_all_combinations(const DatasetView& data) const {
    constexpr std::size_t max_levels = 12;
    constexpr std::size_t min_repeats = 3;
    if (order_.size() < min_repeats * distinct_) {
      return false;
    }
    double combinations = 1;
    for (const auto& [first, categories] : data.columns()) {
      std::vector<double> levels;
      for (std::size_t i = 0; categories == 0 && i < order_.size(); ++i) {
        const double value = data.row(order_[i])[first];
        if (!std::isnan(value) && std::ranges::count(levels, value) == 0) {
          levels.push_back(value);
        }
        if (levels.size() > max_levels) {
          return false;
        }
      }
      combinations *= static_cast<double>(std::max({categories, levels.size(), std::size_t{1}}));
    }
    return combinations <= 2 * static_cast<double>(distinct_);
  }

  /// For each row, the first in random order with the same inputs.
  Indices first_with_equal_inputs(const DatasetView& data) {
    const auto less = [&](std::size_t a, std::size_t b) {
      return std::lexicographical_compare(
          data.row(a), data.row(a + 1), data.row(b), data.row(b + 1),
          [](double p, double q) { return p < q || (std::isnan(q) && !std::isnan(p)); });
    };
    Indices sorted = order_;
    std::stable_sort(sorted.begin(), sorted.end(), less);
    Indices first(data.rows);
    for (std::size_t i = 0; i < sorted.size(); ++i) {
      const bool is_new = i == 0 || less(sorted[i - 1], sorted[i]);
      first[sorted[i]] = is_new ? sorted[i] : first[sorted[i - 1]];
      distinct_ += is_new ? 1 : 0;
    }
    return first;
  }

  /// Numbers the clusters in random order, and returns their sizes.
  Indices find_clusters(const DatasetView& data) {
    Indices leader = first_with_equal_inputs(data);
    if (data.groups.empty()) {
      const bool all_recur = distinct_ < few_rows || covers_all_combinations(data);
      Indices copies(data.rows);
      for (const std::size_t row : order_) {
        ++copies[leader[row]];
      }
      for (const std::size_t row : order_) {
        // Inputs that would fill a fold by themselves are sure to recur too.
        const bool common = copies[leader[row]] > std::max(few_rows, order_.size() / usual_folds);
        leader[row] = all_recur || common ? row : leader[row];
      }
    } else {
      std::unordered_map<std::size_t, std::size_t> first_in_group;
      for (const std::size_t row : order_) {
        leader[row] = first_in_group.emplace(data.groups[row], row).first->second;
      }
    }
    Indices sizes;
    for (const std::size_t row : order_) {
      if (leader[row] == row) {
        cluster_[row] = sizes.size();
        sizes.push_back(0);
      }
      ++sizes[cluster_[row] = cluster_[leader[row]]];
    }
    return sizes;
  }

  /// Gives each cluster, class by class and largest first, to the fold that has fewest rows.
  void assign(const DatasetView& data, const Indices& sizes, std::size_t parts) {
    Indices queue = first_indices(sizes.size());
    fold_.resize(sizes.size());  // until it is filled, it holds each cluster's class
    for (const std::size_t row : order_) {
      fold_[cluster_[row]] = data.has_classes() ? data.class_of(row) : 0;
    }
    std::sort(queue.begin(), queue.end(), [&](std::size_t a, std::size_t b) {
      return std::tuple(fold_[a], sizes[b], a) < std::tuple(fold_[b], sizes[a], b);
    });
    Indices loads(parts);
    for (const std::size_t cluster : queue) {
      fold_[cluster] = static_cast<std::size_t>(std::ranges::min_element(loads) - loads.begin());
      loads[fold_[cluster]] += sizes[cluster];
    }
    // With many rows, networks differ less, so that averaging more of them gains less.
    constexpr std::size_t rows_for_one_fold = 400'000;
    constexpr std::size_t fewest = 2;
    const std::size_t count = std::min(parts, std::max(fewest, rows_for_one_fold / order_.size()));
    for (std::size_t fold = 0; fold < count; ++fold) {
      std::ranges::copy_if(order_, std::back_inserter(held_),
                           [&](std::size_t row) { return fold_[cluster_[row]] == fold; });
      starts_.push_back(held_.size());
    }
  }

  Indices order_;
  Indices cluster_;  // of each row
  Indices fold_;     // of each cluster
  Indices held_;
  Indices starts_{0};  // of each fold in held_
  std::size_t distinct_ = 0;
};

/// Each target needs values to train on whichever fold is held out, and some to hold out.
inline void check_targets_span_folds(const DatasetView& data, const Folds& folds) {
  for (std::size_t k = 0; k < data.targets; ++k) {
    const auto values_in = [&](std::span<const std::size_t> rows) {
      return std::ranges::count_if(rows,
                                   [&](std::size_t r) { return !std::isnan(data.target(r, k)); });
    };
    const auto total = values_in(folds.shuffled_rows());
    if (total < 3) {
      reject("Y: expected at least 3 rows with a value of \"", data.target_name(k), '"');
    }
    std::ptrdiff_t most_held_out = 0;
    for (std::size_t fold = 0; fold < folds.count(); ++fold) {
      most_held_out = std::max(most_held_out, values_in(folds.rows_in(fold, fold + 1)));
    }
    if (most_held_out == 0 || most_held_out == total) {
      reject("Y: \"", data.target_name(k),
             "\" has values in too few groups or rows for "
             "cross-validation; fit that target by itself, without a group if it has only one");
    }
  }
}

}  // namespace bpnn::detail
