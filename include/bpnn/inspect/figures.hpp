#pragma once

#include <bpnn/core/errors.hpp>
#include <iomanip>

// How figures are shown to people.
namespace bpnn::detail {

/// Four digits are as many as an estimate of error deserves.
inline std::string rounded(double value) { return text(std::setprecision(4), value); }
inline std::string percent(double share) { return text(std::round(1e4 * share) / 100, '%'); }

}  // namespace bpnn::detail
