#pragma once

#include <bpnn/fit/learners/solver_rows.hpp>
#include <bpnn/kernels/cholesky.hpp>
#include <bpnn/kernels/transpose.hpp>

namespace bpnn::detail {

/// Solves ridge regression exactly, for any penalty. With A the centred and weighted features and B
/// the targets, the weights are (A'A + penalty I)^-1 A'B, or for fewer rows than features
/// A' (A A' + penalty I)^-1 B. The biases are not penalised.
class RidgeSystem {
 public:
  /// There must be a row. If time runs out, it knows only the means.
  RidgeSystem(const SolverRows& rows, const RunControl& control)
      : count_(rows.source.size()),
        features_(rows.x.size() / count_),
        outputs_(rows.y.size() / count_),
        size_(std::min(count_, features_)),
        a_(count_ * features_),
        b_(count_ * outputs_),
        feature_means_(centre(rows.x, rows.weights, a_)),
        target_means_(centre(rows.y, rows.weights, b_)),
        gram_(size_ * size_) {
    Buffer<double> transposed(is_dual() ? a_.size() : 0);
    if (is_dual()) {
      transpose<double>({a_.data(), features_}, count_, features_, {transposed.data(), count_});
    }
    const double* const tall = is_dual() ? transposed.data() : a_.data();
    const std::size_t height = a_.size() / size_;
    for (std::size_t first = 0; first < height && (is_whole_ = control.proceed());
         first += block_rows) {
      add_gram_matrix<double>({tall + first * size_, size_}, std::min(block_rows, height - first),
                              size_, {gram_.data(), size_});
    }
    if (!is_dual()) {
      b_ = times_transpose_of_a(b_);
      a_ = {};
    }
  }

  /// In a `Network`'s order. The weights are zero if the penalty is too weak to solve with.
  std::vector<double> solve(double penalty) const {
    Buffer<double> solution(size_ * outputs_);
    Cholesky<double> factors(size_);
    std::vector<double> column(size_);
    const bool solvable = is_whole_ && factors.factor(gram_.span(), penalty);
    for (std::size_t k = 0; solvable && k < outputs_; ++k) {
      for (std::size_t i = 0; i < size_; ++i) {
        column[i] = b_.data()[i * outputs_ + k];
      }
      factors.solve(column);
      for (std::size_t i = 0; i < size_; ++i) {
        solution.data()[i * outputs_ + k] = column[i];
      }
    }
    const Buffer<double> weights = is_dual() ? times_transpose_of_a(solution) : solution;
    std::vector<double> parameters(weights.data(), weights.data() + weights.size());
    parameters.insert(parameters.end(), target_means_.begin(), target_means_.end());
    for (std::size_t p = 0; p < weights.size(); ++p) {
      parameters[weights.size() + p % outputs_] -= parameters[p] * feature_means_[p / outputs_];
    }
    return parameters;
  }

 private:
  bool is_dual() const { return count_ < features_; }

  /// Writes the values less their columns' means, times the root of each row's share of the weight.
  /// Returns those means.
  static std::vector<double> centre(const std::vector<double>& values,
                                    const std::vector<double>& weights, Buffer<double>& out) {
    const std::size_t width = values.size() / weights.size();
    const auto row = [&](std::size_t r) { return std::span(values).subspan(r * width, width); };
    const auto share = [&](std::size_t r) {
      return weights[r] / static_cast<double>(weights.size());
    };
    std::vector<double> means(width);
    for (std::size_t r = 0; r < weights.size(); ++r) {
      add_scaled<double>(means, share(r), row(r), means);
    }
    for (std::size_t r = 0; r < weights.size(); ++r) {
      const std::span<double> to = out.span().subspan(r * width, width);
      add_scaled<double>(row(r), -1, means, to);
      scale_values(to.data(), width, std::sqrt(share(r)), to.data());
    }
    return means;
  }

  Buffer<double> times_transpose_of_a(const Buffer<double>& values) const {
    Buffer<double> product(features_ * outputs_);
    multiply<double>({.rows = features_,
                      .columns = outputs_,
                      .depth = count_,
                      .a = {a_.data(), features_},
                      .a_transposed = true,
                      .b = {values.data(), outputs_},
                      .c = {product.data(), outputs_}});
    return product;
  }

  std::size_t count_;
  std::size_t features_;
  std::size_t outputs_;
  std::size_t size_;  // of the system
  Buffer<double> a_;
  Buffer<double> b_;  // the system's right side
  std::vector<double> feature_means_;
  std::vector<double> target_means_;
  Buffer<double> gram_;
  bool is_whole_ = false;
};

}  // namespace bpnn::detail
