#pragma once

#include <bpnn/dynamics/identify/log.hpp>
#include <bpnn/fit/validation/out_of_fold.hpp>

// What a first fit shows about the log itself.
namespace bpnn::detail {

struct Glitch {
  std::size_t row;  // of the log
  std::size_t output;
};

/// The few measurements that lie far from the held-out run, from their own neighbours and from the
/// output's usual range, as when a sensor fails for a moment.
inline std::vector<Glitch> find_glitches(const Log& log, const OutOfFold& free_run) {
  constexpr double far_beyond = 15;      // times the 90th percentile of the errors
  constexpr std::size_t neighbours = 5;  // on each side
  std::vector<Glitch> glitches;
  for (std::size_t k = 0; k < log.outputs(); ++k) {
    std::vector<double> errors;
    std::vector<double> measured;
    for (std::size_t i = 0; i < free_run.size(); ++i) {
      errors.push_back(std::abs(free_run.predicted(i, k) - free_run.actual(i, k)));
      measured.push_back(free_run.actual(i, k));
    }
    measured = sorted_values(std::move(measured));
    const double low = quantile(measured, 0.02);
    const double high = quantile(measured, 0.98);
    // In exact data an error can dwarf the others, and still be nothing beside the output's
    // deviation of 1.
    const double limit = std::max(1.0, far_beyond * quantile(sorted_values(errors), 0.9));
    for (std::size_t i = 0; i < errors.size(); ++i) {
      const std::size_t row = free_run.rows()[i];
      if (!(errors[i] > limit && std::abs(log.output(row, k) - (low + high) / 2) > high - low)) {
        continue;
      }
      std::vector<double> around;
      for (std::size_t r = row - std::min(row, neighbours);
           r < std::min(log.rows(), row + neighbours + 1); ++r) {
        around.push_back(log.output(r, k));
      }
      if (std::abs(log.output(row, k) - quantile(sorted_values(around), 0.5)) > errors[i] / 2) {
        glitches.push_back({row, k});
      }
    }
  }
  return glitches;
}

/// Whether an output follows a step of this input in the same row, and then falls back or turns
/// round. Few plants do, but the inverse of a controller with integral action does.
inline bool mirrors_a_controller(const DynamicParts& parts, std::size_t input) {
  constexpr double step = 0.1;  // in standard deviations
  constexpr int settling_rows = 200;
  std::vector<double> row(parts.inputs + parts.outputs);
  Trajectories resting(parts);
  resting.start(row);
  Trajectories stepped = resting;
  std::vector<double> raised = row;
  raised[input] = step;
  std::vector<double> at_once;
  std::vector<double> settled(parts.outputs);
  for (int r = 0; r < settling_rows; ++r) {
    std::ranges::transform(stepped.step(raised.data()), resting.step(row.data()), settled.begin(),
                           std::minus());
    at_once = r == 0 ? settled : at_once;
  }
  for (std::size_t k = 0; k < parts.outputs; ++k) {
    if (std::abs(at_once[k]) > 0.3 * step && settled[k] / at_once[k] < 0.3) {
      return true;
    }
  }
  return false;
}

}  // namespace bpnn::detail
