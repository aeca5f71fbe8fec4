#pragma once

#include <algorithm>
#include <vector>

namespace bpnn::detail {

/// Sums weighted values by their category, for means that are shrunken towards zero.
class CategorySums {
 public:
  explicit CategorySums(std::size_t categories) : sums_(categories), weights_(categories) {}

  void add(std::size_t category, double value, double weight) {
    sums_[category] += weight * value;
    weights_[category] += weight;
    squares_ += weight * value * value;
    rows_ += weight > 0 ? 1 : 0;
  }

  double weight(std::size_t category) const { return weights_[category]; }

  double mean(std::size_t category, double prior_weight) const {
    return sums_[category] / (weights_[category] + prior_weight);
  }

  /// The variance within categories over that between them, by the analysis of variance. With this
  /// prior weight, a `mean` is the best linear prediction of a random effect (Henderson, 1975).
  double prior_weight() const {
    constexpr double least = 0.01;
    constexpr double most = 1000;
    double categories = 0;
    double total = 0;
    double weight = 0;
    double squared_weights = 0;
    double explained = 0;
    for (std::size_t c = 0; c < sums_.size(); ++c) {
      categories += weights_[c] > 0 ? 1 : 0;
      total += sums_[c];
      weight += weights_[c];
      squared_weights += weights_[c] * weights_[c];
      explained += weights_[c] > 0 ? sums_[c] * sums_[c] / weights_[c] : 0;
    }
    if (categories < 2 || rows_ <= categories) {
      return most;
    }
    const double within = std::max(squares_ - explained, 0.0) / (rows_ - categories);
    const double between = (explained - total * total / weight - (categories - 1) * within) /
                           (weight - squared_weights / weight);
    return between > 0 ? std::clamp(within / between, least, most) : most;
  }

 private:
  std::vector<double> sums_;
  std::vector<double> weights_;
  double squares_ = 0;
  double rows_ = 0;
};

}  // namespace bpnn::detail
