#pragma once

#include <bpnn/core/symbols.hpp>
#include <bpnn/dynamics/summary.hpp>
#include <bpnn/inspect/figures.hpp>

namespace bpnn {

std::string DynamicsSummary::text() const {
  const auto beside = [](double own, double linear) {
    return detail::rounded(own) + " (linear model " + detail::rounded(linear) + ')';
  };
  std::string lines = detail::text(
      "held-out RMSE ", beside(error.free_run, error.linear_free_run), " in a free run",
      horizon ? detail::text(" of ", *horizon, *horizon == 1 ? " step" : " steps") : "", ", on ",
      held_out_rows, " of ", rows, " rows\none step ahead it is ",
      beside(error.one_step, error.linear_one_step));
  for (std::size_t k = 0; outputs.size() > 1 && k < outputs.size(); ++k) {
    lines += detail::text(
        "\n  output ", k, ": ", beside(outputs[k].free_run, outputs[k].linear_free_run),
        " in a free run, and ", beside(outputs[k].one_step, outputs[k].linear_one_step),
        " one step ahead");
  }
  lines += "\n95% intervals cover " + detail::percent(coverage);
  for (std::size_t i = 0; i < dead_times.size(); ++i) {
    lines += detail::text(i > 0 ? ", " : "\ndead time of each input, in steps: ", dead_times[i]);
  }
  lines += detail::text("\ncandidates tried: ", candidates.size());
  for (const Candidate& tried : candidates) {
    if (tried.networks > 0) {
      lines += detail::text("\n  ", tried.networks, ' ', detail::symbol::times, ' ',
                            tried.description, " (alone ", detail::rounded(tried.error), ')');
    }
  }
  for (const std::string& notice : notices) {
    lines += "\nnote: " + notice;
  }
  return lines;
}

}  // namespace bpnn
