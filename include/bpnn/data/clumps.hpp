#pragma once

#include <bpnn/data/view.hpp>

namespace bpnn::detail {

/// Divides sorted values into clumps, which are much narrower than the gaps around them.
class Clumps {
 public:
  explicit Clumps(const std::vector<double>& sorted)
      : sorted_(sorted),
        keys_(sorted.size()),
        resolution_(1e-3 * (sorted.back() - sorted.front())) {
    for (std::size_t i = 1; i < sorted.size(); ++i) {
      resolution_ = gap_before(i) > 0 ? std::min(resolution_, gap_before(i)) : resolution_;
    }
    divide(0, sorted.size(), std::numeric_limits<double>::infinity());
  }

  /// For each value, the position of the first in its clump.
  const Indices& keys() const { return keys_; }

 private:
  /// Takes the values as one clump, or divides them at their widest gap, whichever sets them apart
  /// more. Returns how much that is, summed over the values. `apart` is their distance from others.
  double divide(std::size_t first, std::size_t end, double apart) {
    constexpr double least_ratio = 3;
    if (end - first == 1) {
      keys_[first] = first;
      return 0;
    }
    const double width = sorted_[end - 1] - sorted_[first];
    const double ratio = apart / std::max(width, resolution_);
    const double whole = std::isfinite(ratio) && ratio >= least_ratio
                             ? static_cast<double>(end - first) * std::log(ratio)
                             : 0;
    std::size_t cut = (first + end) / 2;  // among equal gaps, so that the recursion stays shallow
    for (std::size_t i = first + 1; i < end; ++i) {
      cut = gap_before(i) > gap_before(cut) ? i : cut;
    }
    const double parts = width == 0
                             ? -1
                             : divide(first, cut, std::min(gap_before(first), gap_before(cut))) +
                                   divide(cut, end, std::min(gap_before(cut), gap_before(end)));
    if (whole > parts) {
      std::fill(&keys_[first], keys_.data() + end, first);
    }
    return std::max(whole, parts);
  }

  double gap_before(std::size_t i) const {
    return i == 0 || i == sorted_.size() ? std::numeric_limits<double>::infinity()
                                         : sorted_[i] - sorted_[i - 1];
  }

  const std::vector<double>& sorted_;
  Indices keys_;
  double resolution_;  // the least width of a clump, since rounded values tie by chance
};

}  // namespace bpnn::detail
