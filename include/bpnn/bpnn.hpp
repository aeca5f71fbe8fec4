#pragma once

#if __cplusplus < 202002L
#error "bpnn needs C++20: compile with -std=c++20, or link the CMake target bpnn::bpnn"
#endif

/// @namespace bpnn
/// Backpropagation networks. bpnn/bpnn.hpp includes everything but bpnn/io/.

#include <bpnn/core/version.hpp>
#include <bpnn/fit/fit.hpp>
#include <bpnn/fit/refit.hpp>
#include <bpnn/inspect/partial_dependence.hpp>
#include <bpnn/network/network.hpp>
#include <bpnn/optimizers/adam.hpp>
#include <bpnn/optimizers/lbfgs.hpp>
#include <bpnn/optimizers/levenberg_marquardt.hpp>
#include <bpnn/optimizers/momentum.hpp>
#include <bpnn/optimizers/rprop.hpp>
#include <bpnn/optimizers/sgd.hpp>
#include <bpnn/training/progress.hpp>
#include <bpnn/training/restarts.hpp>
#include <bpnn/training/schedules.hpp>
#include <bpnn/training/train.hpp>
