#pragma once

#include <bpnn/core/symbols.hpp>
#include <bpnn/fit/summary.hpp>
#include <bpnn/inspect/figures.hpp>

namespace bpnn {

std::string FitSummary::text() const {
  constexpr std::size_t leading_columns = 5;
  const auto show = [&](double value) {
    return classifier ? detail::percent(value) : detail::rounded(value);
  };
  std::string used;
  std::size_t networks = 0;
  for (const Candidate& tried : candidates) {
    networks += tried.networks;
    if (tried.networks > 0) {
      used += detail::text("\n  ", std::round(100 * tried.share), "% is ", tried.networks, ' ',
                           detail::symbol::times, ' ', tried.description, " (alone ",
                           show(tried.error), ')');
    }
  }
  std::string lines = detail::text(
      "held-out ", classifier ? "error rate " : "RMSE ", show(error),
      block_error         ? " for later rows, and " + show(*block_error) + " within the series"
      : known_group_error ? " for new groups"
                          : "",
      std::isnan(linear_error) ? "" : " (linear fit " + show(linear_error) + ')', " on ",
      held_out_rows.size(), " of ", rows, " rows\n",
      known_group_error ? "for new rows of known groups it is " + show(*known_group_error) + '\n'
                        : "",
      held_out, "\nthe model has ", parameters, " parameters in ", networks,
      networks == 1 ? " network" : " networks", "; candidates tried: ", candidates.size(), used);
  if (importance.columns.size() > 1) {
    lines += '\n' + importance.text(leading_columns);
  }
  for (const std::string& notice : notices) {
    lines += "\nnote: " + notice;
  }
  return lines;
}

}  // namespace bpnn
