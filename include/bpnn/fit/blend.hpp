#pragma once

#include <algorithm>
#include <bpnn/kernels/vectors.hpp>
#include <numeric>
#include <vector>

namespace bpnn::detail {

/// Shares that sum to 1 and give the least squared error, given each candidate's held-out misses.
/// At most `limit` are above zero, and none is so small that its networks would be wasted.
inline std::vector<double> blend(const std::vector<std::vector<double>>& misses,
                                 std::size_t limit) {
  const std::size_t count = misses.size();
  std::vector<double> products;
  for (const auto& a : misses) {
    for (const auto& b : misses) {
      products.push_back(inner<double>(a, b));
    }
  }
  const auto product = [&](std::size_t a, std::size_t b) { return products[a * count + b]; };
  std::vector<std::size_t> used(count);
  std::iota(used.begin(), used.end(), 0);
  std::ranges::stable_sort(used, {}, [&](std::size_t c) { return product(c, c); });

  for (;; used.pop_back()) {
    std::vector<double> shares(count);
    shares[used.front()] = 1;
    // Moves the best amount from one candidate to another, pair by pair.
    for (std::size_t turn = 0; turn < 100 * used.size() * used.size(); ++turn) {
      const std::size_t from = used[turn % used.size()];
      const std::size_t to = used[turn / used.size() % used.size()];
      const double bend = product(to, to) - 2 * product(to, from) + product(from, from);
      double gain = 0;
      for (const std::size_t c : used) {
        gain += shares[c] * (product(from, c) - product(to, c));
      }
      const double moved = bend > 0 ? std::clamp(gain / bend, -shares[to], shares[from]) : 0;
      shares[from] -= moved;
      shares[to] += moved;
    }
    std::ranges::stable_sort(used, std::greater(), [&](std::size_t c) { return shares[c]; });
    if (used.size() <= limit && shares[used.back()] >= 0.05) {
      return shares;
    }
  }
}

/// Gives each candidate in the blend one network, and the rest to where they cut its variance most.
inline std::vector<std::size_t> allot(const std::vector<double>& shares,
                                      const std::vector<std::size_t>& most, std::size_t networks) {
  std::vector<std::size_t> counts(shares.size());
  for (; networks > 0; --networks) {
    std::vector<double> gains;
    for (std::size_t c = 0; c < shares.size(); ++c) {
      const auto held = static_cast<double>(counts[c]);
      gains.push_back(counts[c] == most[c] ? 0
                                           : shares[c] * shares[c] / (held * (held + 1) + 1e-9));
    }
    const auto best = std::ranges::max_element(gains);
    counts[best - gains.begin()] += *best > 0 ? 1 : 0;
  }
  return counts;
}

}  // namespace bpnn::detail
