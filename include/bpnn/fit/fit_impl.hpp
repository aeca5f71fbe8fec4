#pragma once

#include <bpnn/fit/fit.hpp>
#include <bpnn/fit/pipeline.hpp>

namespace bpnn::detail {

Fit fit_with(const Engines& engines, const Dataset& data, const FitOptions& options) {
  return with_notices_of(data, FitPipeline(view_of(data), options, engines).run());
}

Fit fit_with(const Engines& engines, const Schema& schema, const Samples<double>& x,
             const Samples<double>& y, const FitOptions& options) {
  const BorrowedRows rows(schema, x, y);
  return FitPipeline(rows.view(), options, engines).run();
}

}  // namespace bpnn::detail
