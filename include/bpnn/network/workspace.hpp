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

/// What backpropagation starts from, and so what `Rows::targets` holds.
enum class Feedback { targets, loss_gradient };

/// Outputs, mean loss and gradients for any number of rows. It keeps its memory between calls.
/// Parameters and their gradient must be padded like a `Buffer`.
template <class Activation, class Loss, class Real>
class Workspace {
 public:
  explicit Workspace(const Topology& topology, const Loss& loss)
      : layout_(topology.layout()), loss_(loss), memory_(Pass::memory_size(layout_)) {}

  const Loss& loss() const { return loss_; }

  /// The mean loss. Sets its `gradient` too, unless that is null.
  double evaluate(const Real* parameters, const Rows<Real>& rows, Real* gradient) {
    return run_blocks(parameters, rows, Feedback::targets, block_rows, false, gradient, nullptr);
  }

  /// The same for one row, and quicker.
  double evaluate_sample(const Real* parameters, const Rows<Real>& row, Real* gradient) {
    forward_sample<Activation, Loss, Real>(layout_, parameters, loss_, row.inputs, memory_.data(),
                                           nullptr);
    const double loss =
        backward_sample(parameters, row.inputs, row.targets, Feedback::targets, gradient);
    if (row.weights == nullptr) {
      return loss;
    }
    scale_values(gradient, layout_.parameters(), *row.weights, gradient);
    return loss * *row.weights;
  }

  /// Writes the outputs, and keeps what `backward` needs.
  BPNN_INLINE void forward(const Real* parameters, const Real* x, std::size_t rows, Real* out) {
    if (rows == 1) {
      forward_sample<Activation>(layout_, parameters, loss_, x, memory_.data(), out);
    } else if (is_kept(rows)) {
      batch_.forward(layout_, parameters, loss_, x, rows, true);
      batch_.copy_outputs(layout_, out);
    } else {
      predict_rows(layout_, parameters, loss_, x, rows, out, batch_);
    }
  }

  /// After `forward` on these rows, sets the mean `gradient`. For targets, returns the mean loss.
  BPNN_INLINE double backward(const Real* parameters, const Rows<Real>& rows, Feedback feedback,
                              Real* gradient) {
    if (rows.count == 1) {
      return backward_sample(parameters, rows.inputs, rows.targets, feedback, gradient);
    }
    if (is_kept(rows.count)) {
      return run_blocks(parameters, rows, feedback, rows.count, true, gradient, nullptr);
    }
    feedback_ = feedback;
    feedback_values_.assign(rows.targets, rows.targets + rows.count * layout_.outputs());
    return run_blocks(parameters, rows, feedback, block_rows, false, gradient, nullptr);
  }

  /// After `backward`, writes the derivatives of each row's own loss by its inputs `x`.
  void input_gradient(const Real* parameters, const Real* x, std::size_t rows, Real* out) {
    if (rows == 1) {
      Pass(layout_, parameters, memory_.data()).input_gradient(out);
    } else if (is_kept(rows)) {
      batch_.input_gradient(layout_, parameters, static_cast<Real>(rows), out);
    } else {
      run_blocks(parameters, {x, feedback_values_.data(), nullptr, rows}, feedback_, block_rows,
                 false, nullptr, out);
    }
  }

 private:
  using Pass = SamplePass<Activation, AcrossUnits<Real>>;

  /// Whether `forward` keeps the outputs of every unit for all rows. Past some megabytes it does
  /// not, and they are computed again block by block.
  bool is_kept(std::size_t rows) const {
    constexpr std::size_t most_values = std::size_t{1} << 18U;
    return rows <= 2 * block_rows || rows <= most_values / layout_.units();
  }

  BPNN_NOINLINE double backward_sample(const Real* parameters, const Real* x, const Real* values,
                                       Feedback feedback, Real* gradient) {
    const auto run = [&]<class Fastest>(const Fastest& fastest) BPNN_INLINE_LAMBDA {
      const SamplePass<Activation, AcrossUnits<Real>, Fastest> pass(fastest, parameters,
                                                                    memory_.data());
      Real loss = 0;
      if (feedback == Feedback::targets) {
        loss = pass.score(loss_, values);
      } else {
        pass.chain(loss_, values);
      }
      pass.backward();
      pass.gradient(x, [=](std::size_t at, const Pack<Real>& part)
                           BPNN_INLINE_LAMBDA { store_at(gradient + at, part); });
      return loss;
    };
    return with_fastest_layout<Real>(layout_, run);
  }

  /// Returns the mean loss, and sets whichever of the two gradients is not null.
  BPNN_API double run_blocks(const Real* parameters, const Rows<Real>& rows, Feedback feedback,
                             std::size_t block_size, bool forwarded, Real* gradient,
                             Real* input_gradient);

  Layout layout_;
  Loss loss_;
  Buffer<Real> memory_;
  BatchPass<Activation, Loss, Real> batch_;
  Feedback feedback_ = Feedback::targets;  // of the last `backward` whose rows were not kept
  std::vector<Real> feedback_values_;
};

// Clang keeps the ABI tag only if the definition repeats it.
template <class Activation, class Loss, class Real>
BPNN_API double Workspace<Activation, Loss, Real>::run_blocks(
    const Real* parameters, const Rows<Real>& rows, Feedback feedback, std::size_t block_size,
    bool forwarded, Real* gradient, Real* input_gradient) {
  const bool differentiates = gradient != nullptr || input_gradient != nullptr;
  if (differentiates) {
    batch_.transpose_weights(layout_, parameters);
  }
  const auto count = static_cast<Real>(rows.count);
  double total = 0;
  for (std::size_t r = 0; r < rows.count; r += block_size) {
    const Rows<Real> block = rows.slice(layout_, r, block_size);
    if (!forwarded) {
      batch_.forward(layout_, parameters, loss_, block.inputs, block.count, differentiates);
    }
    if (feedback == Feedback::targets) {
      total += batch_.score(layout_, loss_, block.targets, block.weights, 1 / count);
    } else {
      batch_.chain(layout_, loss_, block.targets, 1 / count);
    }
    if (differentiates) {
      batch_.backward(layout_);
    }
    if (gradient != nullptr) {
      batch_.gradient(layout_, block.inputs, gradient, r > 0);
    }
    if (input_gradient != nullptr) {
      batch_.input_gradient(layout_, parameters, count, input_gradient + r * layout_.inputs());
    }
  }
  return total;
}

// The passes of the commonest networks, as far as they do not depend on the compiler's flags.
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot have them
#define BPNN_PREBUILT_PASSES(Activation, Real)                                                     \
  BPNN_PREBUILT(void activate_array<Activation>(Real*, std::size_t, Real*));                       \
  BPNN_PREBUILT(void forward_sample<Activation>(const Layout&, const Real*, const SquaredError<>&, \
                                                const Real*, Real*, Real*));                       \
  BPNN_PREBUILT(void predict_rows(const Layout&, const Real*, const SquaredError<>&, const Real*,  \
                                  std::size_t, Real*,                                              \
                                  BatchPass<Activation, SquaredError<>, Real>&));                  \
  BPNN_PREBUILT(double Workspace<Activation, SquaredError<>, Real>::run_blocks(                    \
      const Real*, const Rows<Real>&, Feedback, std::size_t, bool, Real*, Real*))
// NOLINTEND(bugprone-macro-parentheses)
BPNN_PREBUILT_PASSES(Sigmoid, float);
BPNN_PREBUILT_PASSES(Sigmoid, double);
BPNN_PREBUILT_PASSES(Tanh, float);
BPNN_PREBUILT_PASSES(Tanh, double);
BPNN_PREBUILT_PASSES(Relu, float);
BPNN_PREBUILT_PASSES(Relu, double);
#undef BPNN_PREBUILT_PASSES

// The rest of the instances that the library itself uses.
BPNN_PREBUILT(void activate_array<Linear>(double*, std::size_t, double*));
BPNN_PREBUILT(void activate_array<LeakyRelu>(double*, std::size_t, double*));
BPNN_PREBUILT(void activate_array<Silu>(double*, std::size_t, double*));
BPNN_PREBUILT(void activate_array<Gelu>(double*, std::size_t, double*));
BPNN_PREBUILT(double Workspace<Tanh, CrossEntropy, double>::run_blocks(
    const double*, const Rows<double>&, Feedback, std::size_t, bool, double*, double*));

}  // namespace bpnn::detail
