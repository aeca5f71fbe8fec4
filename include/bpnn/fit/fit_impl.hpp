#pragma once

#include <bpnn/fit/dataset_pipeline.hpp>
#include <bpnn/fit/fit.hpp>

namespace bpnn::detail {

Fit fit_with(const Engines& engines, const Dataset& data, const FitOptions& options) {
  return with_notices_of(data, DatasetPipeline(data, options, engines).run());
}

Fit fit_with(const Engines& engines, const Schema& schema, const Samples<double>& x,
             const Samples<double>& y, const FitOptions& options) {
  const BorrowedRows rows(schema, x, y);
  return FitPipeline(rows.view(), options, engines).run();
}

}  // namespace bpnn::detail
