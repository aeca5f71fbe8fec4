#pragma once

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace bpnn::detail {

/// Chances in proportion to the `sizes`, none above 1, that add up to `count` if they can.
inline std::vector<double> chances_of(std::vector<double> sizes, std::size_t count) {
  // What the sure ones leave over goes to the others, which can make more of them sure.
  for (std::size_t sure = 0; sure < count;) {
    double rest = 0;
    for (const double size : sizes) {
      rest += sure > 0 && size == 1 ? 0 : size;
    }
    const std::size_t before = std::exchange(sure, 0);
    for (double& size : sizes) {
      if (size > 0 && (before == 0 || size < 1)) {
        size = count >= sizes.size()
                   ? 1
                   : std::min(1.0, size / rest * static_cast<double>(count - before));
      }
      sure += size == 1 ? 1 : 0;
    }
    if (sure == before) {
      break;
    }
  }
  return sizes;
}

/// Some items of a list, which stand for all of it.
struct Sample {
  std::vector<std::size_t> positions;  // rising
  std::vector<double> weights;         // each item's own, over its chance of being taken
};

/// About `count` items, spread evenly along the list, with chances in proportion to their `sizes`
/// (systematic sampling; Madow, 1949).
inline Sample take_sample(const std::vector<double>& weights, const std::vector<double>& sizes,
                          std::size_t count) {
  const std::vector<double> chances = chances_of(sizes, count);
  Sample sample;
  double due = 0.5;
  for (std::size_t i = 0; i < chances.size(); ++i) {
    if ((due += chances[i]) >= 1) {
      due -= 1;
      sample.positions.push_back(i);
      sample.weights.push_back(weights[i] / chances[i]);
    }
  }
  return sample;
}

}  // namespace bpnn::detail
