#pragma once

#include <bpnn/training/setup.hpp>

namespace bpnn::detail {

/// An epoch of any update rule, with batches of any size.
template <class Net>
class BatchEpoch {
 public:
  using Real = typename Net::Real;

  BatchEpoch(Net& net, const TrainingSetup<Net>& setup)
      : net_(net),
        setup_(setup),
        workspace_(net, setup.team()),
        gradient_(net.parameters().size()) {
    if (setup.options().shuffle && setup.batch_size() < setup.rows().count) {
      order_.resize(setup.rows().count);
      inputs_.resize(setup.batch_size() * net.topology().inputs());
      targets_.resize(setup.batch_size() * net.topology().outputs());
      weights_.resize(setup.batch_size());
    }
  }

  Iteration operator()() {
    TrainingSetup<Net>::shuffle(net_, order_);
    const double rate_factor = setup_.rate_factor(net_);
    const std::size_t rows = setup_.rows().count;
    double total = 0;
    for (std::size_t first = 0; first < rows; first += setup_.batch_size()) {
      const Rows<Real> batch = batch_at(first);
      total += static_cast<double>(batch.count) *
               workspace_.evaluate(net_.parameters().data(), batch, gradient_.data());
      if (const auto& limit = setup_.options().max_gradient_norm) {
        clip_norm(net_.topology().layout(), net_.frozen_layers().layers(), *limit,
                  gradient_.data());
      }
      add_weight_decay();
      net_.apply(gradient_, rate_factor, workspace_.wide_team());
    }
    return {total / static_cast<double>(rows)};
  }

 private:
  Rows<Real> batch_at(std::size_t first) {
    const Layout& layout = net_.topology().layout();
    const Rows<Real>& all = setup_.rows();
    Rows<Real> batch = all.slice(layout, first, setup_.batch_size());
    batch.dropout = net_.dropout();
    if (!order_.empty()) {
      const std::span<const std::size_t> chosen(&order_[first], batch.count);
      batch.inputs = gather(all.inputs, layout.inputs(), chosen, inputs_.data());
      batch.targets = gather(all.targets, layout.outputs(), chosen, targets_.data());
      if (all.weights != nullptr) {
        batch.weights = gather(all.weights, 1, chosen, weights_.data());
      }
    }
    return batch;
  }

  void add_weight_decay() {
    const auto decay = static_cast<Real>(setup_.options().weight_decay);
    if (decay == 0) {
      return;
    }
    dispatch<Real>([decay, parameters = net_.parameters(),
                    gradient = gradient_.data()]<class V>() BPNN_INLINE_LAMBDA {
      // A network's parameters are a Buffer too, so the last SIMD vector is in bounds.
      for (std::size_t i = 0; i < parameters.size(); i += V::size) {
        const V weights = flush_tiny(load<V>(parameters.data() + i));
        store_at(gradient + i, multiply_add(weights, V(decay), load<V>(gradient + i)));
      }
    });
  }

  Net& net_;
  const TrainingSetup<Net>& setup_;
  SharedWorkspace<Net> workspace_;
  Buffer<Real> gradient_;
  std::vector<std::size_t> order_;  // empty if the rows are taken as they lie
  std::vector<Real> inputs_;
  std::vector<Real> targets_;
  std::vector<Real> weights_;
};

}  // namespace bpnn::detail
