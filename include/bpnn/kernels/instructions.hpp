#pragma once

// The few operations that each instruction set spells its own way. All other arithmetic uses the
// operators of the compiler's vector types.
//
// Registers are passed by reference, since code for different instruction sets disagrees on how to
// pass them by value.

#include <bpnn/core/compiler.hpp>
#include <cmath>
#include <cstring>

#if BPNN_GNU_EXTENSIONS && defined(__aarch64__)
#include <arm_neon.h>
#elif BPNN_GNU_EXTENSIONS && defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace bpnn::detail {

/// The baseline: SSE2, NEON, or whatever the compiler makes of its vector types.
template <class Real, std::size_t Lanes, std::size_t Bytes = Lanes * sizeof(Real)>
struct Instructions {
  using Values = typename Register<Real, Lanes>::Type;
  using Flags = decltype(Values{} < Values{});

  BPNN_INLINE static void broadcast(Values& out, Real value) { out = value - Values{}; }
  /// Loads values that are used many times. Tuned for AMD, GCC would load them again for each use.
  BPNN_INLINE static void load_once(Values& out, const Real* from) {
    std::memcpy(&out, from, Bytes);
  }
  BPNN_INLINE static void less(Flags& out, const Values& a, const Values& b) { out = a < b; }
  BPNN_INLINE static void at_most(Flags& out, const Values& a, const Values& b) { out = a <= b; }
  BPNN_INLINE static void select(Values& out, const Flags& flags, const Values& yes,
                                 const Values& no) {
    out = flags ? yes : no;
  }

  /// These two give `a` if either is NaN.
  BPNN_INLINE static void min(Values& out, const Values& a, const Values& b) {
    out = b < a ? b : a;
  }
  BPNN_INLINE static void max(Values& out, const Values& a, const Values& b) {
    out = a < b ? b : a;
  }

  BPNN_INLINE static void multiply_add(Values& out, const Values& a, const Values& b,
                                       const Values& c) {
    out = a * b + c;
  }

  BPNN_INLINE static void sqrt(Values& out, const Values& x) {
    if constexpr (Lanes == 1) {
      out = std::sqrt(x);
#if BPNN_GNU_EXTENSIONS && defined(__SSE2__)
    } else if constexpr (sizeof(Real) == 4) {
      out = _mm_sqrt_ps(x);
    } else {
      out = _mm_sqrt_pd(x);
#elif BPNN_GNU_EXTENSIONS && defined(__aarch64__)
    } else if constexpr (sizeof(Real) == 4) {
      out = vsqrtq_f32(x);
    } else {
      out = vsqrtq_f64(x);
#else
    } else {
      for (std::size_t i = 0; i < Lanes; ++i) {
        out[i] = std::sqrt(x[i]);
      }
#endif
    }
  }

  BPNN_INLINE static void load_first(Values& out, const Real* from, std::size_t count) {
    if constexpr (Lanes == 4) {
      out = Values{from[0], count > 1 ? from[1] : 0, count > 2 ? from[2] : 0,
                   count > 3 ? from[3] : 0};
    } else if constexpr (Lanes == 2) {
      out = Values{from[0], count > 1 ? from[1] : 0};
    } else {
      out = *from;
    }
  }

  BPNN_INLINE static void store_first(Real* to, const Values& values, std::size_t count) {
    if (count == Lanes) {
      std::memcpy(to, &values, Bytes);
    } else if constexpr (Lanes > 1) {
      BPNN_UNROLL
      for (std::size_t i = 0; i < Lanes - 1; ++i) {
        if (i < count) {
          to[i] = values[i];
        }
      }
    }
  }
};

}  // namespace bpnn::detail
