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

/// Which networks run away on these `inputs` from a start just beyond the `largest` output. Their
/// units hold back an unstable linear part, but only until they saturate. With no inputs, none
/// does.
inline std::vector<bool> find_escaping(const Log& log, const std::vector<DynamicNetwork>& networks,
                                       const std::vector<double>& inputs, double largest,
                                       double usual_peak) {
  const double limit = std::min(10 * usual_peak, DynamicParts::output_limit);
  std::vector<bool> escapes(networks.size());
  Trajectories run(log.with(networks));
  for (const double side : {-1.5, 1.5}) {
    std::vector<double> start(log.inputs());
    start.resize(log.width(), side * largest);
    run.start(start);
    for (std::size_t first = 0; first < inputs.size(); first += log.inputs()) {
      run.step(&inputs[first]);
      for (std::size_t at = 0; at < networks.size() * log.outputs(); ++at) {
        const std::size_t n = at / log.outputs();
        escapes[n] = escapes[n] || std::abs(run.output(n, at % log.outputs())) >= limit;
      }
    }
  }
  return escapes;
}

/// Which networks are unstable on probing inputs. One is so if it runs far beyond both the log and
/// the other networks, if it makes a tiny change of its start grow large, or if it escapes. Each of
/// the last two is held against none if it would leave none. Nor does growth count if most show it
/// with no inputs, where the system itself is chaotic.
inline std::vector<bool> find_unstable(const Log& log, const std::vector<DynamicNetwork>& networks,
                                       std::uint64_t seed) {
  constexpr std::size_t rows = 3000;
  constexpr double nudge = 1e-7;
  constexpr double large = 0.01;
  Random random(seed);
  const std::vector<double> inputs = probing_inputs(log, rows, random);
  const Log filled = log.filled(1);
  Trajectories run(log.with(networks));
  run.start({filled.row(0), log.width()});
  Trajectories twin = run;
  twin.correct(std::vector(log.outputs(), 10.0).data(), nudge);
  std::vector<double> peaks(networks.size());
  std::vector<bool> sensitive(networks.size());
  for (std::size_t r = 0; r < rows; ++r) {
    run.step(inputs.data() + r * log.inputs());
    twin.step(inputs.data() + r * log.inputs());
    for (std::size_t at = 0; at < networks.size() * log.outputs(); ++at) {
      const std::size_t n = at / log.outputs();
      const double y = run.output(n, at % log.outputs());
      peaks[n] = std::max(peaks[n], std::abs(y));
      sensitive[n] = sensitive[n] || std::abs(y - twin.output(n, at % log.outputs())) > large;
    }
  }
  double largest = 0;
  for (std::size_t at = 0; at < log.rows() * log.outputs(); ++at) {
    largest = std::fmax(largest, std::abs(log.output(at / log.outputs(), at % log.outputs())));
  }
  const double usual_peak = std::fmax(largest, quantile(sorted_values(peaks), 0.5));
  std::vector<bool> unstable(networks.size());
  std::transform(peaks.begin(), peaks.end(), unstable.begin(),
                 [&](double peak) { return peak > 2 * usual_peak; });
  const auto add_if_some_remain = [&](std::vector<bool> more) {
    std::transform(more.begin(), more.end(), unstable.begin(), more.begin(), std::logical_or());
    if (std::ranges::count(more, false) > 0) {
      unstable = std::move(more);
    }
  };
  if (log.inputs() > 0 ||
      std::cmp_less_equal(2 * std::ranges::count(sensitive, true), networks.size())) {
    add_if_some_remain(sensitive);
  }
  if (log.integrators.empty()) {  // which are meant to leave the range
    add_if_some_remain(find_escaping(log, networks, inputs, largest, usual_peak));
  }
  return unstable;
}

}  // namespace bpnn::detail
