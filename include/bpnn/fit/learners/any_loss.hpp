#pragma once

#include <bpnn/network/curvature.hpp>
#include <memory>
#include <optional>

namespace bpnn::detail {

/// A network's mean loss, with its derivatives, whatever the activation and the loss.
class AnyLoss {
 public:
  virtual ~AnyLoss() = default;
  /// `parameters` and `gradient`, which may be null, are padded like a `Buffer`.
  virtual double evaluate(const double* parameters, const Rows<double>& rows, double* gradient) = 0;
  /// Only for the losses that Levenberg-Marquardt is given.
  virtual void curvature(const double* /*parameters*/, const Rows<double>& /*rows*/,
                         double* /*out*/) {}
};

template <class Activation, class Loss>
class LossWith final : public AnyLoss {
 public:
  explicit LossWith(const Topology& topology) : topology_(topology), workspace_(topology, {}) {}

  double evaluate(const double* parameters, const Rows<double>& rows, double* gradient) override {
    return workspace_.evaluate(parameters, rows, gradient);
  }

  void curvature(const double* parameters, const Rows<double>& rows, double* out) override {
    if constexpr (is_squared_error<Loss>) {
      if (!curvature_) {
        curvature_.emplace(topology_);
      }
      curvature_->measure(parameters, rows, out);
    }
  }

 private:
  Topology topology_;
  Workspace<Activation, Loss, double> workspace_;
  std::optional<Curvature<Activation, Loss, double>> curvature_;
};

using LossFactory = std::unique_ptr<AnyLoss> (*)(const Topology&);

template <class Activation, class Loss>
std::unique_ptr<AnyLoss> make_loss(const Topology& topology) {
  return std::make_unique<LossWith<Activation, Loss>>(topology);
}

}  // namespace bpnn::detail
