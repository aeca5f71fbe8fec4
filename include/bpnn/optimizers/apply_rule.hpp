#pragma once

#include <bpnn/core/team.hpp>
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

/// `rule.update(step)`. Where the rule allows, it runs on the processor's widest vectors, and is
/// shared by the `team` if there is one.
template <class Rule, class Real>
BPNN_INLINE void apply_rule(const Rule& rule, const Step<Real>& step,
                            [[maybe_unused]] Team* team = nullptr) {
  if constexpr (!PerWeightRule<Rule>) {
    rule.update(step);
  } else if (team == nullptr) {
    apply_rule_to(rule, step, 0, step.parameters.size());
  } else {
    constexpr std::size_t least_weights = 16'384;  // some microseconds' work
    team->split(step.parameters.size(), least_weights, [&](std::size_t first, std::size_t count) {
      apply_rule_to(rule, step, first, count);
    });
  }
}

}  // namespace bpnn::detail
