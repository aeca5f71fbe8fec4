#pragma once

#include <bit>
#include <bpnn/core/random.hpp>
#include <bpnn/data/view.hpp>
#include <bpnn/model/model.hpp>

namespace bpnn::detail {

/// A column's Shapley value is the mean change in the prediction when it takes the row's value in
/// place of the baseline's, over all orders in which the columns can do so.
class ShapleyValues {
 public:
  /// The arguments must outlive it. The `columns` are those in which the two samples differ.
  ShapleyValues(const Model& model, const double* row, const std::vector<double>& baseline,
                const std::vector<DatasetView::ColumnSpan>& columns)
      : model_(model),
        row_(row),
        baseline_(baseline),
        columns_(columns),
        outputs_(model.outputs()) {}

  /// (columns, outputs), from all 2^columns mixtures of the two samples.
  std::vector<double> exact() const {
    const std::size_t count = columns_.size();
    const std::vector<double> y =
        predict(std::size_t{1} << count, [&](std::size_t set, std::vector<double>& x) {
          for (std::size_t c = 0; c < count; ++c) {
            take(c, (set >> c & 1U) != 0 ? row_ : baseline_.data(), x);
          }
        });
    // The share of the orders in which a column comes just after a given set of this size.
    std::vector<double> shares{1 / static_cast<double>(std::max<std::size_t>(count, 1))};
    for (std::size_t size = 1; size < count; ++size) {
      shares.push_back(shares.back() * static_cast<double>(size) /
                       static_cast<double>(count - size));
    }
    std::vector<double> values(count * outputs_);
    for (std::size_t set = 0; set < y.size() / outputs_; ++set) {
      for (std::size_t c = 0; c < count; ++c) {
        if (const std::size_t with = set | std::size_t{1} << c; with != set) {
          add_change(y, set, with, shares[std::popcount(set)], &values[c * outputs_]);
        }
      }
    }
    return values;
  }

  /// The same from some random orders, each with its reverse. One such pair is already exact where
  /// columns interact only two at a time, and each order's changes add up to the whole difference.
  std::vector<double> sampled(std::size_t pairs, Random random) const {
    std::vector<double> values(columns_.size() * outputs_);
    Indices order(columns_.size());
    for (std::size_t turn = 0; turn < 2 * pairs; ++turn) {
      if (turn % 2 == 0) {
        random.permutation(order);
      } else {
        std::ranges::reverse(order);
      }
      const std::vector<double> y =
          predict(order.size() + 1, [&](std::size_t taken, std::vector<double>& x) {
            if (taken > 0) {
              take(order[taken - 1], row_, x);
            }
          });
      for (std::size_t i = 0; i < order.size(); ++i) {
        add_change(y, i, i + 1, 0.5 / static_cast<double>(pairs), &values[order[i] * outputs_]);
      }
    }
    return values;
  }

 private:
  void take(std::size_t column, const double* from, std::vector<double>& x) const {
    std::copy_n(from + columns_[column].first, columns_[column].count(),
                &x[columns_[column].first]);
  }

  /// For `count` samples. Each is the one before, or at first the baseline, after `change(i, x)`.
  template <class Change>
  std::vector<double> predict(std::size_t count, Change change) const {
    constexpr std::size_t block = 64;
    std::vector<double> y(count * outputs_);
    std::vector<double> x = baseline_;
    std::vector<double> rows;
    for (std::size_t first = 0; first < count; first += block) {
      const std::size_t some = std::min(block, count - first);
      rows.clear();
      for (std::size_t i = first; i < first + some; ++i) {
        change(i, x);
        rows.insert(rows.end(), x.begin(), x.end());
      }
      model_.predict(Samples<double>(rows.data(), {2, some, x.size()}),
                     {&y[first * outputs_], some * outputs_});
    }
    return y;
  }

  void add_change(const std::vector<double>& y, std::size_t from, std::size_t to, double share,
                  double* values) const {
    for (std::size_t k = 0; k < outputs_; ++k) {
      values[k] += share * (y[to * outputs_ + k] - y[from * outputs_ + k]);
    }
  }

  const Model& model_;
  const double* row_;
  const std::vector<double>& baseline_;
  const std::vector<DatasetView::ColumnSpan>& columns_;
  std::size_t outputs_;
};

}  // namespace bpnn::detail
