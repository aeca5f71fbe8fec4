#pragma once

#include <bpnn/functions/activate_array.hpp>
#include <bpnn/functions/per_layer.hpp>
#include <bpnn/kernels/blas.hpp>
#include <bpnn/network/batch_outputs.hpp>
#include <bpnn/network/rows.hpp>

namespace bpnn::detail {

/// Rows that go through the layers together when more are at hand: enough for the kernels' full
/// speed, and few enough to stay in the cache.
inline constexpr std::size_t block_rows = 128;

/// Backpropagation for rows of samples (Rumelhart, Hinton and Williams, 1986). With a row for each
/// sample and W as [in, out], a layer takes three matrix products:
///
///     forward    Y = f(X W + b)
///     backward   D of the layer below = (D Wᵀ) ⊙ f′(Z)
///     gradient   dW = Xᵀ D, and db = the sum of the rows of D
///
/// Parameters must be padded like a `Buffer`.
template <class Activation, class Loss, class Real>
class BatchPass {
 public:
  /// The `team`, if any, shares each product.
  explicit BatchPass(Team* team = nullptr) : team_(team) {}

  /// Without `keep_slopes` it is quicker, but `backward` cannot follow.
  void forward(const Layout& layout, const Real* parameters, const Loss& loss,
               const Rows<Real>& block, bool keep_slopes) {
    forward(layout, parameters, loss, block, keep_slopes, [](const Layer& layer) {
      return Hidden<Activation>::visit(layer.index,
                                       []<class Own>() { return &activate_array<Own, Real>; });
    });
  }

  /// The same with the `activate_array` that `activation_of` gives for each hidden layer.
  template <class ActivationOf>
  void forward(const Layout& layout, const Real* parameters, const Loss& loss,
               const Rows<Real>& block, bool keep_slopes, ActivationOf activation_of) {
    const std::size_t rows = rows_ = block.count;
    outputs_.grow(layout.units() * padded_rows());
    slopes_.grow(keep_slopes ? layout.back().unit * padded_rows() : 0);
    for (const Layer& layer : layout.layers()) {
      Real* const y = part(outputs_, layer.unit);
      multiply({.rows = rows,
                .columns = layer.outputs,
                .depth = layer.inputs,
                .a = {inputs(layer, block.inputs), layer.inputs},
                .b = {parameters + layer.weights, layer.outputs},
                .c = {y, layer.outputs},
                .addend = {parameters + layer.biases, 0}});
      if (!layer.last) {
        Real* const slopes = keep_slopes ? part(slopes_, layer.unit) : nullptr;
        activation_of(layer)(y, rows * layer.outputs, slopes);
        if (block.dropout.rate > 0) {
          drop_units(block.dropout, layer, rows, y, slopes);
        }
      }
    }
    last_.activate(loss, last_sums(layout), rows, layout.outputs());
  }

  /// Writes the outputs of the last `forward`, row after row.
  void copy_outputs(const Layout& layout, Real* out) { last_.copy_to(last_sums(layout), out); }

  /// Sets the last layer's deltas, and returns the sum of the losses. Each row's part in both is
  /// multiplied by `scale`, and by its weight if `row_weights` is not null.
  double score(const Layout& layout, const Loss& loss, const Real* targets, const Real* row_weights,
               Real scale) {
    return last_.score(loss, last_sums(layout), targets, row_weights, scale, last_deltas(layout));
  }

  /// Sets the last layer's deltas from `scale` times the derivatives of a loss by the outputs.
  void chain(const Layout& layout, const Loss& loss, const Real* loss_gradient, Real scale) {
    last_.chain(loss, loss_gradient, scale, last_deltas(layout));
  }

  /// `backward` needs this once for each set of parameters.
  void transpose_weights(const Layout& layout, const Real* parameters) {
    transposed_.grow(layout.parameters() - layout.layers().front().biases);
    layout.backwards([&](const Layer& layer) {
      transpose<Real>({parameters + layer.weights, layer.outputs}, layer.inputs, layer.outputs,
                      {transposed(layout, layer), layer.inputs});
    });
  }

  /// Carries the last layer's deltas back through the hidden layers.
  void backward(const Layout& layout) {
    layout.backwards([&](const Layer& layer) {
      const std::size_t below = layer.unit - layer.inputs;
      multiply({.rows = rows_,
                .columns = layer.inputs,
                .depth = layer.outputs,
                .a = {deltas(layer), layer.outputs},
                .b = {transposed(layout, layer), layer.inputs},
                .c = {part(deltas_, below), layer.inputs},
                .factors = part(slopes_, below)});
    });
  }

  /// Backpropagates one output in place of a loss, times the root of each row's weight if
  /// `row_weights` is not null.
  void backward_from_output(const Layout& layout, const Loss& loss, std::size_t output,
                            const Real* row_weights) {
    Real* const seeds = last_deltas(layout);
    std::fill_n(seeds, rows_ * layout.outputs(), Real{0});
    for (std::size_t r = 0; r < rows_; ++r) {
      seeds[r * layout.outputs() + output] = row_weights == nullptr ? 1 : std::sqrt(row_weights[r]);
    }
    chain(layout, loss, seeds, 1);
    backward(layout);
  }

  /// Sets `gradient` to the sum over the rows, or adds that sum to it.
  void gradient(const Layout& layout, const Real* x, Real* gradient, bool add) {
    // Writes aᵀ b, where both have a row for each sample.
    const auto sum_over_rows = [&](MatrixView<const Real> a, std::size_t height,
                                   MatrixView<const Real> b, Real* to) {
      multiply({.rows = height,
                .columns = b.stride,
                .depth = rows_,
                .a = a,
                .a_transposed = true,
                .b = b,
                .c = {to, b.stride},
                .addend = {add ? to : nullptr, b.stride}});
    };
    const Real one = 1;
    for (const Layer& layer : layout.layers()) {
      const MatrixView<const Real> in{inputs(layer, x), layer.inputs};
      const MatrixView<const Real> delta{deltas(layer), layer.outputs};
      if (layer.is_dot_product()) {  // a column is its own transpose, and a row fills the lanes
        sum_over_rows(delta, 1, in, gradient + layer.weights);
      } else {
        sum_over_rows(in, layer.inputs, delta, gradient + layer.weights);
      }
      sum_over_rows({&one, 0}, 1, delta, gradient + layer.biases);
    }
  }

  /// After `backward`, writes `scale` times D Wᵀ of the first layer.
  void input_gradient(const Layout& layout, const Real* parameters, Real scale, Real* out) {
    const Layer& layer = layout.layers().front();
    first_transposed_.grow(layer.biases);
    Real* const weights = first_transposed_.data();
    transpose<Real>({parameters, layer.outputs}, layer.inputs, layer.outputs,
                    {weights, layer.inputs});
    scale_values(weights, layer.biases, scale, weights);
    multiply({.rows = rows_,
              .columns = layer.inputs,
              .depth = layer.outputs,
              .a = {deltas(layer), layer.outputs},
              .b = {weights, layer.inputs},
              .c = {out, layer.inputs}});
  }

  /// What enters the layer, row after row, given the `x` that entered the network.
  const Real* inputs(const Layer& layer, const Real* x) {
    return layer.first ? x : part(outputs_, layer.unit - layer.inputs);
  }

  /// The derivatives of the loss by the layer's sums, row after row.
  const Real* deltas(const Layer& layer) { return part(deltas_, layer.unit); }

 private:
  void multiply(const Product<Real>& product) { multiply_any_size(product, team_); }

  // Each layer's part then begins on a cache line, and ends with a whole SIMD vector.
  std::size_t padded_rows() const { return round_up(rows_, max_lanes); }
  Real* part(Buffer<Real>& all, std::size_t unit) { return all.data() + unit * padded_rows(); }

  const Real* last_sums(const Layout& layout) { return part(outputs_, layout.back().unit); }
  Real* last_deltas(const Layout& layout) {
    deltas_.grow(layout.units() * padded_rows());
    return part(deltas_, layout.back().unit);
  }

  Real* transposed(const Layout& layout, const Layer& layer) {
    return transposed_.data() + (layer.weights - layout.layers()[1].weights);
  }

  Team* team_;
  std::size_t rows_ = 0;
  Buffer<Real> outputs_;  // of the hidden layers, then the sums of the last
  Buffer<Real> slopes_;
  Buffer<Real> deltas_;
  Buffer<Real> transposed_;  // the weights after the first layer's, as [out, in]
  Buffer<Real> first_transposed_;
  BatchOutputs<Loss, Real> last_;
};

}  // namespace bpnn::detail
