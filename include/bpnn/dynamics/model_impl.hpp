#pragma once

#include <bpnn/dynamics/checks.hpp>
#include <bpnn/dynamics/model.hpp>
#include <bpnn/dynamics/standard.hpp>

namespace bpnn {

namespace detail {

/// One row's values, in place or else in the `storage`, which has room for them.
inline const double* one_row(const char* name, const Samples<double>& row, std::size_t width,
                             std::vector<double>& storage) {
  if (row.shape().rank > 2 || row.shape().rows != 1 || row.shape().columns != width) {
    reject(name, ": expected the ", width, " values of one step, got ", row.shape().describe());
  }
  storage.resize(width);
  return width > 0 ? row.read(storage) : nullptr;
}

/// The rows of `head`, and then those of `tail`.
inline Array<double> stacked_rows(const SignalRows& head, const Array<double>& tail) {
  auto all = Array<double>::from_shape({head.rows + tail.shape()[0], head.width});
  std::ranges::copy(tail.storage(), std::ranges::copy(head.values, all.data()).out);
  return all;
}

}  // namespace detail

DynamicState::DynamicState(std::shared_ptr<const DynamicParts> parts)
    : parts_(std::move(parts)),
      trajectories_(*parts_),
      given_(parts_->inputs + parts_->outputs),
      standard_(given_.size()),
      outputs_(parts_->outputs),
      unmeasured_(parts_->outputs) {}

std::span<const double> DynamicState::advance(const double* u) {
  detail::standardise(*parts_, 0, {u, parts_->inputs}, standard_.data());
  detail::restore_outputs(*parts_, trajectories_.step(standard_.data()), outputs_.data());
  for (std::size_t& steps : unmeasured_) {
    ++steps;
  }
  return outputs_;
}

std::span<const double> DynamicState::step(const Samples<double>& u) {
  const double* const values = detail::one_row("u", u, parts_->inputs, given_);
  detail::check_input_values("u", values, 1, parts_->inputs);
  return advance(values);
}

void DynamicState::correct(const Samples<double>& y) {
  const double* const values = detail::one_row("y", y, parts_->outputs, given_);
  detail::check_output_values("y", values, 1, parts_->outputs);
  detail::standardise(*parts_, parts_->inputs, {values, parts_->outputs}, standard_.data());
  trajectories_.correct(standard_.data(), parts_->gain);
  for (std::size_t k = 0; k < parts_->outputs; ++k) {
    unmeasured_[k] = std::isnan(values[k]) ? unmeasured_[k] : 0;
  }
}

Array<double> DynamicState::simulate(const Samples<double>& u) const {
  const detail::SignalRows inputs = detail::input_rows("u", u, parts_->inputs);
  auto run = Array<double>::from_shape({inputs.rows, parts_->outputs});
  DynamicState state = *this;
  for (std::size_t r = 0; r < inputs.rows; ++r) {
    std::ranges::copy(state.advance(inputs.row(r)), run.data() + r * parts_->outputs);
  }
  return run;
}

Array<double> DynamicState::jacobian(const Samples<double>& u) const {
  const DynamicParts& parts = *parts_;
  const detail::SignalRows inputs = detail::input_rows("u", u, parts.inputs);
  const std::size_t unknowns = inputs.values.size();
  if (unknowns > max_parameters / std::max<std::size_t>(inputs.rows * parts.outputs, 1)) {
    detail::reject("u: expected so few rows that there are at most ", max_parameters,
                   " derivatives, got ", inputs.rows);
  }
  auto all = Array<double>::from_shape({inputs.rows, parts.outputs, inputs.rows, parts.inputs});
  std::ranges::fill(all.storage(), 0.0);
  DynamicState state = *this;
  std::vector<detail::StepPass>& passes = state.trajectories_.passes();
  std::vector<detail::Sensitivities> sensitivities;
  sensitivities.reserve(passes.size());
  for (const detail::StepPass& pass : passes) {
    sensitivities.emplace_back(pass, unknowns);
  }
  for (std::size_t r = 0; r < inputs.rows; ++r) {
    state.advance(inputs.row(r));
    for (std::size_t k = 0; k < parts.outputs; ++k) {
      for (std::size_t n = 0; n < passes.size(); ++n) {
        const double* const slopes = passes[n].derive(k, nullptr);
        const std::span<double> own = sensitivities[n].of(r, k);
        std::ranges::fill(own, 0.0);
        for (const double* slope = slopes; const auto [signal, lag] : passes[n].values()) {
          if (signal < parts.inputs && lag <= r) {
            own[(r - lag) * parts.inputs + signal] +=
                *slope * detail::standard_slope(parts, signal);
          }
          ++slope;
        }
        sensitivities[n].feed_back(passes[n], slopes, r, k, state.trajectories_.output(n, k));
      }
      const std::span<double> mean(all.data() + (r * parts.outputs + k) * unknowns, unknowns);
      const auto middle = state.trajectories_.middle(k);
      for (const std::size_t n : middle) {
        detail::add_scaled<double>(
            mean, parts.scaling.scale[parts.inputs + k] / static_cast<double>(middle.size()),
            sensitivities[n].of(r, k), mean);
      }
    }
  }
  return all;
}

Interval DynamicState::interval(const Samples<double>& u, double level) const {
  detail::require_positive("level", level);
  detail::require_fraction("level", level);
  const DynamicParts& parts = *parts_;
  const detail::SignalRows inputs = detail::input_rows("u", u, parts.inputs);
  std::vector<double> scores;
  for (const RunErrors& errors : parts.errors) {
    scores.push_back(Calibration{.scores = errors.scores}.score_at(level));
  }
  const auto blank = Array<double>::from_shape({inputs.rows, parts.outputs});
  Interval ends{blank, blank};
  DynamicState state = *this;
  for (std::size_t r = 0, at = 0; r < inputs.rows; ++r) {
    const std::span<const double> y = state.advance(inputs.row(r));
    for (std::size_t k = 0; k < parts.outputs; ++k, ++at) {
      const std::vector<double>& sizes = parts.errors[k].sizes;
      // The networks part where the log says little, and as an integrator drifts.
      const double size =
          std::max(sizes[std::min(unmeasured_[k] + r, sizes.size() - 1)],
                   state.trajectories_.disagreement(k) * parts.scaling.scale[parts.inputs + k]);
      ends.lower.data()[at] = y[k] - scores[k] * size;
      ends.upper.data()[at] = y[k] + scores[k] * size;
    }
  }
  return ends;
}

/// @cond
// A run up to the end of the given outputs.
struct DynamicModel::Beginning {
  detail::SignalRows u;
  detail::SignalRows y;  // with its gaps filled
  DynamicState state;
};
/// @endcond

DynamicModel::DynamicModel(DynamicParts parts) {
  detail::validate(parts);
  parts_ = std::make_shared<const DynamicParts>(std::move(parts));
}

DynamicModel::Beginning DynamicModel::begin(const Samples<double>& u, const Samples<double>& y,
                                            std::size_t least_rows) const {
  Beginning run{detail::input_rows("u", u, inputs()),
                detail::output_rows("the outputs to start from", y, outputs()),
                DynamicState(parts_)};
  if (run.y.rows < least_rows) {
    detail::reject("expected the outputs of at least the first ", least_rows,
                   least_rows > 1 ? " rows, which is lags()," : " row", " to start from, got ",
                   run.y.rows);
  }
  if (run.y.rows > run.u.rows) {
    detail::reject("u: expected inputs for the ", run.y.rows, " rows to start from too, got ",
                   run.u.rows);
  }
  const std::size_t width = inputs() + outputs();
  std::vector<double> rows = detail::standard_rows(*parts_, run.u, run.y);
  for (std::size_t k = 0; k < outputs(); ++k) {
    std::size_t r = 0;
    while (r < run.y.rows && std::isnan(run.y.row(r)[k])) {
      ++r;
    }
    if (r == run.y.rows) {
      detail::reject("expected a measurement of output ", k, " to start from, got only NaN");
    }
  }
  detail::fill_gaps(rows, inputs(), outputs());
  const std::size_t first = std::min(lags(), run.y.rows);
  run.state.trajectories_.start(std::span(rows).first(first * width));
  std::vector<double> guess(outputs());
  for (std::size_t r = 0; r < run.y.rows; ++r) {
    double* const measured = &run.y.values[r * outputs()];
    if (r < first) {
      detail::restore_outputs(*parts_, {&rows[r * width + inputs()], outputs()}, guess.data());
    } else {
      std::ranges::copy(run.state.advance(run.u.row(r)), guess.begin());
      run.state.correct(std::span(measured, outputs()));
    }
    for (std::size_t k = 0; k < outputs(); ++k) {
      measured[k] = std::isnan(measured[k]) ? guess[k] : measured[k];
    }
  }
  return run;
}

Array<double> DynamicModel::simulate(const Samples<double>& u,
                                     const Samples<double>& y_start) const {
  const Beginning run = begin(u, y_start, lags());
  return detail::stacked_rows(run.y, run.state.simulate(run.u.from(run.y.rows)));
}

Interval DynamicModel::interval(const Samples<double>& u, const Samples<double>& y_start,
                                double level) const {
  const Beginning run = begin(u, y_start, lags());
  const Interval rest = run.state.interval(run.u.from(run.y.rows), level);
  return {detail::stacked_rows(run.y, rest.lower), detail::stacked_rows(run.y, rest.upper)};
}

DynamicState DynamicModel::start(const Samples<double>& u, const Samples<double>& y) const {
  Beginning run = begin(u, y, 1);
  if (run.y.rows != run.u.rows) {
    detail::reject("y: expected a row for each of the ", run.u.rows, " rows of u, got ",
                   run.y.rows);
  }
  return std::move(run.state);
}

}  // namespace bpnn
