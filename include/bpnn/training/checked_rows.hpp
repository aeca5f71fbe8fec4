#pragma once

#include <bpnn/core/checks.hpp>
#include <bpnn/network/workspace.hpp>
#include <vector>

namespace bpnn::detail {

/// Checked, contiguous samples. It copies the caller's only where their form demands it.
template <class Real>
class CheckedRows {
 public:
  CheckedRows(std::size_t inputs, std::size_t outputs, const Samples<Real>& x,
              const Samples<Real>& y, const char* x_name, const char* y_name)
      : inputs_(inputs), outputs_(outputs) {
    const Shape shape = inputs_ == 1 ? x.shape().as_column() : x.shape();
    check_inputs(x_name, shape, inputs_);
    check_targets(y_name, y.shape(), shape.rows, outputs_);
    rows_ = {x.read(x_storage_), y.read(y_storage_), nullptr, shape.rows};
    check_finite(x_name, rows_.inputs, rows_.count, inputs_);
    check_finite(y_name, rows_.targets, rows_.count, outputs_);
  }

  CheckedRows(const CheckedRows&) = delete;
  CheckedRows& operator=(const CheckedRows&) = delete;

  const Rows<Real>& rows() const { return rows_; }

  /// Mixes all the numbers into `seed`, by the steps of FNV-1a on whole words. The rotation lets
  /// their high bits count too.
  std::uint64_t hash(std::uint64_t seed) const {
    const auto mix = [&](const Real* values, std::size_t count) {
      for (std::size_t i = 0; i < count; ++i) {
        seed = std::rotl((seed ^ std::bit_cast<Bits<Real>>(values[i])) * 0x100000001b3, 29) + 1;
      }
    };
    mix(rows_.inputs, rows_.count * inputs_);
    mix(rows_.targets, rows_.count * outputs_);
    mix(weights_.data(), weights_.size());
    return seed;
  }

  /// Drops the rows of weight zero, and scales the other weights to a mean of 1.
  void weigh(const std::vector<double>& weights) {
    if (weights.size() != rows_.count) {
      reject("sample_weights: expected ", rows_.count, ", one for each row, got ", weights.size());
    }
    std::vector<std::size_t> kept;
    for (std::size_t r = 0; r < weights.size(); ++r) {
      if (!std::isfinite(weights[r]) || weights[r] < 0) {
        reject("sample_weights: expected finite numbers, zero or more, got ", weights[r],
               " at row ", r);
      }
      if (weights[r] > 0) {
        kept.push_back(r);
      }
    }
    if (kept.empty()) {
      reject("sample_weights: expected at least one above zero, got only zeros");
    }
    double mean = 0;
    for (const std::size_t r : kept) {
      mean += weights[r] / static_cast<double>(kept.size());
    }
    for (const std::size_t r : kept) {
      weights_.push_back(static_cast<Real>(weights[r] / mean));
    }
    if (kept.size() < rows_.count) {
      x_storage_ = gathered(rows_.inputs, inputs_, kept);
      y_storage_ = gathered(rows_.targets, outputs_, kept);
      rows_ = {x_storage_.data(), y_storage_.data(), nullptr, kept.size()};
    }
    rows_.weights = weights_.data();
  }

 private:
  std::size_t inputs_;
  std::size_t outputs_;
  std::vector<Real> x_storage_;
  std::vector<Real> y_storage_;
  std::vector<Real> weights_;
  Rows<Real> rows_;
};

}  // namespace bpnn::detail
