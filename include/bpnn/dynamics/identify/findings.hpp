#pragma once

#include <bpnn/dynamics/identify/stability.hpp>
#include <bpnn/fit/validation/out_of_fold.hpp>

// What is amiss with the log itself.
namespace bpnn::detail {

/// In exact data an error can dwarf the others, and still be nothing beside the output's deviation
/// of 1.
inline constexpr double least_glitch_error = 1;

/// A measurement that may be a glitch, as when a sensor fails for a moment.
struct Spike {
  std::size_t row;  // of the log
  std::size_t output;
  double height;  // over its neighbours, or under them
};

/// The measurements that lie far from both their neighbours and the output's usual range.
inline std::vector<Spike> find_spikes(const Log& log) {
  constexpr std::size_t neighbours = 5;  // on each side
  const auto sorted_outputs = [&](std::size_t k, std::size_t first, std::size_t end) {
    std::vector<double> values;
    for (std::size_t r = first; r < std::min(end, log.rows()); ++r) {
      values.push_back(log.output(r, k));
    }
    return sorted_values(std::move(values));
  };
  std::vector<Spike> spikes;
  for (std::size_t k = 0; k < log.outputs(); ++k) {
    const std::vector<double> all = sorted_outputs(k, 0, log.rows());
    const double low = quantile(all, 0.02);
    const double high = quantile(all, 0.98);
    for (std::size_t r = 0; r < log.rows(); ++r) {
      if (const double y = log.output(r, k); std::abs(y - (low + high) / 2) > high - low) {
        const auto around = sorted_outputs(k, r - std::min(r, neighbours), r + neighbours + 1);
        spikes.push_back({r, k, std::abs(y - quantile(around, 0.5))});
      }
    }
  }
  std::erase_if(spikes, [](const Spike& spike) { return spike.height <= least_glitch_error / 2; });
  return spikes;
}

/// Those of the `spikes` that the held-out run comes nowhere near.
inline std::vector<Spike> glitches_among(std::vector<Spike> spikes, const OutOfFold& free_run) {
  constexpr double far_beyond = 15;  // times the 90th percentile of the errors
  std::vector<std::vector<double>> errors(free_run.width());
  std::vector<double> limits;
  for (std::size_t k = 0; k < errors.size(); ++k) {
    errors[k].resize(free_run.data().rows, std::numeric_limits<double>::quiet_NaN());
    for (std::size_t i = 0; i < free_run.size(); ++i) {
      errors[k][free_run.rows()[i]] = std::abs(free_run.predicted(i, k) - free_run.actual(i, k));
    }
    limits.push_back(
        std::max(least_glitch_error, far_beyond * quantile(sorted_values(errors[k]), 0.9)));
  }
  std::erase_if(spikes, [&](const Spike& spike) {
    const double error = errors[spike.output][spike.row];
    return !(error > limits[spike.output] && spike.height > error / 2);
  });
  return spikes;
}

/// Whether an output follows a step of this input in the same row, and then falls back or turns
/// round. Few plants do, but the inverse of a controller with integral action does.
inline bool mirrors_a_controller(const DynamicParts& parts, std::size_t input) {
  constexpr double step = 0.1;  // in standard deviations
  constexpr std::size_t settling_rows = 200;
  std::vector<double> change(parts.inputs + parts.outputs);
  change[input] = step;
  const std::vector<double> at_once = response_to(parts, change, 1);
  const std::vector<double> settled = response_to(parts, change, settling_rows);
  for (std::size_t k = 0; k < parts.outputs; ++k) {
    if (std::abs(at_once[k]) > 0.3 * step && settled[k] / at_once[k] < 0.3) {
      return true;
    }
  }
  return false;
}

}  // namespace bpnn::detail
