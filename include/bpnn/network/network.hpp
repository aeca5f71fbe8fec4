#pragma once

#include <bpnn/core/checks.hpp>
#include <bpnn/functions/target_checks.hpp>
#include <bpnn/network/clipping.hpp>
#include <bpnn/network/latch.hpp>
#include <bpnn/network/options.hpp>
#include <bpnn/network/snapshot.hpp>
#include <bpnn/network/views.hpp>
#include <bpnn/network/workspace.hpp>
#include <optional>
#include <stdexcept>

namespace bpnn {

/// The type of `accumulate`.
struct Accumulate {};
/// Makes `backward` or `backward_from` add its rows to those of the gradient.
inline constexpr Accumulate accumulate{};

/// A multilayer perceptron with its optimizer. All hidden layers use the `Activation`, unless it is
/// a `PerLayer`; the loss decides that of the outputs. It works in the units it is given. Copies
/// are independent.
///
/// Bad arguments throw `std::invalid_argument`, and calls out of order `std::logic_error`. Both
/// leave the network as it was.
template <class ActivationType, class OptimizerType, class LossType = SquaredError<Linear>,
          class RealType = double>
class Network {
 public:
  using Activation = ActivationType;  ///< Of the hidden layers.
  using Optimizer = OptimizerType;    ///< An `UpdateRule` or a `Solver`.
  using Loss = LossType;              ///< With the activation of the outputs.
  using Real = RealType;              ///< `float` or `double`.

  static_assert(detail::check_arguments<Activation, Optimizer, Loss, Real>());

  /// `Network({2, 4, 1}, {.learning_rate = 0.1}, {.seed = 1})`.
  explicit Network(Topology layers, const Optimizer& optimizer = {},
                   const NetworkOptions& options = {}, const Loss& loss = {})
      : topology_(std::move(layers)),
        optimizer_(detail::validated(optimizer)),
        options_(detail::checked_options<Activation, Optimizer, Real>(options, topology_)),
        initializer_(
            options.initializer.value_or(detail::Hidden<Activation>::initializers().front())),
        state_(detail::state_size(optimizer_, topology_.parameters())),
        parameters_(topology_.parameters()),
        gradient_(topology_.parameters()),
        scratch_(detail::scratch_size(optimizer_, topology_.sizes())),
        workspace_(topology_, detail::validated(loss)),
        staging_(std::max(topology_.inputs(), topology_.outputs())) {
    reset(options.seed);
  }

  /// The outputs for one sample (rank 1) or for rows (rank 2), valid until the next `forward`.
  /// With dropout, each call drops other units.
  const Array<Real>& forward(const Samples<Real>& x) {
    const detail::Shape shape = x.shape();
    detail::check_inputs("x", shape, topology_.inputs());
    const Real* const values = x.read(staging_);
    detail::check_finite("x", values, shape.rows, shape.columns);
    if (shape != shape_) {
      inputs_.resize(shape.size());
    }
    detail::copy_few(values, shape.size(), inputs_.data());
    if (shape != shape_) {  // only now, since `x` may be the last outputs
      detail::shape_result(outputs_, shape, topology_.outputs());
      shape_ = shape;
    }
    if (options_.dropout > 0) {
      dropout_ = dropout().after(rows_since_step_);
      rows_since_step_ += shape.rows;
    }
    workspace_.forward(parameters_.data(), last_rows(), outputs_.data());
    forward_age_ = age_;
    backpropagated_ = false;
    return outputs_;
  }

  /// Sets the gradient of the last `forward` against the targets `y`, and returns its loss. Both
  /// are means over the rows.
  double backward(const Samples<Real>& y) {
    const Real* const targets = checked_feedback("backward", "y", y);
    detail::check_target_values<Loss>("y", targets, shape_.rows, topology_.outputs());
    return backpropagate(targets, detail::Feedback::targets);
  }

  /// The same, but the gradient becomes the mean over all rows since the last plain `backward` or
  /// `step`. It returns the loss of these rows alone.
  double backward(const Samples<Real>& y, Accumulate /*tag*/) {
    accumulating([&] { backward(y); });
    return last_loss_;
  }

  /// Like `backward`, for a loss that you compute. Row r of `loss_gradient` is the derivative of
  /// row r's own loss by that row's outputs. `gradient()` becomes the mean over the rows.
  void backward_from(const Samples<Real>& loss_gradient) {
    backpropagate(checked_feedback("backward_from", "loss_gradient", loss_gradient),
                  detail::Feedback::loss_gradient);
  }

  /// The same, adding these rows to those of the gradient.
  void backward_from(const Samples<Real>& loss_gradient, Accumulate /*tag*/) {
    accumulating([&] { backward_from(loss_gradient); });
  }

  /// Scales the gradient down, if need be, to a norm of `limit`, and returns the norm that it had.
  /// Frozen layers do not count.
  double clip_gradient(double limit) {
    require_gradient("clip_gradient");
    if (!(limit > 0)) {
      detail::reject("clip_gradient: expected a positive limit, got ", limit);
    }
    const double norm =
        detail::clip_norm(topology_.layout(), frozen_.layers(), limit, gradient_.data());
    if (!std::isfinite(norm)) {
      gradient_lent_.set();  // so that `step` refuses it
    }
    return norm;
  }

  /// Shaped like the last `x`: row r is the derivative of row r's own loss by its inputs. It is not
  /// divided by the rows, so it can go straight to `backward_from` of the network that made `x`.
  /// Call it between `backward` or `backward_from` and `step`.
  const Array<Real>& input_gradient() {
    if (gradient_age_ != age_ || !backpropagated_) {
      throw std::logic_error(
          "bpnn: input_gradient: call it after backward or backward_from, and before the next step "
          "or forward");
    }
    detail::shape_result(input_gradient_, shape_, topology_.inputs());
    workspace_.input_gradient(parameters_.data(), last_rows(), input_gradient_.data());
    return input_gradient_;
  }

  /// Moves the weights by the gradient, which is then used up. `rate_factor` scales the learning
  /// rate. Once the loss has overflowed, throws `std::overflow_error` and keeps the weights. It
  /// keeps them too if `gradient()` was given a value that is not finite, which is a bad argument.
  void step(double rate_factor = 1) {
    static_assert(UpdateRule<Optimizer, Real>,
                  "bpnn: a solver has no single step; call bpnn::train(net, X, Y)");
    require_gradient("step");
    if (!std::isfinite(last_loss_ + earlier_loss_)) {
      throw std::overflow_error(
          "bpnn: step: training has diverged; lower the learning rate or scale the data");
    }
    if (gradient_lent_.is_set()) {
      check_gradient();
    }
    detail::require_non_negative("rate_factor", rate_factor);
    if constexpr (UpdateRule<Optimizer, Real>) {
      detail::validated(optimizer_);
      apply(gradient_, rate_factor, nullptr);
    }
  }

  /// The outputs, shaped as by `forward`, with no dropout. Safe from many threads. NaN in gives NaN
  /// out.
  Array<Real> predict(const Samples<Real>& x) const {
    detail::check_inputs("x", x.shape(), topology_.inputs());
    Array<Real> out;
    detail::shape_result(out, x.shape(), topology_.outputs());
    predict(x, {out.data(), out.size()});
    return out;
  }

  /// The same into `out`, row after row. One sample allocates nothing, up to about 2000 units.
  void predict(const Samples<Real>& x, std::span<Real> out) const {
    const detail::Shape shape = x.shape();
    detail::check_inputs("x", shape, topology_.inputs());
    detail::check_output_size(out.size(), shape.rows, topology_.outputs());
    if (shape.rows == 1) {
      x.for_blocks(1, [&](const Real* row, std::size_t /*first*/, std::size_t /*count*/) {
        detail::predict_sample<Activation>(topology_.layout(), parameters_.data(), loss(), row,
                                           out.data());
      });
      return;
    }
    detail::BatchPass<Activation, Loss, Real> batch;
    x.for_blocks(detail::block_rows, [&](const Real* rows, std::size_t first, std::size_t count) {
      detail::predict_rows(topology_.layout(), parameters_.data(), loss(),
                           detail::Rows<Real>::of_inputs(rows, count),
                           out.data() + first * topology_.outputs(), batch);
    });
  }

  /// The derivatives of `predict` by its inputs: (outputs, inputs) for one sample, or
  /// (rows, outputs, inputs). Safe from many threads.
  Array<Real> jacobian(const Samples<Real>& x) const {
    detail::check_inputs("x", x.shape(), topology_.inputs());
    const std::size_t each = topology_.outputs() * topology_.inputs();
    auto out = Array<Real>::from_shape({x.shape().rows, topology_.outputs(), topology_.inputs()});
    x.for_blocks(detail::block_rows, [&](const Real* rows, std::size_t first, std::size_t count) {
      detail::differentiate_rows<Activation>(topology_.layout(), parameters_.data(), loss(),
                                             detail::Rows<Real>::of_inputs(rows, count),
                                             out.data() + first * each);
    });
    if (x.shape().rank == 1) {
      out.reshape({topology_.outputs(), topology_.inputs()});
    }
    return out;
  }

  /// Keeps the weights and biases of `layer` exactly as they are, in `step`, `train`,
  /// `train_restarts` and `reset`. Gradients still pass through it. Layer 0 is the first hidden
  /// layer. Freezing or unfreezing clears a solver's state, and early stopping begins again.
  void freeze(std::size_t layer) { set_frozen(layer, true); }
  /// Lets `layer` learn again.
  void unfreeze(std::size_t layer) { set_frozen(layer, false); }
  /// Whether `layer` is frozen.
  bool frozen(std::size_t layer) const {
    detail::checked_layer(topology_, layer);
    return frozen_.layers()[layer];
  }

  /// Starts afresh, as if built with this seed. Frozen layers stay frozen, and keep their weights.
  void reset(std::uint64_t seed) {
    frozen_.protect(topology_.layout(), parameters_.data(), [&] {
      detail::initialize_for<Activation>(options_.initializer, topology_.layout().layers(), seed,
                                         parameters_.data());
    });
    early_stopping_.has_best = false;
    std::ranges::fill(optimizer_state(), Real{0});
    options_.seed = seed;
    rows_since_step_ = 0;
    age_ = {};
    forward_age_ = gradient_age_ = std::nullopt;
  }

  /// A writable xtensor view, [outputs, inputs]. Layer 0 is the first hidden layer.
  auto weights(std::size_t layer) { return detail::weight_view(topology_, parameters(), layer); }
  /// The same, read-only.
  auto weights(std::size_t layer) const {
    return detail::weight_view(topology_, parameters(), layer);
  }
  /// A writable xtensor view, [outputs].
  auto biases(std::size_t layer) { return detail::bias_view(topology_, parameters(), layer); }
  /// The same, read-only.
  auto biases(std::size_t layer) const { return detail::bias_view(topology_, parameters(), layer); }
  /// The part of `gradient()` that belongs to `weights(layer)`.
  auto weight_gradient(std::size_t layer) const {
    return detail::weight_view(topology_, gradient(), layer);
  }
  /// The part of `gradient()` that belongs to `biases(layer)`.
  auto bias_gradient(std::size_t layer) const {
    return detail::bias_view(topology_, gradient(), layer);
  }

  /// All layers in turn, each with its weights as [inputs, outputs] and then its biases. So within
  /// a layer, `weights(layer)(j, i)` is at `i * outputs + j`: the transpose of the view's order.
  std::span<Real> parameters() { return parameters_.span(); }
  /// The same, read-only.
  std::span<const Real> parameters() const { return parameters_.span(); }
  /// From the last `backward`, ordered like `parameters()`. Changes to it reach `step`, which
  /// from now on checks that it is finite.
  std::span<Real> gradient() {
    gradient_lent_.set();
    return gradient_.span();
  }
  /// The same, read-only.
  std::span<const Real> gradient() const { return gradient_.span(); }
  /// What the optimizer remembers, such as the velocity of `Momentum`.
  std::span<Real> optimizer_state() { return state_.span(); }
  /// The same, read-only.
  std::span<const Real> optimizer_state() const { return state_.span(); }

  /// The optimizer's settings, which may be changed between steps.
  Optimizer& optimizer() { return optimizer_; }
  /// The same, read-only.
  const Optimizer& optimizer() const { return optimizer_; }
  /// Set it to `{}` to begin a schedule again.
  Age& age() { return age_; }
  /// The same, read-only.
  const Age& age() const { return age_; }
  /// The loss's settings.
  const Loss& loss() const { return workspace_.loss(); }
  /// The widths of the layers.
  const Topology& topology() const { return topology_; }
  /// The one in use for the first layer, whether given or the default.
  const Initializer& initializer() const { return initializer_; }
  /// As given to the constructor or to `reset`.
  std::uint64_t seed() const { return options_.seed; }
  /// As given to the constructor, with the present seed.
  const NetworkOptions& options() const { return options_; }

  /// @cond
  // For `train` and checkpoints.
  detail::FrozenLayers<Real>& frozen_layers() { return frozen_; }
  const detail::FrozenLayers<Real>& frozen_layers() const { return frozen_; }
  detail::ValidationProgress<Real>& early_stopping() { return early_stopping_; }
  const detail::ValidationProgress<Real>& early_stopping() const { return early_stopping_; }
  std::uint64_t& rows_since_step() { return rows_since_step_; }
  std::uint64_t rows_since_step() const { return rows_since_step_; }
  detail::Dropout dropout() const {
    return detail::Dropout::at_step(options_.dropout, options_.seed, age_.steps);
  }
  BPNN_INLINE void apply(detail::Buffer<Real>& gradient, double rate_factor, detail::Team* team) {
    frozen_.update(topology_.layout(), optimizer_,
                   {parameters(), gradient.span(), optimizer_state(), ++age_.steps, rate_factor,
                    topology_.sizes(), scratch_.span()},
                   gradient.data(), team);
    rows_since_step_ = 0;
  }
  /// @endcond

 private:
  void set_frozen(std::size_t layer, bool is_frozen) {
    if (frozen(layer) == is_frozen) {
      return;
    }
    frozen_.set(topology_.layout(), layer, is_frozen);
    early_stopping_.has_best = false;  // restoring older weights would change a frozen layer
    if constexpr (!UpdateRule<Optimizer, Real>) {
      std::ranges::fill(optimizer_state(), Real{0});  // it describes another set of parameters
    }
  }

  BPNN_INLINE detail::Rows<Real> last_rows(const Real* feedback = nullptr) const {
    return {inputs_.data(), feedback, nullptr, shape_.rows, dropout_};
  }

  BPNN_INLINE void require_gradient(const char* function) const {
    if (gradient_age_ != age_) {
      detail::reject_order(function, ": expected a gradient; call forward(x), then backward(y)");
    }
  }

  /// Calls `set_gradient()`, and makes the result the mean of its rows and the earlier ones.
  template <class SetGradient>
  void accumulating(SetGradient set_gradient) {
    const std::size_t earlier_rows = gradient_age_ == age_ ? gradient_rows_ : 0;
    const double earlier_loss = last_loss_ + earlier_loss_;
    if (earlier_rows > 0) {
      earlier_gradient_.assign(gradient_.span().begin(), gradient_.span().end());
    }
    set_gradient();
    if (earlier_rows > 0) {
      earlier_loss_ = earlier_loss;
      gradient_rows_ += earlier_rows;
      const auto rows = static_cast<double>(gradient_rows_);
      detail::scale_values(gradient_.data(), gradient_.size(),
                           static_cast<Real>(static_cast<double>(shape_.rows) / rows),
                           gradient_.data());
      detail::add_scaled<Real>(gradient_.span(), static_cast<double>(earlier_rows) / rows,
                               earlier_gradient_, gradient_.span());
    }
  }

  BPNN_NOINLINE void check_gradient() const {
    const std::span<const Real> values = gradient();
    if (!detail::all_finite(values)) {
      const auto bad = std::ranges::find_if(values, [](Real v) { return !std::isfinite(v); });
      detail::reject("step: expected a finite gradient, got ", *bad, " in gradient()[",
                     bad - values.begin(), "]; correct it, or skip this step");
    }
  }

  BPNN_INLINE const Real* checked_feedback(const char* function, const char* name,
                                           const Samples<Real>& feedback) {
    if (forward_age_ != age_) {
      detail::reject_order(function, ": expected forward(x) first, with the present weights");
    }
    detail::check_targets(name, feedback.shape(), shape_.rows, topology_.outputs());
    const Real* const values = feedback.read(staging_);
    detail::check_finite(name, values, shape_.rows, topology_.outputs());
    return values;
  }

  BPNN_INLINE double backpropagate(const Real* values, detail::Feedback feedback) {
    last_loss_ =
        workspace_.backward(parameters_.data(), last_rows(values), feedback, gradient_.data());
    earlier_loss_ = 0;
    gradient_rows_ = shape_.rows;
    gradient_age_ = age_;
    backpropagated_ = true;
    return last_loss_;
  }

  Topology topology_;
  Optimizer optimizer_;
  NetworkOptions options_;
  Initializer initializer_;
  Age age_;
  std::uint64_t rows_since_step_ = 0;  // that `forward` has dropped units for
  detail::Buffer<Real> state_;  // first, so that a solver can refuse a size before any allocation
  detail::Buffer<Real> parameters_;
  detail::Buffer<Real> gradient_;
  detail::Buffer<Real> scratch_;  // the optimizer's
  detail::FrozenLayers<Real> frozen_;
  detail::ValidationProgress<Real> early_stopping_;

  // What passes from `forward` to `backward` to `step`. It goes stale as the network ages.
  detail::Workspace<Activation, Loss, Real> workspace_;
  std::vector<Real> staging_;
  detail::Shape shape_;
  detail::Dropout dropout_;
  detail::Buffer<Real> inputs_;
  Array<Real> outputs_;
  Array<Real> input_gradient_;
  double last_loss_ = 0;
  double earlier_loss_ = 0;  // the sum of the others whose gradients are accumulated
  std::size_t gradient_rows_ = 0;
  std::vector<Real> earlier_gradient_;
  bool backpropagated_ = false;  // since the last `forward`
  std::optional<Age> forward_age_;
  std::optional<Age> gradient_age_;
  // The caller may write through a span taken at any earlier time. Only such loops pay for a check.
  detail::Latch gradient_lent_;
};

}  // namespace bpnn
