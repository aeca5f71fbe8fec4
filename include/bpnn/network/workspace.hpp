#pragma once

#include <bpnn/network/prediction.hpp>

namespace bpnn::detail {

/// What backpropagation starts from, and so what `Rows::targets` holds.
enum class Feedback { targets, loss_gradient };

/// After the `pass` has run forward on `x`, sets the `gradient`. For targets, returns the loss.
template <class Pass, class Loss, class Real>
BPNN_INLINE Real backward_by(const Pass& pass, const Loss& loss, const Real* x, const Real* values,
                             Feedback feedback, Real* gradient) {
  Real error = 0;
  if (feedback == Feedback::targets) {
    error = pass.score(loss, values);
  } else {
    pass.chain(loss, values);
  }
  pass.backward();
  pass.gradient(x, [=](std::size_t at, const typename Pass::Vector& part, std::size_t /*cells*/)
                       BPNN_INLINE_LAMBDA { store_at(gradient + at, part); });
  return error;
}

/// Outputs, mean loss and gradients for any number of rows. It keeps its memory between calls.
/// Parameters and their gradient must be padded like a `Buffer`.
template <class Activation, class Loss, class Real>
class Workspace {
 public:
  Workspace(const Topology& topology, const Loss& loss, Team* team = nullptr)
      : layout_(topology.layout()),
        loss_(loss),
        memory_(Pass::memory_size(layout_)),
        batch_(team) {}

  const Loss& loss() const { return loss_; }

  /// The mean loss. Sets its `gradient` too, unless that is null.
  double evaluate(const Real* parameters, const Rows<Real>& rows, Real* gradient) {
    return run_blocks(parameters, rows, Feedback::targets, block_rows, false, gradient, nullptr);
  }

  /// The same for a plain sample, and quicker.
  double evaluate_sample(const Real* parameters, const Rows<Real>& row, Real* gradient) {
    forward_sample<Activation, Loss, Real>(layout_, parameters, loss_, row.inputs, memory_.data(),
                                           nullptr);
    const double loss = backward(parameters, row, Feedback::targets, gradient);
    if (row.weights == nullptr) {
      return loss;
    }
    scale_values(gradient, layout_.parameters(), *row.weights, gradient);
    return loss * *row.weights;
  }

  /// Writes the outputs, and keeps what `backward` needs.
  BPNN_INLINE void forward(const Real* parameters, const Rows<Real>& rows, Real* out) {
    if (rows.is_plain_sample()) {
      forward_sample<Activation>(layout_, parameters, loss_, rows.inputs, memory_.data(), out);
    } else {
      forward_blocks(parameters, rows, out);
    }
  }

  /// After `forward` on these rows, sets the mean `gradient`. For targets, returns the mean loss.
  BPNN_INLINE double backward(const Real* parameters, const Rows<Real>& rows, Feedback feedback,
                              Real* gradient) {
    if (rows.is_plain_sample()) {
      return is_shallow(layout_, shallow_units<Real>)
                 ? backward_shallow(parameters, rows.inputs, rows.targets, feedback, gradient)
                 : backward_sample(parameters, rows.inputs, rows.targets, feedback, gradient);
    }
    return backward_blocks(parameters, rows, feedback, gradient);
  }

  /// After `backward`, writes the derivatives of each row's own loss by its inputs.
  void input_gradient(const Real* parameters, Rows<Real> rows, Real* out) {
    if (rows.is_plain_sample()) {
      Pass(layout_, parameters, memory_.data()).input_gradient(out);
    } else if (is_kept(rows.count)) {
      batch_.input_gradient(layout_, parameters, static_cast<Real>(rows.count), out);
    } else {
      rows.targets = feedback_values_.data();
      run_blocks(parameters, rows, feedback_, block_rows, false, nullptr, out);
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

  /// It waits on one chain of short loops, so wider vectors would not repay their dispatch.
  BPNN_NOINLINE double backward_shallow(const Real* parameters, const Real* x, const Real* values,
                                        Feedback feedback, Real* gradient) {
    using Shallow = ShallowLayout<shallow_units<Real>>;
    const Shallow shallow(layout_);
    return backward_by(
        SamplePass<Activation, AcrossUnits<Real>, Shallow>(shallow, parameters, memory_.data()),
        loss_, x, values, feedback, gradient);
  }

  BPNN_API double backward_sample(const Real* parameters, const Real* x, const Real* values,
                                  Feedback feedback, Real* gradient);

  // These two take copies, so that the caller's `Rows` need not be in memory for one sample.
  BPNN_API void forward_blocks(const Real* parameters, Rows<Real> rows, Real* out);
  double backward_blocks(const Real* parameters, Rows<Real> rows, Feedback feedback,
                         Real* gradient) {
    if (is_kept(rows.count)) {
      return run_blocks(parameters, rows, feedback, rows.count, true, gradient, nullptr);
    }
    feedback_ = feedback;
    feedback_values_.assign(rows.targets, rows.targets + rows.count * layout_.outputs());
    return run_blocks(parameters, rows, feedback, block_rows, false, gradient, nullptr);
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
BPNN_API double Workspace<Activation, Loss, Real>::backward_sample(
    const Real* parameters, const Real* x, const Real* values, Feedback feedback, Real* gradient) {
  return dispatch<Real>([=, this]<class V>() BPNN_INLINE_LAMBDA {
    return backward_by(
        SamplePass<Activation, AcrossUnits<Real, V>>(layout_, parameters, memory_.data()), loss_, x,
        values, feedback, gradient);
  });
}

template <class Activation, class Loss, class Real>
BPNN_API void Workspace<Activation, Loss, Real>::forward_blocks(const Real* parameters,
                                                                Rows<Real> rows, Real* out) {
  if (is_kept(rows.count)) {
    batch_.forward(layout_, parameters, loss_, rows, true);
    batch_.copy_outputs(layout_, out);
  } else {
    predict_rows(layout_, parameters, loss_, rows, out, batch_);
  }
}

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
      batch_.forward(layout_, parameters, loss_, block, differentiates);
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

// The passes of the commonest networks.
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot have them
#define BPNN_PREBUILT_PASSES(Activation, Real)                                                     \
  BPNN_PREBUILT(void activate_array<Activation>(Real*, std::size_t, Real*));                       \
  BPNN_PREBUILT(void forward_sample<Activation>(const Layout&, const Real*, const SquaredError<>&, \
                                                const Real*, Real*, Real*));                       \
  BPNN_PREBUILT(double Workspace<Activation, SquaredError<>, Real>::backward_sample(               \
      const Real*, const Real*, const Real*, Feedback, Real*));                                    \
  BPNN_PREBUILT(void predict_rows(const Layout&, const Real*, const SquaredError<>&,               \
                                  const Rows<Real>&, Real*,                                        \
                                  BatchPass<Activation, SquaredError<>, Real>&));                  \
  BPNN_PREBUILT(void Workspace<Activation, SquaredError<>, Real>::forward_blocks(                  \
      const Real*, Rows<Real>, Real*));                                                            \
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
BPNN_PREBUILT(void activate_array<Linear>(float*, std::size_t, float*));
BPNN_PREBUILT(void activate_array<Linear>(double*, std::size_t, double*));
BPNN_PREBUILT(void activate_array<LeakyRelu>(float*, std::size_t, float*));
BPNN_PREBUILT(void activate_array<LeakyRelu>(double*, std::size_t, double*));
BPNN_PREBUILT(void activate_array<Silu>(float*, std::size_t, float*));
BPNN_PREBUILT(void activate_array<Silu>(double*, std::size_t, double*));
BPNN_PREBUILT(void activate_array<Gelu>(float*, std::size_t, float*));
BPNN_PREBUILT(void activate_array<Gelu>(double*, std::size_t, double*));
BPNN_PREBUILT(double Workspace<Tanh, CrossEntropy, double>::run_blocks(
    const double*, const Rows<double>&, Feedback, std::size_t, bool, double*, double*));

}  // namespace bpnn::detail
