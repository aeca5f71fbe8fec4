#pragma once

#include <algorithm>
#include <bpnn/core/statistics.hpp>
#include <functional>

namespace bpnn::detail {

/// How well a score puts the rows of one class above the others. Only the class's own rows are
/// sorted, which keeps it quick when there are many classes. A score of NaN is passed over.
class ClassRanking {
 public:
  struct Row {
    double score;
    double weight;
  };

  explicit ClassRanking(std::vector<Row> own_rows) {
    std::erase_if(own_rows, [](const Row& row) { return !counts(row); });
    std::ranges::sort(own_rows, std::greater<>(), &Row::score);
    for (const Row& row : own_rows) {
      if (levels_.empty() || levels_.back().score != row.score) {
        levels_.push_back({row.score});
      }
      levels_.back().own += row.weight;
      own_ += row.weight;
    }
  }

  /// Adds a row of another class.
  void add_other(const Row& row) {
    if (!counts(row)) {
      return;
    }
    others_ += row.weight;
    const auto level =
        std::ranges::lower_bound(levels_, row.score, std::greater<>(), &Level::score);
    if (level != levels_.end()) {
      (level->score == row.score ? level->others_tied : level->others_just_above) += row.weight;
    }
  }

  double own_weight() const { return own_; }

  /// How often an own row outranks another. A tie counts half.
  double auc() const {
    Moments outranked;
    double others = 0;
    for (const Level& level : levels_) {
      others += level.others_just_above + level.others_tied;
      outranked.add(1 - (others - level.others_tied / 2) / others_, level.own);
    }
    return outranked.mean();
  }

  /// The mean, over the own rows, of the class's share among the rows that score at least as high.
  double average_precision() const {
    Moments precision;
    double own = 0;
    double others = 0;
    for (const Level& level : levels_) {
      own += level.own;
      others += level.others_just_above + level.others_tied;
      precision.add(own / (own + others), level.own);
    }
    return precision.mean();
  }

 private:
  /// A score that own rows have, with the weights of the rows at it and up to the level before.
  struct Level {
    double score;
    double own = 0;
    double others_tied = 0;
    double others_just_above = 0;
  };

  static bool counts(const Row& row) { return row.weight > 0 && !std::isnan(row.score); }

  std::vector<Level> levels_;  // highest first
  double own_ = 0;
  double others_ = 0;
};

}  // namespace bpnn::detail
