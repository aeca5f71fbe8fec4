#pragma once

#include <bpnn/core/random.hpp>
#include <bpnn/dynamics/identify/log.hpp>

namespace bpnn::detail {

/// How far the outputs are from those of a run at rest, so many steps after the inputs and the
/// outputs were moved by this `change`. The inputs stay there.
inline std::vector<double> response_to(const DynamicParts& parts, const std::vector<double>& change,
                                       std::size_t steps) {
  const std::vector<double> rest(change.size());
  Trajectories resting(parts);
  Trajectories moved = resting;
  resting.start(rest);
  std::vector<double> start = change;
  std::fill_n(start.begin(), parts.inputs, 0);
  moved.start(start);
  std::vector<double> response(parts.outputs);
  for (std::size_t step = 0; step < steps; ++step) {
    std::ranges::transform(moved.step(change.data()), resting.step(rest.data()), response.begin(),
                           std::minus());
  }
  return response;
}

/// Rows of inputs within the log's range: stretches of its own in a new order, between steps that
/// are held for short and long times.
inline std::vector<double> probing_inputs(const Log& log, std::size_t rows, Random& random) {
  const std::vector<Bounds> ranges = log.input_ranges(first_indices(log.rows()));
  std::vector<double> inputs;
  for (bool is_step = false; inputs.size() < rows * log.inputs(); is_step = !is_step) {
    const auto length = static_cast<std::size_t>(std::pow(200, random.uniform(0.3, 1)));
    const std::size_t first = random.below(log.rows());
    for (std::size_t at = 0; at < length * log.inputs(); ++at) {
      const std::size_t i = at % log.inputs();
      inputs.push_back(!is_step            ? log.row((first + at / log.inputs()) % log.rows())[i]
                       : at < log.inputs() ? random.uniform(ranges[i].low, ranges[i].high)
                                           : inputs[inputs.size() - log.inputs()]);
    }
  }
  return inputs;
}

/// Runs each of some networks on the same probing inputs.
class Probe {
 public:
  Probe(const Log& log, const std::vector<DynamicNetwork>& networks, std::uint64_t seed)
      : parts_(log.with(networks)) {
    Random random(seed);
    inputs_ = probing_inputs(log, rows, random);
  }

  /// The outputs from rest at this row, with the `nudge` added, as (rows, outputs, networks).
  std::vector<double> outputs(std::span<const double> start, double nudge = 0) const {
    Trajectories run(parts_);
    run.start(start);
    run.correct(std::vector(parts_.outputs, 10.0).data(), nudge);
    const std::size_t networks = parts_.networks.size();
    std::vector<double> all;
    for (std::size_t r = 0; r < rows; ++r) {
      run.step(inputs_.data() + r * parts_.inputs);
      for (std::size_t at = 0; at < parts_.outputs * networks; ++at) {
        all.push_back(run.output(at % networks, at / networks));
      }
    }
    return all;
  }

  /// Each network's largest size among values in that shape.
  std::vector<double> largest_of(const std::vector<double>& values) const {
    std::vector<double> largest(parts_.networks.size());
    for (std::size_t at = 0; at < values.size(); ++at) {
      largest[at % largest.size()] = std::max(largest[at % largest.size()], std::abs(values[at]));
    }
    return largest;
  }

 private:
  static constexpr std::size_t rows = 3000;

  DynamicParts parts_;
  std::vector<double> inputs_;
};

/// Which networks are unstable on probing inputs. One is so if it runs far beyond both the log and
/// the other networks, if it makes a tiny change of its start grow large, or if it runs away from a
/// start just beyond the log's range. A test that would reject all the remaining networks is
/// skipped.
inline std::vector<bool> find_unstable(const Log& log, const std::vector<DynamicNetwork>& networks,
                                       std::uint64_t seed) {
  constexpr double large_growth = 0.01;
  std::vector<bool> unstable(networks.size());
  const auto reject_above = [&](double limit, const std::vector<double>& sizes) {
    std::vector<bool> more(sizes.size());
    std::transform(sizes.begin(), sizes.end(), unstable.begin(), more.begin(),
                   [&](double size, bool already) { return already || size > limit; });
    if (std::ranges::count(more, false) > 0) {
      unstable = std::move(more);
    }
  };
  double largest = 0;
  for (std::size_t at = 0; at < log.rows() * log.outputs(); ++at) {
    largest = std::fmax(largest, std::abs(log.output(at / log.outputs(), at % log.outputs())));
  }
  const Probe probe(log, networks, seed);
  const Log filled = log.filled(1);
  const std::span start(filled.row(0), log.width());
  const std::vector<double> outputs = probe.outputs(start);
  const std::vector<double> peaks = probe.largest_of(outputs);
  const double usual_peak = std::fmax(largest, quantile(sorted_values(peaks), 0.5));
  reject_above(2 * usual_peak, peaks);

  std::vector<double> changes = probe.outputs(start, 1e-7);
  std::ranges::transform(changes, outputs, changes.begin(), std::minus());
  const std::vector<double> growth = probe.largest_of(changes);
  // With no inputs, growth in most networks shows that the system itself is chaotic.
  if (log.inputs() > 0 || quantile(sorted_values(growth), 0.5) <= large_growth) {
    reject_above(large_growth, growth);
  }

  // Units may hold back an unstable linear part, but only until they saturate. An integrator is
  // meant to leave the range, and with no inputs nothing drives a run out of it.
  if (log.inputs() > 0 && log.integrators.empty()) {
    for (const double side : {-1.5, 1.5}) {
      std::vector<double> beyond(log.inputs());
      beyond.resize(log.width(), side * largest);
      reject_above(std::min(10 * usual_peak, 0.99 * DynamicParts::output_limit),
                   probe.largest_of(probe.outputs(beyond)));
    }
  }
  return unstable;
}

}  // namespace bpnn::detail
