#pragma once

#include <bpnn/training/online_parameters.hpp>
#include <bpnn/training/setup.hpp>

namespace bpnn::detail {

/// An epoch of one sample a step, for a rule that treats each weight alone.
template <class Net>
class OnlineEpoch {
 public:
  using Real = typename Net::Real;

  OnlineEpoch(Net& net, const TrainingSetup<Net>& setup)
      : net_(net),
        setup_(setup),
        parameters_(net.topology()),
        order_(setup.options().shuffle ? setup.rows().count : 0) {}

  Iteration operator()() {
    TrainingSetup<Net>::shuffle(net_, order_);
    parameters_.read(net_);
    rate_factor_ = setup_.rate_factor(net_);
    const double total = parameters_.with_layout([this](const auto& layout) {
      return dispatch<Real>([this, &layout]<class V>()
                                BPNN_INLINE_LAMBDA { return this->template run<V>(layout); });
    });
    parameters_.write(net_);
    net_.age().steps += setup_.rows().count;
    return {total / static_cast<double>(setup_.rows().count)};
  }

 private:
  using Parameters = OnlineParameters<Net, AcrossUnits>;

  // A `FixedLayout` works on local arrays, which the compiler turns into registers.
  template <class V, class AnyLayout>
  BPNN_INLINE double run(AnyLayout layout) {
    alignas(64) std::array<Real, 3 * AnyLayout::padded_units()> memory{};
    alignas(64) std::array<Real, (1 + Parameters::state_arrays) * AnyLayout::parameters()> values;
    std::copy_n(parameters_.values(), values.size(), values.data());
    const double total = learn<V>(layout, values.data(), memory.data());
    std::copy_n(values.data(), values.size(), parameters_.values());
    return total;
  }

  template <class V>
  BPNN_INLINE double run(const Layout& layout) {
    return learn<V>(layout, parameters_.values(), parameters_.memory());
  }

  template <class V, class AnyLayout>
  BPNN_INLINE double learn(const AnyLayout& layout, Real* values, Real* memory) {
    const typename Parameters::template Pass<V, AnyLayout> pass(layout, values, memory);
    const auto loss = net_.loss();
    const auto optimizer = net_.optimizer();
    const double rate_factor = rate_factor_;
    const std::uint64_t steps = net_.age().steps;
    const Rows<Real> rows = setup_.rows();
    const std::size_t inputs = layout.inputs();
    const std::size_t outputs = layout.outputs();
    const std::size_t* const order = order_.empty() ? nullptr : order_.data();
    double total = 0;
    for (std::size_t i = 0; i < rows.count; ++i) {
      const std::size_t r = order == nullptr ? i : order[i];
      const Real* const x = rows.inputs + r * inputs;
      const auto rule = optimizer.template per_weight<Real>(steps + i + 1, rate_factor);
      pass.forward(loss, x);
      total += Parameters::template learn<V>(layout, pass, loss, rule, values, x,
                                             rows.targets + r * outputs);
    }
    return total;
  }

  Net& net_;
  const TrainingSetup<Net>& setup_;
  Parameters parameters_;
  double rate_factor_ = 1;
  std::vector<std::size_t> order_;  // empty if the rows are taken as they lie
};

}  // namespace bpnn::detail
