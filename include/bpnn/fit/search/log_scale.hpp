#pragma once

#include <bpnn/fit/validation/out_of_fold.hpp>

namespace bpnn::detail {

/// How much likelier each value of the `outputs` is, as a logarithm, under normal noise on the
/// log scale than under plain normal noise. It is the Box-Cox comparison.
inline double log_scale_advantage(const OutOfFold& by_log, const OutOfFold& by_raw,
                                  const Indices& outputs) {
  Moments advantage;
  for (std::size_t k = 0; k < by_raw.width(); ++k) {
    Moments raw;
    Moments relative;
    Moments logarithms;
    for (std::size_t i = 0; i < by_raw.size(); ++i) {
      const double actual = by_raw.actual(i, k);
      raw.add(by_raw.predicted(i, k) - actual, by_raw.weight(i));
      relative.add(std::log(by_log.predicted(i, k) / actual), by_raw.weight(i));
      logarithms.add(std::log(actual), by_raw.weight(i));
    }
    advantage.add(
        std::log(raw.root_mean_square() / relative.root_mean_square()) - logarithms.mean(),
        static_cast<double>(std::ranges::count(outputs, by_raw.data().fitted[k])));
  }
  return advantage.mean();
}

/// Squared error sees only the largest values of a target that spans decades. The log scale is
/// better if errors are far likelier to be relative, and fitting them so costs nothing clear.
inline bool prefers_log_scale(const OutOfFold& by_log, const OutOfFold& by_raw,
                              const Indices& outputs) {
  const double advantage = log_scale_advantage(by_log, by_raw, outputs);
  const double cost = by_log.excess(by_log.losses(Task()), by_raw.losses(Task()));
  return advantage > tuning::log_scale_advantage &&
         cost < std::min(tuning::clear_difference, 2 * advantage);
}

}  // namespace bpnn::detail
