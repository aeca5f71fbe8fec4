#pragma once

/// @namespace bpnn
/// Backpropagation networks. bpnn/bpnn.hpp includes everything but bpnn/io/.

#include <bpnn/core/hide_macros.inc>

#include <bpnn/dynamics/fit_dynamics.hpp>
#include <bpnn/fit/fit.hpp>
#include <bpnn/fit/refit.hpp>
#include <bpnn/fixed_network.hpp>
#include <bpnn/inspect/evaluate.hpp>
#include <bpnn/inspect/explain.hpp>
#include <bpnn/inspect/partial_dependence.hpp>
#include <bpnn/network.hpp>

#include <bpnn/core/restore_macros.inc>
