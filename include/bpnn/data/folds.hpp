#pragma once

#include <bpnn/core/random.hpp>
#include <bpnn/data/clusters.hpp>
#include <tuple>

namespace bpnn::detail {

/// Splits the rows into folds at random, with each class spread evenly, and each of their
/// `Clusters` in one fold. Rows of weight zero are in no fold, nor are the `Clusters::ends`.
class Folds {
 public:
  /// Each network then trains on 90% of the rows, and their mean is about as good as on all.
  static constexpr std::size_t usual_folds = 10;
  /// An error from fewer clusters depends much on which they are, so no fold is spared then.
  static constexpr std::size_t enough_clusters = 100;

  Folds(const DatasetView& data, std::uint64_t seed, std::optional<bool> series = {},
        std::size_t folds = usual_folds)
      : order_(rows_that_count(data, seed)), clusters_(data, order_, series) {
    if (clusters_.count() < 2) {
      reject("group: expected at least 2 groups, so that one can be held out, got 1");
    }
    // More rows in one fold would not measure its error usefully better.
    constexpr std::size_t most_fold_rows = 20'000;
    // With many rows, networks differ less, so that averaging more of them gains less.
    constexpr std::size_t rows_for_one_fold = 400'000;
    const std::size_t affordable = std::max<std::size_t>(2, rows_for_one_fold / order_.size());
    const std::size_t spare = clusters_.count() - clusters_.ends().size();
    const std::size_t parts = spare < Clusters::few_rows ? spare : folds;
    if (spare < enough_clusters) {
      assign(data, std::min(parts, std::max(affordable, folds / 2)));
    } else {
      assign(data, std::min(spare, std::max(parts, order_.size() / most_fold_rows)));
    }
    for (std::size_t fold = 0; fold < clusters_in_.size() &&
                               (fold < affordable || clusters_before(fold) < enough_clusters);
         ++fold) {
      std::ranges::copy_if(order_, std::back_inserter(held_),
                           [&](std::size_t row) { return fold_of(row) == fold; });
      starts_.push_back(held_.size());
    }
  }

  /// The folds that are held out in turn. With very many rows, that is only a few of them.
  std::size_t count() const { return starts_.size() - 1; }
  /// Every row that counts, in random order.
  const Indices& shuffled_rows() const { return order_; }
  const Clusters& clusters() const { return clusters_; }

  /// The rows of the folds from `first` up to `end`, fold after fold.
  std::span<const std::size_t> rows_in(std::size_t first, std::size_t end) const {
    return std::span(held_).subspan(starts_[first], starts_[end] - starts_[first]);
  }

  /// How many of the first folds it takes to hold this many rows and clusters, or all of them.
  std::size_t count_to_hold(std::size_t rows, std::size_t clusters = enough_clusters) const {
    std::size_t folds = 1;
    while (folds < count() && (starts_[folds] < rows || clusters_before(folds) < clusters)) {
      ++folds;
    }
    return folds;
  }

  /// In random order.
  Indices rows_outside(std::size_t fold) const {
    Indices rows = order_;
    std::erase_if(rows, [&](std::size_t row) { return fold_of(row) == fold; });
    return rows;
  }

 private:
  static Indices rows_that_count(const DatasetView& data, std::uint64_t seed) {
    Indices rows(data.rows);
    Random(seed, ~std::uint64_t{0}).permutation(rows);
    std::erase_if(rows, [&](std::size_t row) { return data.weight(row) == 0; });
    if (rows.size() < 3) {
      reject("X: expected at least 3 rows of samples, got ", rows.size());
    }
    return rows;
  }

  std::size_t fold_of(std::size_t row) const { return fold_[clusters_.of_rows()[row]]; }

  std::size_t clusters_before(std::size_t fold) const {
    return std::accumulate(clusters_in_.data(), clusters_in_.data() + fold, std::size_t{0});
  }

  /// Gives each cluster, class by class and largest first, to the fold that has fewest rows.
  void assign(const DatasetView& data, std::size_t parts) {
    const Indices& sizes = clusters_.sizes();
    Indices queue = first_indices(sizes.size());
    fold_.resize(sizes.size());  // until it is filled, it holds each cluster's class
    for (const std::size_t row : order_) {
      fold_[clusters_.of_rows()[row]] = data.has_labels() ? data.class_of(row) : 0;
    }
    std::sort(queue.begin(), queue.end(), [&](std::size_t a, std::size_t b) {
      return std::tuple(fold_[a], sizes[b], a) < std::tuple(fold_[b], sizes[a], b);
    });
    for (const std::size_t end : clusters_.ends()) {
      std::erase(queue, end);
      fold_[end] = parts;
    }
    Indices loads(parts);
    clusters_in_.resize(parts);
    for (const std::size_t cluster : queue) {
      fold_[cluster] = static_cast<std::size_t>(std::ranges::min_element(loads) - loads.begin());
      loads[fold_[cluster]] += sizes[cluster];
      ++clusters_in_[fold_[cluster]];
    }
  }

  Indices order_;
  Clusters clusters_;
  Indices fold_;         // of each cluster
  Indices clusters_in_;  // of each fold, also those that are never held out
  Indices held_;
  Indices starts_{0};  // of each fold in held_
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
      reject("Y: \"", data.target_name(k), "\" has values in too few ",
             folds.clusters().is_series() ? "blocks of the series" : "groups or rows",
             " for cross-validation; fit that target by itself",
             folds.clusters().is_series() ? ", or set `series` to false (--series no)"
                                          : ", without a group if it has only one");
    }
  }
}

}  // namespace bpnn::detail
