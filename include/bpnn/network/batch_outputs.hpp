#pragma once

#include <bpnn/functions/output_layer.hpp>
#include <bpnn/kernels/transpose.hpp>
#include <bpnn/kernels/vectors.hpp>

namespace bpnn::detail {

/// The output activation and the loss for rows of samples. Arguments lie row after row. In here
/// each output has a line with a value for each sample, so that softmax and losses fill their SIMD
/// vectors however few the outputs are.
template <class Loss, class Real>
class BatchOutputs {
 public:
  /// Takes the last layer's `sums`, which must be padded like a `Buffer`. The other functions
  /// expect the same sums.
  void activate(const Loss& loss, const Real* sums, std::size_t rows, std::size_t outputs) {
    rows_ = rows;
    outputs_ = outputs;
    if constexpr (!is_linear) {
      fill_lines(loss, sums);
    }
  }

  void copy_to(const Real* sums, Real* out) {
    if constexpr (is_linear) {
      std::copy_n(sums, rows_ * outputs_, out);
    } else {
      from_lines(y_lines, out);
    }
  }

  /// Sets the `deltas`, the derivatives of the loss by the sums, and returns the sum of the losses.
  /// Each row's part in both is multiplied by `scale`, and by its weight if there are weights.
  double score(const Loss& loss, const Real* sums, const Real* targets, const Real* row_weights,
               Real scale, Real* deltas) {
    if constexpr (is_linear) {
      fill_lines(loss, sums);
    }
    std::copy_n(targets, rows_ * outputs_, deltas);  // which is padded, as `to_lines` needs
    to_lines(deltas, delta_lines);
    const double total = dispatch<Real>([=, lines = lines()]<class V>() BPNN_INLINE_LAMBDA {
      double losses = 0;
      for (std::size_t r = 0; r < lines.rows; r += V::size) {
        const std::size_t some = std::min(V::size, lines.rows - r);
        const V factor =
            row_weights == nullptr ? V(scale) : V(scale) * load_first<V>(row_weights + r, some);
        const auto delta = lines.template at<V>(delta_lines, r);
        const V each = score_outputs(loss, lines.template at<V>(z_lines, r),
                                     lines.template at<V>(y_lines, r), delta, delta, lines.outputs);
        losses += sum(keep_first(each * factor, some));
        for (std::size_t k = 0; k < lines.outputs; ++k) {
          delta.set(k, delta[k] * factor);
        }
      }
      return losses;
    });
    from_lines(delta_lines, deltas);
    return total;
  }

  /// Sets the `deltas` from `scale` times the derivatives of any loss by the outputs. The two may
  /// be the same array.
  void chain(const Loss& loss, const Real* loss_gradient, Real scale, Real* deltas) {
    scale_values(loss_gradient, rows_ * outputs_, scale, deltas);
    if constexpr (!is_linear) {
      to_lines(deltas, delta_lines);
      dispatch<Real>([=, lines = lines()]<class V>() BPNN_INLINE_LAMBDA {
        for (std::size_t r = 0; r < lines.rows; r += V::size) {
          const auto delta = lines.template at<V>(delta_lines, r);
          chain_outputs(loss, lines.template at<V>(z_lines, r), lines.template at<V>(y_lines, r),
                        delta, delta, lines.outputs);
        }
      });
      from_lines(delta_lines, deltas);
    }
  }

 private:
  /// Linear outputs need lines only for the loss.
  static constexpr bool is_linear = requires {
    requires std::same_as<typename Loss::Output, Linear>;
  };

  enum Group : std::size_t { z_lines, y_lines, delta_lines, groups };

  /// Lanes past the last row hold leftovers.
  struct Lines {
    Real* data;
    std::size_t rows;
    std::size_t outputs;

    BPNN_INLINE std::size_t stride() const { return round_up(rows, max_lanes); }
    BPNN_INLINE Real* first(Group group) const { return data + group * outputs * stride(); }
    template <class V>
    BPNN_INLINE Strided<V> at(Group group, std::size_t row) const {
      return {first(group) + row, stride()};
    }
  };

  Lines lines() { return {memory_.data(), rows_, outputs_}; }

  void to_lines(const Real* values, Group group) {
    transpose<Real>({values, outputs_}, rows_, outputs_, {lines().first(group), lines().stride()});
  }

  void from_lines(Group group, Real* values) {
    transpose<Real>({lines().first(group), lines().stride()}, outputs_, rows_, {values, outputs_});
  }

  void fill_lines(const Loss& loss, const Real* sums) {
    memory_.grow(groups * outputs_ * lines().stride());
    to_lines(sums, z_lines);
    if constexpr (is_linear) {
      std::copy(lines().first(z_lines), lines().first(y_lines), lines().first(y_lines));
    } else {
      dispatch<Real>([=, lines = lines()]<class V>() BPNN_INLINE_LAMBDA {
        for (std::size_t r = 0; r < lines.rows; r += V::size) {
          activate_outputs(loss, lines.template at<V>(z_lines, r), lines.template at<V>(y_lines, r),
                           lines.outputs);
        }
      });
    }
  }

  std::size_t rows_ = 0;
  std::size_t outputs_ = 0;
  Buffer<Real> memory_;
};

}  // namespace bpnn::detail
