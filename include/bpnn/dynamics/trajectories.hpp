#pragma once

#include <bpnn/dynamics/step_pass.hpp>
#include <numeric>

namespace bpnn::detail {

/// Gives each missing output in these rows its last measured value, or its first if there is none
/// before. An output that is never measured gets its mean, which is 0.
inline void fill_gaps(std::span<double> rows, std::size_t inputs, std::size_t outputs) {
  const std::size_t width = inputs + outputs;
  for (std::size_t signal = inputs; signal < width; ++signal) {
    std::size_t first = signal;
    while (first < rows.size() && std::isnan(rows[first])) {
      first += width;
    }
    double last = first < rows.size() ? rows[first] : 0;
    for (std::size_t at = signal; at < rows.size(); at += width) {
      last = rows[at] = std::isnan(rows[at]) ? last : rows[at];
    }
  }
}

/// The runs of all of a model's networks, each on its own predictions, in standardised units.
class Trajectories {
 public:
  explicit Trajectories(const DynamicParts& parts)
      : inputs_(parts.inputs),
        width_(parts.inputs + parts.outputs),
        window_((parts.lags() + 1) * width_),
        trimmed_(parts.trimmed()),
        trust_(parts.trust),
        windows_(parts.networks.size() * window_),
        order_(parts.networks.size()),
        combined_(parts.outputs) {
    for (const DynamicNetwork& network : parts.networks) {
      passes_.emplace_back(network, parts.inputs, parts.outputs);
    }
  }

  /// Goes on from these rows, which have no gaps. Before the first, the system was at rest.
  void start(std::span<const double> rows) {
    for (std::size_t at = 0; at < windows_.size(); at += width_) {
      const std::size_t back = std::min(window_ - at % window_, rows.size());
      std::copy_n(rows.last(back).begin(), width_, &windows_[at]);
    }
    for (std::size_t n = 0; n < passes_.size(); ++n) {
      for (std::size_t k = 0; k < trust_.size(); ++k) {
        passes_[n].smooth_start(row_of(n) + width_, k, trust_[k]);
      }
    }
  }

  /// Returns the outputs of the next row, given its inputs.
  std::span<const double> step(const double* inputs) {
    // Each window's first row lands in the last of the window before, which is written anew.
    std::copy(windows_.begin() + static_cast<std::ptrdiff_t>(width_), windows_.end(),
              windows_.begin());
    for (std::size_t n = 0; n < passes_.size(); ++n) {
      std::copy_n(inputs, inputs_, row_of(n));
      passes_[n].forward(row_of(n));
    }
    for (std::size_t k = 0; k < combined_.size(); ++k) {
      const auto chosen = middle(k);
      double sum = 0;
      for (const std::size_t n : chosen) {
        sum += output(n, k);
      }
      combined_[k] = sum / static_cast<double>(chosen.size());
    }
    return combined_;
  }

  /// Moves the newest outputs by the share `gain` of the way to those that are not NaN. The lower
  /// the gain, the more the earlier ones move along, so that noise changes the level and not the
  /// speed.
  void correct(const double* measured, double gain) {
    for (std::size_t n = 0; n < passes_.size() && gain > 0; ++n) {
      for (std::size_t k = 0; k < combined_.size(); ++k) {
        double* const newest = &output(n, k);
        const double change = std::isnan(measured[k]) ? 0 : gain * (measured[k] - *newest);
        *newest += change;
        for (std::size_t lag = 1; lag < passes_[n].depth(); ++lag) {
          *(newest - lag * width_) += (1 - gain) * change;
        }
      }
    }
  }

  /// The networks whose mean is the newest value of an output.
  std::span<const std::size_t> middle(std::size_t k) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, {}, [&](std::size_t n) { return std::pair(output(n, k), n); });
    return std::span(order_).subspan(trimmed_, order_.size() - 2 * trimmed_);
  }

  /// The interquartile range of the networks' newest values of an output.
  double disagreement(std::size_t k) {
    const auto chosen = middle(k);
    return output(chosen.back(), k) - output(chosen.front(), k);
  }

  std::vector<StepPass>& passes() { return passes_; }
  double& output(std::size_t network, std::size_t k) { return row_of(network)[inputs_ + k]; }

 private:
  double* row_of(std::size_t network) { return &windows_[(network + 1) * window_ - width_]; }

  std::size_t inputs_;
  std::size_t width_;
  std::size_t window_;  // the values in one network's latest rows
  std::size_t trimmed_;
  std::vector<double> trust_;
  std::vector<StepPass> passes_;
  std::vector<double> windows_;
  std::vector<std::size_t> order_;
  std::vector<double> combined_;
};

}  // namespace bpnn::detail
