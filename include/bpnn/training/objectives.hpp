#pragma once

#include <bpnn/network/curvature.hpp>
#include <bpnn/training/setup.hpp>

namespace bpnn::detail {

/// A network's mean loss on the training rows, as solvers see it: a function of the parameters of
/// the layers that are not frozen.
template <class Net, class Base = Objective<typename Net::Real>>
class LossObjective : public Base {
 public:
  using Real = typename Net::Real;

  LossObjective(const Net& net, const TrainingSetup<Net>& setup)
      : net_(net),
        setup_(setup),
        trained_(~net.frozen_layers().layers()),
        workspace_(net.topology(), net.loss()),
        parameters_(net.parameters().size()),
        gradient_(net.parameters().size()) {}

  double value(std::span<const Real> parameters) override {
    return workspace_.evaluate(all_parameters(parameters), setup_.rows(), nullptr);
  }

  double value(std::span<const Real> parameters, std::span<Real> gradient) override {
    const double loss =
        workspace_.evaluate(all_parameters(parameters), setup_.rows(), gradient_.data());
    extract_layers(trained_, net_.topology().layout(), gradient_.data(), gradient.data());
    return loss;
  }

  double weight_decay() const override { return setup_.options().weight_decay; }

 protected:
  const Real* all_parameters(std::span<const Real> trained) {
    std::ranges::copy(net_.parameters(), parameters_.data());
    insert_layers(trained_, net_.topology().layout(), trained.data(), parameters_.data());
    return parameters_.data();
  }

 private:
  const Net& net_;
  const TrainingSetup<Net>& setup_;
  LayerSet trained_;
  WorkspaceFor<Net> workspace_;
  Buffer<Real> parameters_;
  Buffer<Real> gradient_;
};

template <class Net, class Real = typename Net::Real>
class ResidualObjective : public LossObjective<Net, LeastSquares<Real>> {
 public:
  ResidualObjective(const Net& net, const TrainingSetup<Net>& setup)
      : LossObjective<Net, LeastSquares<Real>>(net, setup),
        rows_(setup.rows()),
        outputs_(net.topology().outputs()),
        curvature_(net.topology(), net.frozen_layers().layers()) {}

  double linearize(std::span<const Real> parameters, std::span<Real> gradient,
                   std::span<Real> curvature) override {
    curvature_.measure(this->all_parameters(parameters), rows_, curvature.data());
    return this->value(parameters, gradient);
  }

  std::size_t residuals() const override { return rows_.count * outputs_; }

 private:
  Rows<Real> rows_;
  std::size_t outputs_;
  Curvature<typename Net::Activation, typename Net::Loss, Real> curvature_;
};

template <class Net>
using ObjectiveFor = std::conditional_t<GradientSolver<typename Net::Optimizer, typename Net::Real>,
                                        LossObjective<Net>, ResidualObjective<Net>>;

}  // namespace bpnn::detail
