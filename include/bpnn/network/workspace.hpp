#pragma once

#include <bpnn/network/prediction.hpp>

namespace bpnn::detail {

/// Contiguous samples. `weights` is null, or has one for each row.
template <class Real>
struct Rows {
  const Real* inputs = nullptr;
  const Real* targets = nullptr;
  const Real* weights = nullptr;
  std::size_t count = 0;

  /// At most `size` rows, from `first` on.
  Rows slice(const Layout& layout, std::size_t first, std::size_t size) const {
    return {inputs + first * layout.inputs(), targets + first * layout.outputs(),
            weights == nullptr ? nullptr : weights + first, std::min(size, count - first)};
  }
};

/// Outputs, mean loss and gradient for any number of rows, by whichever pass is faster. It keeps
/// its memory between calls.
template <class Activation, class Loss, class Real>
class Workspace {
 public:
  explicit Workspace(const Topology& topology, const Loss& loss)
      : layout_(topology.layout()), loss_(loss), memory_(Pass::memory_size(layout_)) {}

  const Loss& loss() const { return loss_; }

  void forward(const Real* parameters, const Real* x, std::size_t rows, Real* out) {
    if (rows == 1) {
      copy_few(forward_sample(parameters, x), layout_.outputs(), out);
    } else {
      predict_rows(layout_, parameters, loss_, x, rows, out, batch_);
    }
  }

  /// The mean loss. Sets its `gradient` too, a `Buffer`'s data, unless that is null. `forwarded`
  /// says that the last call was `forward` on these rows, whose work can then be reused.
  double evaluate(const Real* parameters, const Rows<Real>& rows, Real* gradient,
                  bool forwarded = false) {
    if (rows.count == 1 && rows.weights == nullptr && gradient != nullptr) {
      return evaluate_sample(parameters, rows, gradient, forwarded);
    }
    return loops_beat_blas(rows.count)
               ? evaluate_samples(parameters, rows, gradient)
               : evaluate_blocks(parameters, rows, gradient, forwarded && rows.count <= block_rows);
  }

  double evaluate_samples(const Real* parameters, const Rows<Real>& rows, Real* gradient) {
    if (gradient != nullptr) {
      std::fill_n(gradient, layout_.parameters(), Real{0});
    }
    const Pass pass(layout_, parameters, memory_.data());
    double total = 0;
    for (std::size_t r = 0; r < rows.count; ++r) {
      const Rows<Real> row = rows.slice(layout_, r, 1);
      const Real weight = row.weights == nullptr ? 1 : *row.weights;
      forward_sample(parameters, row.inputs);
      total += pass.score(loss_, row.targets, weight / static_cast<Real>(rows.count));
      if (gradient != nullptr) {
        pass.backward();
        pass.gradient(row.inputs, [=](std::size_t at, const Wide& part) {
          store_at(gradient + at, load<Wide>(gradient + at) + part);
        });
      }
    }
    return total;
  }

  double evaluate_blocks(const Real* parameters, const Rows<Real>& rows, Real* gradient,
                         bool forwarded) {
    double total = 0;
    for (std::size_t r = 0; r < rows.count; r += block_rows) {
      const Rows<Real> block = rows.slice(layout_, r, block_rows);
      if (!forwarded) {
        batch_.forward(layout_, parameters, loss_, block.inputs, block.count);
      }
      total += batch_.score(layout_, loss_, block.targets, block.weights,
                            1 / static_cast<Real>(rows.count));
      if (gradient != nullptr) {
        batch_.backward(layout_, parameters);
        batch_.gradient(layout_, block.inputs, gradient, r > 0);
      }
    }
    return total;
  }

  /// Sets the mean `gradient`, given each row's derivatives by its outputs as `rows.targets`.
  void backward_from(const Real* parameters, const Rows<Real>& rows, Real* gradient) {
    std::fill_n(gradient, layout_.parameters(), Real{0});
    const Pass pass(layout_, parameters, memory_.data());
    const Real share = 1 / static_cast<Real>(rows.count);
    for (std::size_t r = 0; r < rows.count; ++r) {
      const Rows<Real> row = rows.slice(layout_, r, 1);
      forward_sample(parameters, row.inputs);
      pass.chain(loss_, row.targets);
      pass.backward();
      pass.gradient(row.inputs, [=](std::size_t at, const Wide& part) {
        store_at(gradient + at, load<Wide>(gradient + at) + part * share);
      });
    }
  }

  /// Each row's derivatives by its inputs. `from_slopes` says what `rows.targets` holds.
  void input_gradient(const Real* parameters, const Rows<Real>& rows, bool from_slopes, Real* out) {
    const Pass pass(layout_, parameters, memory_.data());
    const Layer& first = layout_.layers().front();
    for (std::size_t r = 0; r < rows.count; ++r) {
      const Rows<Real> row = rows.slice(layout_, r, 1);
      forward_sample(parameters, row.inputs);
      if (from_slopes) {
        pass.chain(loss_, row.targets);
      } else {
        pass.score(loss_, row.targets, 1);
      }
      pass.backward();
      for (std::size_t i = 0; i < first.inputs; ++i) {
        *out++ = dot(Wide(0), ConstCells<AcrossUnits<Real>>{parameters + i * first.stride},
                     pass.first_deltas(), first.outputs);
      }
    }
  }

 private:
  using Pass = SamplePass<Activation, AcrossUnits<Real>>;
  using Wide = Pack<Real>;

  const Real* forward_sample(const Real* parameters, const Real* x) {
    return Pass(layout_, parameters, memory_.data()).forward(loss_, x).data;
  }

  double evaluate_sample(const Real* parameters, const Rows<Real>& row, Real* gradient,
                         bool forwarded) {
    if (!forwarded) {
      forward_sample(parameters, row.inputs);
    }
    const Pass pass(layout_, parameters, memory_.data());
    const Real loss = pass.score(loss_, row.targets, 1);
    pass.backward();
    pass.gradient(row.inputs,
                  [=](std::size_t at, const Wide& part) { store_at(gradient + at, part); });
    return loss;
  }

  Layout layout_;
  Loss loss_;
  Buffer<Real> memory_;
  BatchPass<Activation, Real> batch_;
};

}  // namespace bpnn::detail
