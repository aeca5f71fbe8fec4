#pragma once

#include <bpnn/dynamics/options.hpp>
#include <bpnn/dynamics/summary.hpp>

namespace bpnn {

/// A model of a dynamic system from its inputs `u` and outputs `y`, with no tuning. They have a row
/// for each step of time, in any units, and a single column may be a flat list. NaN in `y` is a
/// missing measurement. Bad data or options throw `std::invalid_argument`.
BPNN_API DynamicsFit fit_dynamics(const Samples<double>& u, const Samples<double>& y,
                                  const DynamicsOptions& options = {});

/// The same from several records of one system.
BPNN_API DynamicsFit fit_dynamics(const std::vector<Record>& records,
                                  const DynamicsOptions& options = {});

}  // namespace bpnn

#ifndef BPNN_COMPILED
#include <bpnn/dynamics/fit_dynamics_impl.hpp>
#endif
