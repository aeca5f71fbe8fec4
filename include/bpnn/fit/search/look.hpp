#pragma once

#include <bpnn/fit/validation/cross_validation.hpp>
#include <deque>

namespace bpnn::detail {

/// Those of the candidates that have a chance against the `leader`, by a look at each on few rows.
inline std::vector<Candidate> promising(const std::vector<Candidate>& candidates,
                                        const OutOfFold& leader, const Task& task,
                                        const CrossValidation& validation,
                                        const RunControl& control) {
  std::deque<Trial> looks;
  std::vector<Trial*> all;
  for (const Candidate& candidate : candidates) {
    looks.push_back(validation.trial_of(candidate));
    looks.back().most_rows = candidate.look.rows;
    all.push_back(&looks.back());
  }
  const std::size_t enough =
      validation.folds().count_to_hold(tuning::look_rows / 4, tuning::first_round_clusters);
  validation.extend(all, std::min(leader.folds(), enough), control);
  std::vector<Candidate> chosen;
  for (Trial& look : looks) {
    if (look.has_failed()) {
      continue;
    }
    std::vector<double> losses = look.held_out.losses(task);
    multiply_all(losses, 1 / look.candidate.look.limit);
    const OutOfFold leading = leader.first(look.held_out.folds());
    // Half a standard error is the benefit of the doubt.
    if (leading.excess(losses, leading.losses(task)) < 0.5) {
      chosen.push_back(std::move(look.candidate));
    }
  }
  return chosen;
}

}  // namespace bpnn::detail
