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
  std::vector<double> lowest(log.row(0), log.row(0) + log.inputs());
  std::vector<double> highest = lowest;
  for (std::size_t r = 0; r < log.rows(); ++r) {
    std::transform(lowest.begin(), lowest.end(), log.row(r), lowest.begin(), std::ranges::min);
    std::transform(highest.begin(), highest.end(), log.row(r), highest.begin(), std::ranges::max);
  }
  std::vector<double> inputs;
  for (bool is_step = false; inputs.size() < rows * log.inputs(); is_step = !is_step) {
    const auto length = static_cast<std::size_t>(std::pow(200, random.uniform(0.3, 1)));
    const std::size_t first = random.below(log.rows());
    for (std::size_t at = 0; at < length * log.inputs(); ++at) {
      const std::size_t i = at % log.inputs();
      inputs.push_back(!is_step            ? log.row((first + at / log.inputs()) % log.rows())[i]
                       : at < log.inputs() ? random.uniform(lowest[i], highest[i])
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

  /// Each network's largest output, from rest at this row.
  std::vector<double> peaks(std::span<const double> start) const {
    return largest_of(outputs(start, 0));
  }

  /// The largest change in each network's outputs that a tiny change of its start makes.
  std::vector<double> growth(std::span<const double> start) const {
    std::vector<double> changes = outputs(start, 1e-7);
    std::ranges::transform(changes, outputs(start, 0), changes.begin(), std::minus());
    return largest_of(changes);
  }

 private:
  static constexpr std::size_t rows = 3000;

  /// (rows, outputs, networks)
  std::vector<double> outputs(std::span<const double> start, double nudge) const {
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

  std::vector<double> largest_of(const std::vector<double>& values) const {
    std::vector<double> largest(parts_.networks.size());
    for (std::size_t at = 0; at < values.size(); ++at) {
      largest[at % largest.size()] = std::max(largest[at % largest.size()], std::abs(values[at]));
    }
    return largest;
  }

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
  const std::vector<double> peaks = probe.peaks(start);
  const double usual_peak = std::fmax(largest, quantile(sorted_values(peaks), 0.5));
  reject_above(2 * usual_peak, peaks);

  // With no inputs, growth in most networks shows that the system itself is chaotic.
  const std::vector<double> growth = probe.growth(start);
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
                   probe.peaks(beyond));
    }
  }
  return unstable;
}

}  // namespace bpnn::detail
