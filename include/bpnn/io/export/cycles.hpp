#pragma once

#include <bpnn/io/export/operations.hpp>

namespace bpnn::detail {

/// The cycles that each piece of a prediction takes on an AVR, from runs of fitted models in
/// simavr.
struct CyclePrices {
  double call;
  double weight;
  double weight_on_zero;  ///< Whose value is zero.
  double unit;
  double curve;  ///< An activation that is not straight.
  double flag;   ///< A 0/1 input, or one value of an embedding.
  double number;
  double clip;
  double lookup;
  double lookup_value;
  double knot;
  double exponential;  ///< Or a logarithm.
};

/// Prints a prediction's operations as its cycles for a usual sample.
class CycleCount {
 public:
  /// A model from `fit` scales every input but its 0/1 ones, so it `knows_flags`.
  static std::size_t of(const Program& program, const CyclePrices& prices, bool knows_flags) {
    CycleCount count(prices, knows_flags);
    print_each(program.prediction, count);
    const double unit = std::pow(10, std::floor(std::log10(count.cycles_)) - 1);  // two digits
    return static_cast<std::size_t>(std::llround(std::round(count.cycles_ / unit) * unit));
  }

  void print(const op::Encode& encode) {
    zeros_ = 0;
    for (const InputEncoding& one : encode.numbers) {
      const bool is_flag = knows_flags_ && one.centre == 0 && one.scale == 1 && !one.clipped;
      zeros_ += (is_flag ? 0.75 : 0) + (one.marks_gaps ? 1 : 0);
      cycles_ += (is_flag ? prices_.flag : prices_.number) + (one.clipped ? prices_.clip : 0) +
                 (one.log_from > 0 ? prices_.exponential : 0) +
                 (one.table.width > 0 ? prices_.lookup : 0) +
                 prices_.lookup_value * static_cast<double>(one.table.width) +
                 prices_.knot * static_cast<double>(one.table.knots.size());
    }
    for (const Embedding& one : encode.embeddings) {
      cycles_ += prices_.flag * static_cast<double>(one.count * one.width);
    }
  }

  void print(const op::Dense& layer) {
    units_ = static_cast<double>(layer.outputs());
    cycles_ += units_ * (prices_.weight * (static_cast<double>(layer.inputs()) - zeros_) +
                         prices_.weight_on_zero * zeros_ + prices_.unit +
                         (op::is_curved(layer) ? prices_.curve : 0));
    zeros_ = layer.activation.name() == Relu::name ? units_ / 2 : 0;
  }

  void print(const op::Softmax& /*softmax*/) { cycles_ += units_ * prices_.exponential; }

  void print(const op::Blend& blend) {
    for (const TargetEncoding& one : blend.targets) {
      cycles_ += prices_.unit + (one.logarithm ? prices_.exponential : 0);
    }
  }

  /// The others take next to no time.
  template <class Other>
  void print(const Other& /*other*/) {}

 private:
  CycleCount(const CyclePrices& prices, bool knows_flags)
      : prices_(prices), knows_flags_(knows_flags), cycles_(prices.call) {}

  CyclePrices prices_;
  bool knows_flags_;
  double cycles_;
  double units_ = 0;  // of the last layer
  double zeros_ = 0;  // among its values
};

}  // namespace bpnn::detail
