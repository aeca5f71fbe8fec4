#pragma once

#include <bpnn/core/statistics.hpp>
#include <bpnn/data/view.hpp>
#include <bpnn/dynamics/standard.hpp>
#include <bpnn/dynamics/trajectories.hpp>
#include <bpnn/model/bounds.hpp>

namespace bpnn::detail {

/// An output that sums what acts on it, as a motor's angle does. Units see only its changes.
struct Integrator {
  std::size_t output;
  bool may_leak;  // if so, the linear part sees its level

  bool operator==(const Integrator&) const = default;
};

/// The standardised records of a system, one after another.
struct Log {
  DynamicParts parts;          // with the sizes and the scaling, and no networks yet
  std::vector<double> values;  // each row has the inputs, and then the outputs or NaN
  Indices starts{0};           // the first row of each record, and then the end
  std::vector<Integrator> integrators{};

  std::size_t inputs() const { return parts.inputs; }
  std::size_t outputs() const { return parts.outputs; }
  std::size_t width() const { return inputs() + outputs(); }
  std::size_t rows() const { return starts.back(); }
  std::size_t records() const { return starts.size() - 1; }
  const double* row(std::size_t r) const { return &values[r * width()]; }
  double* row(std::size_t r) { return &values[r * width()]; }
  double output(std::size_t r, std::size_t k) const { return row(r)[inputs() + k]; }

  /// Whether any of the row's outputs is.
  bool is_measured(std::size_t r) const {
    return !std::all_of(row(r) + inputs(), row(r) + width(),
                        [](double y) { return std::isnan(y); });
  }

  /// Each input's range over `some` rows.
  std::vector<Bounds> input_ranges(std::span<const std::size_t> some) const {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    std::vector<Bounds> ranges(inputs(), {infinity, -infinity});
    for (const std::size_t r : some) {
      for (std::size_t i = 0; i < inputs(); ++i) {
        ranges[i] = {std::min(ranges[i].low, row(r)[i]), std::max(ranges[i].high, row(r)[i])};
      }
    }
    return ranges;
  }

  /// The mean number of rows from one measured row to the next.
  std::size_t spacing() const {
    std::size_t measured = 0;
    for (std::size_t r = 0; r < rows(); ++r) {
      measured += is_measured(r) ? 1 : 0;
    }
    return rows() / std::max<std::size_t>(measured, 1);
  }

  /// The most rows at the beginning of every record that together are this `share` of all.
  std::size_t affordable_lag(double share) const {
    return static_cast<std::size_t>(share * static_cast<double>(rows()) /
                                    static_cast<double>(records()));
  }

  /// The same with no missing outputs, to start runs from. Only the first `start` rows of a record
  /// fill in earlier ones, since any later measurement is yet to be predicted.
  Log filled(std::size_t start) const {
    Log copy = *this;
    for (std::size_t n = 0; n < records(); ++n) {
      const std::size_t length = starts[n + 1] - starts[n];
      for (const std::size_t count : {std::min(start, length), length}) {
        fill_gaps({copy.row(starts[n]), count * width()}, inputs(), outputs());
      }
    }
    return copy;
  }

  /// The same with the outputs of these rows missing.
  Log without(std::span<const std::size_t> hidden) const {
    Log copy = *this;
    for (const std::size_t r : hidden) {
      std::fill_n(copy.row(r) + inputs(), outputs(), std::numeric_limits<double>::quiet_NaN());
    }
    return copy;
  }

  DynamicParts with(std::vector<DynamicNetwork> networks) const {
    DynamicParts whole = parts;
    whole.networks = std::move(networks);
    return whole;
  }
};

struct GivenRecord {
  SignalRows u;
  SignalRows y;
};

inline GivenRecord given_record(const std::string& place, const Samples<double>& u,
                                const Samples<double>& y) {
  GivenRecord record{input_rows(place + "U", u), output_rows(place + "Y", y)};
  if (record.y.values.empty() || record.u.rows != record.y.rows) {
    reject(place, "U and Y: expected a row of each for every step, got ", u.shape().describe(),
           " and ", y.shape().describe(), "; for no inputs, U has the shape (rows, 0)");
  }
  return record;
}

/// The share of the variance of an output's changes that is not white noise. In a smooth signal,
/// fourth differences are nearly all noise, with 70 times its variance.
inline double trust_in_changes(const Log& log, std::size_t k) {
  constexpr double normal_median = 0.6745;  // of the sizes of standard normal values
  Moments changes;
  std::vector<double> fourth;
  for (std::size_t r = 4; r < log.rows(); ++r) {
    const auto y = [&](std::size_t lag) { return log.output(r - lag, k); };
    changes.add(y(0) - y(1));
    fourth.push_back(std::abs(y(0) - 4 * y(1) + 6 * y(2) - 4 * y(3) + y(4)));
  }
  fourth = sorted_values(std::move(fourth));
  if (fourth.empty()) {
    return 1;
  }
  const double ratio = quantile(fourth, 0.5) / normal_median / changes.root_mean_square();
  return std::fmax(0, 1 - 2 * ratio * ratio / 70);
}

inline Log log_of(const std::vector<GivenRecord>& records) {
  if (records.empty()) {
    reject("records: expected at least one");
  }
  Log log{{.inputs = records.front().u.width, .outputs = records.front().y.width}, {}};
  if (log.width() > max_signals || (records.size() == 1 && log.width() > records.front().y.rows)) {
    reject("U and Y: expected at most ", max_signals,
           " columns in all, and no more than rows, got ", log.width(),
           "; each step of time is a row");
  }
  std::vector<Moments> moments(log.width());
  for (const auto& [u, y] : records) {
    if (u.width != log.inputs() || y.width != log.outputs()) {
      reject("records[", log.records(), "]: expected ", log.inputs(), " inputs and ", log.outputs(),
             " outputs, as in the first, got ", u.width, " and ", y.width);
    }
    for (std::size_t at = 0; at < y.rows * log.width(); ++at) {
      const std::size_t r = at / log.width();
      const std::size_t signal = at % log.width();
      moments[signal].add(signal < u.width ? u.row(r)[signal] : y.row(r)[signal - u.width]);
    }
    log.starts.push_back(log.rows() + y.rows);
  }
  for (const Moments& signal : moments) {
    if (!std::isfinite(std::abs(signal.mean()) + DynamicParts::output_limit * signal.deviation())) {
      reject("U and Y: expected values of under 1e305 in size");
    }
    log.parts.scaling.offset.push_back(signal.mean());
    log.parts.scaling.scale.push_back(signal.deviation());
  }
  for (const auto& [u, y] : records) {
    const std::vector<double> rows = standard_rows(log.parts, u, y);
    log.values.insert(log.values.end(), rows.begin(), rows.end());
  }
  for (std::size_t k = 0; k < log.outputs(); ++k) {
    // With no inputs, all of a run comes from its start, however rough.
    log.parts.trust.push_back(log.inputs() > 0 ? trust_in_changes(log, k) : 1);
  }
  return log;
}

}  // namespace bpnn::detail
