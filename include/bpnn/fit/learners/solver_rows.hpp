#pragma once

#include <bpnn/core/sampling.hpp>
#include <bpnn/fit/learners/features.hpp>
#include <bpnn/network/workspace.hpp>

namespace bpnn::detail {

/// Each row's weight, raised where its class has under a quarter of an even share of all weight.
inline std::vector<double> sampling_sizes(const DatasetView& data, const Indices& rows) {
  std::vector<double> sizes = data.weights_of(rows);
  if (data.has_labels()) {
    std::vector<double> totals(data.outputs());
    for (const std::size_t row : rows) {
      totals[data.class_of(row)] += data.weight(row);
    }
    const double least =
        std::accumulate(totals.begin(), totals.end(), 0.0) / static_cast<double>(4 * totals.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      sizes[i] *= std::max(1.0, least / totals[data.class_of(rows[i])]);
    }
  }
  return sizes;
}

/// Encoded rows in `double`, for the full-batch solvers.
struct SolverRows {
  std::vector<double> x;
  std::vector<double> y;
  std::vector<double> weights;  // with a mean of 1
  Indices source;               // each one's row in the data

  /// Takes about `limit` of the `rows` that have all the targets. A heavy row, or one of a rare
  /// class, is the likelier to be taken, and the weights make up for that.
  SolverRows(const DatasetView& data, std::span<const std::size_t> rows, std::size_t limit,
             const std::vector<TargetEncoding>& targets, std::size_t width,
             const std::function<void(std::size_t row, double* features)>& encode) {
    Indices complete;
    std::ranges::copy_if(rows, std::back_inserter(complete), [&](std::size_t row) {
      return data.has_labels() || std::ranges::none_of(targets, [&](const auto& target) {
               return std::isnan(data.target(row, target.output));
             });
    });
    Sample sample = take_sample(data.weights_of(complete), sampling_sizes(data, complete), limit);
    source = gathered(complete.data(), 1, sample.positions);
    weights = std::move(sample.weights);
    multiply_all(weights, static_cast<double>(source.size()) /
                              std::accumulate(weights.begin(), weights.end(), 0.0));
    x.resize(source.size() * width);
    for (std::size_t i = 0; i < source.size(); ++i) {
      encode(source[i], &x[i * width]);
      for (const TargetEncoding& target : targets) {
        y.push_back(target.encode(data.target(source[i], target.output)));
      }
    }
  }

  SolverRows(const DatasetView& data, std::span<const std::size_t> rows, std::size_t limit,
             const Features& features)
      : SolverRows(data, rows, limit, features.encoder().targets, features.direct(),
                   [&](std::size_t row, double* out) { features.encode(row, out); }) {}

  /// Gives each row the mean features of its cluster.
  void average_features(std::span<const std::size_t> clusters) {
    const std::size_t width = x.size() / source.size();
    std::vector<Moments> means(clusters.size() * width);
    const auto mean = [&](std::size_t at) -> Moments& {
      return means[clusters[source[at / width]] * width + at % width];
    };
    for (std::size_t at = 0; at < x.size(); ++at) {
      mean(at).add(x[at], weights[at / width]);
    }
    for (std::size_t at = 0; at < x.size(); ++at) {
      x[at] = mean(at).mean();
    }
  }

  Rows<double> all() const { return {x.data(), y.data(), weights.data(), weights.size()}; }
};

}  // namespace bpnn::detail
