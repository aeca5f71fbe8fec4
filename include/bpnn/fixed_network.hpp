#pragma once

/// @file
/// `FixedNetwork` and its update rules, with no xtensor, heap, exceptions or RTTI.

#include <bpnn/core/hide_macros.inc>

#include <bpnn/core/version.hpp>
#include <bpnn/network/fixed_network.hpp>
#include <bpnn/optimizers/adam.hpp>
#include <bpnn/optimizers/momentum.hpp>
#include <bpnn/optimizers/rprop.hpp>
#include <bpnn/optimizers/sgd.hpp>

#include <bpnn/core/restore_macros.inc>
