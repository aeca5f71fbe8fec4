#pragma once

#include <bpnn/kernels/dispatch.hpp>
#include <bpnn/optimizers/update_rule.hpp>

namespace bpnn::detail {

/// The part of a step that concerns `count` weights from `first` on.
template <PerWeightRule Rule, class Real>
BPNN_INLINE void apply_rule_to(const Rule& rule, const Step<Real>& step, std::size_t first,
                               std::size_t count) {
  const auto kernel = []<class V>(auto... arguments)
                          BPNN_INLINE_LAMBDA { update_run<Rule::state_size(1), V>(arguments...); };
  dispatch<Real>(kernel, rule.template per_weight<Real>(step.count, step.rate_factor),
                 step.parameters.data() + first, step.gradient.data() + first,
                 state_of<Rule>(step) + first, step.parameters.size(), count);
}

/// `rule.update(step)`, with the processor's widest vectors where the rule allows.
template <class Rule, class Real>
BPNN_INLINE void apply_rule(const Rule& rule, const Step<Real>& step) {
  if constexpr (PerWeightRule<Rule>) {
    apply_rule_to(rule, step, 0, step.parameters.size());
  } else {
    rule.update(step);
  }
}

}  // namespace bpnn::detail
