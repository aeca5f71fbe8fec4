#pragma once

#include <algorithm>
#include <bpnn/core/symbols.hpp>
#include <bpnn/inspect/figures.hpp>
#include <bpnn/inspect/importance.hpp>

namespace bpnn {

std::string Importance::text(std::size_t most) const {
  std::string lines = "importance, as the rise in " + measure + " when a column is shuffled:";
  for (std::size_t i = 0; i < std::min(most, columns.size()); ++i) {
    lines += detail::text("\n  ", columns[i].name, ": ", detail::rounded(columns[i].increase), ' ',
                          detail::symbol::plus_minus, ' ', std::setprecision(2), columns[i].spread);
  }
  return lines +
         (columns.size() > most ? detail::text("\n  and ", columns.size() - most, " more") : "");
}

}  // namespace bpnn
