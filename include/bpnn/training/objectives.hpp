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
        workspace_(net, setup.team()),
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
  SharedWorkspace<Net> workspace_;
  Buffer<Real> parameters_;
  Buffer<Real> gradient_;
};

template <class Net, class Real = typename Net::Real>
class ResidualObjective : public LossObjective<Net, LeastSquares<Real>> {
 public:
  ResidualObjective(const Net& net, const TrainingSetup<Net>& setup)
      : LossObjective<Net, LeastSquares<Real>>(net, setup),
        layout_(net.topology().layout()),
        rows_(setup.rows()),
        team_(setup.team()) {
    // Each worker has a JᵀJ of its own, which takes as long to add up as some tens of rows to
    // compute.
    constexpr std::size_t least_rows = 4 * block_rows;
    constexpr std::size_t most_values = std::size_t{1} << 25U;
    const std::size_t values = layout_.parameters() * layout_.parameters();
    shares_ =
        share_count(rows_.count, least_rows, row_work(layout_) + values * layout_.outputs() / 2);
    while (workers_.size() <
           worker_count(team_, std::clamp<std::size_t>(most_values / values, 1, shares_))) {
      workers_.emplace_back(net.topology(), net.frozen_layers().layers());
    }
  }

  double linearize(std::span<const Real> parameters, std::span<Real> gradient,
                   std::span<Real> curvature) override {
    const Real* const all = this->all_parameters(parameters);
    sum_in_shares(
        layout_, rows_, shares_, team_, workers_,
        [all](Worker& worker, const Rows<Real>& share) { worker.sum(all, share); },
        [&](const Worker& worker, const Rows<Real>& /*share*/, bool is_first) {
          worker.write(rows_.count, !is_first, curvature.data());
        });
    return this->value(parameters, gradient);
  }

  std::size_t residuals() const override { return rows_.count * layout_.outputs(); }

 private:
  using Worker = Curvature<typename Net::Activation, typename Net::Loss, Real>;

  const Layout& layout_;
  Rows<Real> rows_;
  Team* team_;
  std::size_t shares_;
  std::vector<Worker> workers_;
};

template <class Net>
using ObjectiveFor = std::conditional_t<GradientSolver<typename Net::Optimizer, typename Net::Real>,
                                        LossObjective<Net>, ResidualObjective<Net>>;

}  // namespace bpnn::detail
