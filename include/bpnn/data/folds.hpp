#pragma once

#include <bpnn/core/random.hpp>
#include <bpnn/data/scaling.hpp>
#include <numeric>

namespace bpnn::detail {

/// The rows given to `fit`, in raw units. A classifier's targets are one-hot.
struct RawData {
  const double* x;
  const double* y;
  std::size_t rows;
  std::size_t inputs;
  std::size_t outputs;
  bool classifier;

  std::size_t class_of(std::size_t row) const {
    const double* const targets = y + row * outputs;
    return static_cast<std::size_t>(std::max_element(targets, targets + outputs) - targets);
  }
};

/// Solvers see at most this many rows: their networks are too small to gain from more.
inline constexpr std::size_t max_solver_rows = 10'000;

/// Training rows in standard units, scaled by their own statistics alone.
struct TrainingSet {
  std::size_t rows;
  Standardizer inputs;
  Standardizer outputs;
  std::vector<float> x;
  std::vector<float> y;
  std::vector<double> solver_x;
  std::vector<double> solver_y;

  /// `chosen` must be in random order, since solvers take only the first.
  TrainingSet(const RawData& data, std::span<const std::size_t> chosen)
      : rows(chosen.size()),
        inputs(measure_scaling(data.x, data.inputs, chosen)),
        outputs(data.classifier ? Standardizer::identity(data.outputs)
                                : measure_scaling(data.y, data.outputs, chosen)),
        x(standardized<float>(inputs, data.x, chosen)),
        y(standardized<float>(outputs, data.y, chosen)),
        solver_x(standardized<double>(inputs, data.x, chosen.first(solver_rows()))),
        solver_y(standardized<double>(outputs, data.y, chosen.first(solver_rows()))) {}

  std::size_t solver_rows() const { return std::min(rows, max_solver_rows); }
};

/// For each row, the first that is identical to it.
inline std::vector<std::size_t> first_copies(const RawData& data) {
  const auto compare = [&](std::size_t a, std::size_t b) {
    for (const auto& [values, width] :
         {std::pair(data.x, data.inputs), std::pair(data.y, data.outputs)}) {
      for (std::size_t c = 0; c < width; ++c) {
        if (values[a * width + c] != values[b * width + c]) {
          return values[a * width + c] < values[b * width + c];
        }
      }
    }
    return false;
  };
  std::vector<std::size_t> sorted(data.rows);
  std::iota(sorted.begin(), sorted.end(), 0);
  std::vector<std::size_t> first = sorted;
  std::ranges::stable_sort(sorted, compare);
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    if (!compare(sorted[i - 1], sorted[i])) {
      first[sorted[i]] = first[sorted[i - 1]];
    }
  }
  return first;
}

/// Deals the rows into folds at random, each class evenly. Copies of a row stay together, or the
/// held-out error would flatter networks that memorise.
class Folds {
 public:
  Folds(const RawData& data, std::uint64_t seed) : order_(data.rows), fold_(data.rows) {
    Random(seed, ~std::uint64_t{0}).permutation(order_);
    std::vector<std::size_t> first = first_copies(data);
    std::vector<std::size_t> dealt;
    std::ranges::copy_if(order_, std::back_inserter(dealt),
                         [&](std::size_t row) { return first[row] == row; });
    distinct_ = dealt.size();
    if (distinct_ < few_rows) {  // so few kinds of row will recur in use too
      dealt = order_;
      std::iota(first.begin(), first.end(), 0);
    }
    if (data.classifier) {
      std::ranges::stable_sort(dealt, {}, [&](std::size_t row) { return data.class_of(row); });
    }
    // Small data can least spare rows, and can best afford more folds.
    const std::size_t usual = data.rows <= 500 ? 10 : std::max<std::size_t>(5, data.rows / 20'000);
    const std::size_t parts = dealt.size() < few_rows ? dealt.size() : usual;
    count_ = std::clamp<std::size_t>(4000 * parts / data.rows, 1, parts);
    for (std::size_t i = 0; i < dealt.size(); ++i) {
      fold_[dealt[i]] = i % parts;
    }
    for (std::size_t row = 0; row < data.rows; ++row) {
      fold_[row] = fold_[first[row]];
    }
  }

  /// With fewer distinct rows, held-out errors are too erratic to choose by.
  static constexpr std::size_t few_rows = 20;

  std::size_t distinct_rows() const { return distinct_; }
  /// The folds worth holding out in turn: with many rows, a few tell enough.
  std::size_t count() const { return count_; }
  std::size_t fold_of(std::size_t row) const { return fold_[row]; }
  const std::vector<std::size_t>& shuffled_rows() const { return order_; }

  std::vector<std::size_t> rows_outside(std::size_t fold) const {
    std::vector<std::size_t> rows = order_;
    std::erase_if(rows, [&](std::size_t row) { return fold_[row] == fold; });
    return rows;
  }

 private:
  std::vector<std::size_t> order_;
  std::vector<std::size_t> fold_;
  std::size_t distinct_ = 0;
  std::size_t count_ = 0;
};

}  // namespace bpnn::detail
