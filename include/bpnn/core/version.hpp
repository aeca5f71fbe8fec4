#pragma once

// MSVC keeps __cplusplus at the value for C++98, unless it is told otherwise.
#if __cplusplus < 202002L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 202002L)
#error "bpnn needs C++20: compile with -std=c++20, or link the CMake target bpnn::bpnn"
#endif

/// @file
/// The version of bpnn, for tests such as `#if BPNN_VERSION_MINOR >= 2`. CMake reads it from here.

#define BPNN_VERSION_MAJOR 0  ///< The first number of the version.
#define BPNN_VERSION_MINOR 3  ///< The second.
#define BPNN_VERSION_PATCH 0  ///< The third.
