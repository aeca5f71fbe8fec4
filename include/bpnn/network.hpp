#pragma once

/// @file
/// `Network`, the optimizers and `train`, without `fit`. It compiles sooner than bpnn/bpnn.hpp.

#include <bpnn/core/hide_macros.inc>

#include <bpnn/core/version.hpp>
#include <bpnn/network/network.hpp>
#include <bpnn/optimizers/adam.hpp>
#include <bpnn/optimizers/lbfgs.hpp>
#include <bpnn/optimizers/levenberg_marquardt.hpp>
#include <bpnn/optimizers/momentum.hpp>
#include <bpnn/optimizers/muon.hpp>
#include <bpnn/optimizers/rprop.hpp>
#include <bpnn/optimizers/sgd.hpp>
#include <bpnn/training/one_hot.hpp>
#include <bpnn/training/progress.hpp>
#include <bpnn/training/restarts.hpp>
#include <bpnn/training/schedules.hpp>
#include <bpnn/training/train.hpp>

#include <bpnn/core/restore_macros.inc>
