#pragma once

#include <algorithm>
#include <bpnn/core/topology.hpp>
#include <bpnn/functions/output_layer.hpp>
#include <bpnn/kernels/blas.hpp>

namespace bpnn::detail {

/// Rows that go through BLAS together when more are at hand: enough for its full speed, and few
/// enough to stay in the cache.
inline constexpr std::size_t block_rows = 128;

/// Backpropagation for rows of samples, through BLAS. Each unit has a line with one value for each
/// sample, so activations and losses run on whole packs however narrow the layer is.
template <class Activation, class Real>
class BatchPass {
 public:
  using Wide = Pack<Real>;

  /// `x` must stay in place until the gradient is taken.
  template <class Loss>
  void forward(const Layout& layout, const Real* parameters, const Loss& loss, const Real* x,
               std::size_t rows) {
    reserve(layout, rows);
    for (const Layer& layer : layout.layers()) {
      multiply(weights(layer, parameters).transpose(), inputs(layer, x), layer.outputs, rows,
               layer.inputs, Real{0}, sums(layer.unit), stride_);
      for (std::size_t j = 0; j < layer.outputs; ++j) {
        const Wide bias(parameters[layer.biases + j]);
        Real* const z = sums(layer.unit + j);
        Real* const y = outputs(layer.unit + j);
        if (layer.last) {
          for_packs([=](std::size_t r) { store_at(z + r, load<Wide>(z + r) + bias); });
        } else {
          for_packs([=](std::size_t r) {
            store_at(y + r, activate<Activation>(load<Wide>(z + r) + bias));
          });
        }
      }
    }
    const std::size_t unit = layout.back().unit;
    for_packs([&](std::size_t r) {
      activate_outputs(loss, lines(sums(unit) + r), lines(outputs(unit) + r), layout.outputs());
    });
  }

  /// Writes the outputs of the last `forward`, row after row.
  void copy_outputs(const Layout& layout, Real* out) {
    const std::size_t count = layout.outputs();
    for (std::size_t k = 0; k < count; ++k) {
      const Real* const line = outputs(layout.back().unit + k);
      for (std::size_t r = 0; r < rows_; ++r) {
        out[r * count + k] = line[r];
      }
    }
  }

  /// Sets the last layer's deltas, and returns the sum of the losses. Each row's part in both is
  /// multiplied by `scale`, and by its weight if `row_weights` is not null.
  template <class Loss>
  double score(const Layout& layout, const Loss& loss, const Real* targets, const Real* row_weights,
               Real scale) {
    const std::size_t unit = layout.back().unit;
    const std::size_t count = layout.outputs();
    // The targets are transposed into the deltas, which then replace them one by one.
    for (std::size_t k = 0; k < count; ++k) {
      Real* const line = deltas(unit + k);
      for (std::size_t r = 0; r < rows_; ++r) {
        line[r] = targets[r * count + k];
      }
    }
    Real* const factors = spare_line();
    for (std::size_t r = 0; r < rows_; ++r) {
      factors[r] = row_weights == nullptr ? scale : scale * row_weights[r];
    }
    double total = 0;
    for_packs([&](std::size_t r) {
      const auto delta = lines(deltas(unit) + r);
      const auto factor = load<Wide>(factors + r);
      const Wide losses =
          score_outputs(loss, lines(sums(unit) + r), lines(outputs(unit) + r), delta, delta, count);
      total += sum(keep_first(losses * factor, rows_ - r));
      for (std::size_t k = 0; k < count; ++k) {
        delta.set(k, keep_first(delta[k] * factor, rows_ - r));
      }
    });
    return total;
  }

  /// Carries the last layer's deltas back through the hidden layers.
  void backward(const Layout& layout, const Real* parameters) {
    layout.backwards([&](const Layer& layer) {
      const std::size_t below = layer.unit - layer.inputs;
      multiply(weights(layer, parameters), {deltas(layer.unit), stride_}, layer.inputs, rows_,
               layer.outputs, Real{0}, deltas(below), stride_);
      const Real* const biases = parameters + layer.weights - layer.inputs;
      for (std::size_t i = 0; i < layer.inputs; ++i) {
        const Wide bias(biases[i]);
        const Real* const z = sums(below + i);
        const Real* const y = outputs(below + i);
        Real* const delta = deltas(below + i);
        for_packs([=](std::size_t r) {
          store_at(delta + r,
                   load<Wide>(delta + r) *
                       activation_slope<Activation>(load<Wide>(z + r) + bias, load<Wide>(y + r)));
        });
      }
    });
  }

  /// Sets `gradient` to the sum over the rows, or adds that sum to it.
  void gradient(const Layout& layout, const Real* x, Real* gradient, bool add) {
    for (const Layer& layer : layout.layers()) {
      // A lone line is its own transpose, and BLAS is quicker without one.
      const Operand<Real> columns = layer.outputs == 1
                                        ? Operand<Real>{deltas(layer.unit), 1}
                                        : Operand<Real>{deltas(layer.unit), stride_, true};
      multiply(inputs(layer, x), columns, layer.inputs, layer.outputs, rows_, Real(add),
               gradient + layer.weights, layer.outputs);
      for (std::size_t j = 0; j < layer.outputs; ++j) {
        Real& bias = gradient[layer.biases + j];
        bias = line_sum(deltas(layer.unit + j)) + (add ? bias : 0);
      }
    }
  }

  // A unit's line. Hidden sums lack their bias, which saves writing them twice. Lanes past the last
  // row hold leftovers.
  Real* sums(std::size_t unit) { return memory_.data() + unit * stride_; }
  Real* outputs(std::size_t unit) { return sums(units_ + unit); }
  Real* deltas(std::size_t unit) { return sums(2 * units_ + unit); }
  Real* spare_line() { return sums(3 * units_); }
  std::size_t stride() const { return stride_; }

  template <class Visit>
  [[gnu::always_inline, gnu::flatten]] void for_packs(Visit visit) const {
    for (std::size_t r = 0, end = rows_; r < end; r += Wide::size) {
      visit(r);
    }
  }

 private:
  void reserve(const Layout& layout, std::size_t rows) {
    rows_ = rows;
    units_ = layout.units();
    // An odd number of packs keeps the lines from competing for the same cache sets.
    stride_ = round_up(rows, max_lanes) | max_lanes;
    memory_.resize(std::max(memory_.size(), (3 * units_ + 1) * stride_));
  }

  Real line_sum(const Real* line) const {
    Wide total(0);
    std::size_t r = 0;
    for (; r + Wide::size < rows_; r += Wide::size) {
      total += load<Wide>(line + r);
    }
    return sum(total + keep_first(load<Wide>(line + r), rows_ - r));
  }

  Strided<Wide> lines(Real* first) const { return {first, stride_}; }

  static Operand<Real> weights(const Layer& layer, const Real* parameters) {
    return {parameters + layer.weights, layer.outputs};
  }

  /// A line for each input of the layer.
  Operand<Real> inputs(const Layer& layer, const Real* x) {
    return layer.first ? Operand<Real>{x, layer.inputs, true}
                       : Operand<Real>{outputs(layer.unit - layer.inputs), stride_};
  }

  Buffer<Real> memory_;
  std::size_t rows_ = 0;
  std::size_t units_ = 0;
  std::size_t stride_ = 0;
};

}  // namespace bpnn::detail
