#pragma once

#include <bpnn/core/errors.hpp>
#include <bpnn/functions/losses.hpp>

namespace bpnn::detail {

template <class Loss, class Real>
void check_target_values(const char* name, const Real* targets, std::size_t rows,
                         std::size_t columns) {
  if constexpr (std::same_as<Loss, CrossEntropy>) {
    for (std::size_t row = 0; row < rows; ++row) {
      double total = 0;
      for (std::size_t k = 0; k < columns; ++k) {
        const double target = targets[row * columns + k];
        if (target < 0 || target > 1) {
          reject(name, ": CrossEntropy expects probabilities, as in one-hot rows, got ", target,
                 " at row ", row, ", column ", k,
                 "; for class labels pass bpnn::one_hot(labels), with an output for each class");
        }
        total += target;
      }
      if (columns > 1 && std::abs(total - 1) > 1e-4) {
        reject(name, ": CrossEntropy expects rows that sum to 1, got ", total, " at row ", row);
      }
    }
  }
}

}  // namespace bpnn::detail
