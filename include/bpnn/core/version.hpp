#pragma once

/// @file
/// The version of bpnn, for tests such as `#if BPNN_VERSION_MINOR >= 2`. CMake reads it from here.

#define BPNN_VERSION_MAJOR 0  ///< The first number of the version.
#define BPNN_VERSION_MINOR 2  ///< The second.
#define BPNN_VERSION_PATCH 0  ///< The third.
