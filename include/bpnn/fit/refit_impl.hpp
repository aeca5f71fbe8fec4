#pragma once

#include <bpnn/fit/refit.hpp>
#include <bpnn/fit/refit_pipeline.hpp>
#include <bpnn/inspect/model_rows.hpp>

namespace bpnn {

namespace detail {

inline Fit refit(const Model& model, const DatasetView& data, const FitOptions& options) {
  return data.has_classes()
             ? RefitPipeline(model, data, options, engines_for<void, CrossEntropy>(),
                             loss_for<CrossEntropy>)
                   .run()
             : RefitPipeline(model, data, options, engines_for<void, SquaredError<>>(),
                             loss_for<SquaredError<>>)
                   .run();
}

}  // namespace detail

Fit refit(const Model& model, const Dataset& data, const FitOptions& options) {
  return detail::with_notices_of(
      data, detail::refit(model, detail::ModelRows(model, data).view(), options));
}

Fit refit(const Model& model, const Samples<double>& x, const Samples<double>& y,
          const FitOptions& options) {
  return detail::refit(model, detail::ModelRows(model, x, y).view(), options);
}

}  // namespace bpnn
