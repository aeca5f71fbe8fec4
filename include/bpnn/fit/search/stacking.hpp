#pragma once

#include <bpnn/core/statistics.hpp>
#include <bpnn/kernels/vectors.hpp>

namespace bpnn::detail {

/// Finds the shares, none negative and summing to 1, whose weighted mean of some candidates has the
/// least squared error on held-out rows (stacked regression; Breiman, 1996).
class Blender {
 public:
  /// Each candidate's residuals, on the same rows.
  explicit Blender(const std::vector<std::vector<double>>& residuals) : count_(residuals.size()) {
    for (const auto& a : residuals) {
      for (const auto& b : residuals) {
        products_.push_back(inner<double>(a, b));
      }
    }
  }

  /// Moves the shares towards those of a `prior` until the error has risen by the share
  /// `tolerance`.
  std::vector<double> moved_towards(std::vector<double> shares, const std::vector<double>& prior,
                                    double tolerance) const {
    const double limit = error(shares) * (1 + tolerance);
    for (const double step : {1.0, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2}) {
      std::vector<double> moved(count_);
      for (std::size_t c = 0; c < count_; ++c) {
        moved[c] = std::lerp(shares[c], prior[c], step);
      }
      if (error(moved) <= limit) {
        return moved;
      }
    }
    return shares;
  }

  /// Leaves out each candidate whose loss would raise the squared error by under the share `gain`.
  std::vector<double> shares(double gain) const {
    std::vector<char> used(count_, 1);
    std::vector<double> best = solve(used);
    const double limit = error(best) * (1 + gain);
    for (std::size_t left = count_; left > 1; --left) {
      std::vector<std::vector<double>> without(count_);
      std::vector<double> errors(count_, std::numeric_limits<double>::infinity());
      for (std::size_t c = 0; c < count_; ++c) {
        if (std::exchange(used[c], 0) != 0) {
          errors[c] = error(without[c] = solve(used));
          used[c] = 1;
        }
      }
      const std::size_t weakest = ranking(errors).front();
      if (!(errors[weakest] <= limit)) {
        break;
      }
      used[weakest] = 0;
      best = without[weakest];
    }
    return best;
  }

 private:
  double product(std::size_t a, std::size_t b) const { return products_[a * count_ + b]; }

  double error(const std::vector<double>& shares) const {
    double total = 0;
    for (std::size_t i = 0; i < products_.size(); ++i) {
      total += shares[i / count_] * shares[i % count_] * products_[i];
    }
    return total;
  }

  /// Coordinate descent: it moves the best amount from one candidate to another, pair by pair.
  std::vector<double> solve(const std::vector<char>& used) const {
    constexpr std::size_t sweeps = 30;
    std::vector<double> shares(count_);
    shares[std::ranges::find(used, 1) - used.begin()] = 1;
    for (std::size_t turn = 0; turn < sweeps * count_ * count_; ++turn) {
      const std::size_t from = turn % count_;
      const std::size_t to = turn / count_ % count_;
      const double curvature = product(to, to) - 2 * product(to, from) + product(from, from);
      if (used[from] == 0 || used[to] == 0 || !(curvature > 0)) {
        continue;
      }
      double slope = 0;
      for (std::size_t c = 0; c < count_; ++c) {
        slope += shares[c] * (product(from, c) - product(to, c));
      }
      const double moved = std::clamp(slope / curvature, -shares[to], shares[from]);
      shares[from] -= moved;
      shares[to] += moved;
    }
    return shares;
  }

  std::size_t count_;
  std::vector<double> products_;
};

/// Gives each candidate with a share one network, and the rest of the `networks` to where they cut
/// the blend's variance most.
inline std::vector<std::size_t> allot(const std::vector<double>& shares,
                                      const std::vector<std::size_t>& most, std::size_t networks) {
  std::vector<std::size_t> counts(shares.size());
  for (; networks > 0; --networks) {
    std::vector<double> gains;
    for (std::size_t c = 0; c < shares.size(); ++c) {
      const auto held = static_cast<double>(counts[c]);
      gains.push_back(counts[c] == most[c] ? 0
                      : held == 0 && shares[c] > 0
                          ? 1e9 + shares[c]
                          : shares[c] * shares[c] / std::max(held * (held + 1), 1.0));
    }
    const auto best = std::ranges::max_element(gains);
    counts[best - gains.begin()] += *best > 0 ? 1 : 0;
  }
  return counts;
}

}  // namespace bpnn::detail
