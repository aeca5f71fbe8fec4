#pragma once

// One source gives both forms of the library. A header declares its larger functions with BPNN_API,
// and NAME_impl.hpp beside it defines them. Header-only, they are inline, and the header includes
// that file. The target bpnn::compiled defines BPNN_COMPILED, and builds them once.

#include <cstddef>  // which tells whether the containers are those of a debug mode

#ifndef BPNN_COMPILED
#define BPNN_API inline
#elif !defined(__GNUC__)
#define BPNN_API
#elif defined(_GLIBCXX_DEBUG)
// These containers have another layout, so the program must not link to a library built without.
#define BPNN_API [[gnu::abi_tag("compiled", "_GLIBCXX_DEBUG")]]
#else
// The tag keeps these apart from the inline functions of any header-only file in the same program.
#define BPNN_API [[gnu::abi_tag("compiled")]]
#endif

// Names an instance of a BPNN_API template that the compiled library holds. Every instance that
// the library uses needs this, or a user's own copy could take its place.
#if defined(BPNN_BUILDING_LIBRARY)
#define BPNN_PREBUILT(...) template __VA_ARGS__
#elif defined(BPNN_COMPILED)
#define BPNN_PREBUILT(...) extern template __VA_ARGS__
#else
#define BPNN_PREBUILT(...) static_assert(true)
#endif
