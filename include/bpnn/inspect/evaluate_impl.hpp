#pragma once

#include <bpnn/core/sampling.hpp>
#include <bpnn/inspect/evaluate.hpp>
#include <bpnn/inspect/model_rows.hpp>
#include <bpnn/inspect/shuffling.hpp>

namespace bpnn {

namespace detail {

inline Evaluation evaluate(const Model& model, const DatasetView& data) {
  const Model guessing = model.guessing_gaps();
  const Samples<double> x(data.x, {2, data.rows, data.inputs});
  std::vector<double> y(data.rows * model.outputs());
  Interval ends;
  if (model.has_intervals()) {
    ends = guessing.interval(x, 0.95, y);
  } else {
    guessing.predict(x, y);
  }
  Evaluation evaluation = evaluation_of(data, first_indices(data.rows), y);
  for (std::size_t k = 0; model.has_intervals() && k < data.targets; ++k) {
    Moments inside;
    for (std::size_t r = 0, at = k; r < data.rows; ++r, at += data.targets) {
      const bool holds = ends.lower.data()[at] <= data.y[at] && data.y[at] <= ends.upper.data()[at];
      inside.add(holds ? 1 : 0, std::isnan(data.y[at]) ? 0 : data.weight(r));
    }
    evaluation.targets[k].coverage = inside.mean();
  }
  return evaluation;
}

inline Importance importance(const Model& model, const DatasetView& data) {
  constexpr std::size_t repeats = 5;
  constexpr std::size_t enough_rows = 2000;
  const Indices rows = sample_rows(data, data.rows);
  const std::vector<double> weights = data.weights_of(rows);
  const Sample sample = take_sample(weights, weights, enough_rows);
  Shuffling shuffling(data, model.parts().bounds, model.parts().offsets);
  shuffling.add(model.parts().members, gathered(rows.data(), 1, sample.positions), sample.weights);
  return shuffling.run(repeats, thread_count(0))->importance;
}

}  // namespace detail

Evaluation evaluate(const Model& model, const Dataset& test) {
  return detail::evaluate(model, detail::ModelRows(model, test).view());
}

Evaluation evaluate(const Model& model, const Samples<double>& x, const Samples<double>& y) {
  return detail::evaluate(model, detail::ModelRows(model, x, y).view());
}

Importance importance(const Model& model, const Dataset& test) {
  return detail::importance(model, detail::ModelRows(model, test).view());
}

Importance importance(const Model& model, const Samples<double>& x, const Samples<double>& y) {
  return detail::importance(model, detail::ModelRows(model, x, y).view());
}

}  // namespace bpnn
