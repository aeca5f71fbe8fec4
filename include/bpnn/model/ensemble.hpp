#pragma once

#include <bpnn/data/scaling.hpp>
#include <bpnn/model/member.hpp>

namespace bpnn::detail {

/// A weighted mean of networks, between raw inputs and raw outputs.
struct Ensemble {
  Scaling inputs;
  Scaling outputs;
  std::vector<Member> members;

  /// Rows at a time: enough to repay each member's setting up, and still small in memory.
  static constexpr std::size_t block = 16 * block_rows;

  /// Unless `spread` is null, sets it to the members' standard deviation, in standard units.
  void predict(const double* x, std::size_t rows, double* out, double* spread = nullptr) const {
    for (std::size_t r = 0; r < rows; r += block) {
      const std::size_t at = r * outputs.size();
      predict_block(x + r * inputs.size(), std::min(block, rows - r), out + at,
                    spread == nullptr ? nullptr : spread + at);
    }
  }

  /// Adds one sample's derivatives, outputs by inputs, to `out`.
  void add_jacobian(const double* x, double* out) const {
    std::vector<double> standard(inputs.size());
    standardize(x, 1, standard.data());
    for (const Member& member : members) {
      const std::vector<double> part = member.jacobian(standard.data());
      for (std::size_t e = 0; e < part.size(); ++e) {
        const double run = inputs.scale[e % inputs.size()];
        out[e] += run == 0 ? 0 : member.share * part[e] * outputs.scale[e / inputs.size()] / run;
      }
    }
  }

 private:
  void standardize(const double* x, std::size_t rows, double* out) const {
    for (std::size_t r = 0; r < rows; ++r) {
      for (std::size_t c = 0; c < inputs.size(); ++c) {
        *out++ = inputs.standard(c, *x++);
      }
    }
  }

  void predict_block(const double* x, std::size_t rows, double* out, double* spread) const {
    const std::size_t size = rows * outputs.size();
    Scratch<double> memory(rows * inputs.size() + 3 * size);
    double* const part = memory.data();
    double* const mean = part + size;
    double* const squares = mean + size;
    double* const standard = squares + size;
    standardize(x, rows, standard);
    std::fill_n(mean, 2 * size, 0);
    for (const Member& member : members) {
      member.predict(standard, rows, part);
      for (std::size_t i = 0; i < size; ++i) {
        mean[i] += member.share * part[i];
        squares[i] += member.share * part[i] * part[i];
      }
    }
    for (std::size_t i = 0; i < size; ++i) {
      out[i] = outputs.raw(i % outputs.size(), mean[i]);
      if (spread != nullptr) {
        spread[i] = std::sqrt(std::max(squares[i] - mean[i] * mean[i], 0.0));
      }
    }
  }
};

}  // namespace bpnn::detail
