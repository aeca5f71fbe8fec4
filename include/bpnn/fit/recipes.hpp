#pragma once

#include <bpnn/core/topology.hpp>
#include <bpnn/data/folds.hpp>
#include <bpnn/fit/fit_options.hpp>
#include <bpnn/optimizers/update_rule.hpp>

namespace bpnn::detail {

/// One kind of network that `fit` can train.
struct Recipe {
  Topology topology;
  Method method;
  std::size_t epochs;
  std::optional<double> weight_decay;  // if absent, Bayesian regularisation chooses it
  std::size_t batch_size = full_batch;
};

/// Chooses what to try, from the size of the data alone. Three kinds cover for one another: a
/// shallow, smooth network is best on precise measurements, a deep one on rough or many-sided data,
/// and the same stopped early on noisy data.
class RecipeBook {
 public:
  RecipeBook(const RawData& data, const FitOptions& options) : data_(data), options_(options) {}

  /// The baseline, which is also a candidate unless the caller has chosen otherwise.
  Recipe linear() const {
    return {{data_.inputs, data_.outputs},
            Method::lbfgs,
            200,
            (data_.classifier ? 0.1 : 1e-8) / static_cast<double>(data_.rows)};
  }

  std::vector<Recipe> networks(bool few_rows) const {
    if (options_.method == Method::levenberg_marquardt && data_.classifier) {
      reject("method: levenberg_marquardt is for regression; classifiers take lbfgs or adam");
    }
    if (options_.method == Method::levenberg_marquardt || options_.method == Method::lbfgs) {
      return {smooth(options_.method)};
    }
    std::vector<Recipe> recipes{deep(1), deep(1.0 / 6)};
    if (options_.method == Method::automatic) {
      const bool small = smooth(Method::lbfgs).topology.parameters() <= 350;
      Recipe solved =
          smooth(small && !data_.classifier ? Method::levenberg_marquardt : Method::lbfgs);
      if (few_rows) {
        return {solved};
      }
      recipes.push_back(std::move(solved));
    }
    return recipes;
  }

 private:
  Topology with_hidden(const std::vector<std::size_t>& usual) const {
    std::vector<std::size_t> sizes = options_.layers.value_or(usual);
    sizes.insert(sizes.begin(), data_.inputs);
    sizes.push_back(data_.outputs);
    return sizes;
  }

  Recipe smooth(Method method) const {
    // About 180 weights: the time of Levenberg-Marquardt grows with their square.
    const std::size_t units = std::clamp<std::size_t>(
        std::min<std::size_t>(180 / (data_.inputs + 1 + data_.outputs), data_.rows / 2), 8, 60);
    if (method == Method::levenberg_marquardt) {
      return {with_hidden({units}), method, 100, options_.weight_decay};
    }
    return {with_hidden({units}), method, 300,
            options_.weight_decay.value_or((data_.classifier ? 0.3 : 0.03) /
                                           static_cast<double>(data_.rows))};
  }

  /// `length` is a share of the full training, which is 6000 small batches or, for larger data, 150
  /// epochs, falling towards 7.
  Recipe deep(double length) const {
    const auto rows = static_cast<double>(data_.rows);
    const double samples = std::max(192'000.0, std::min(150 * rows, 3e6 + 7 * rows));
    const double batch =
        std::min(rows, std::clamp(std::floor(samples / 400'000) * 16, 32.0, 256.0));
    const double epochs = std::ceil(length * std::min(samples / rows, 3000.0));
    return {with_hidden({64, 64}), Method::adam, static_cast<std::size_t>(epochs),
            options_.weight_decay.value_or(0.1 * std::min(1.0, std::sqrt(192'000 / samples))),
            static_cast<std::size_t>(batch)};
  }

  const RawData& data_;
  const FitOptions& options_;
};

}  // namespace bpnn::detail
