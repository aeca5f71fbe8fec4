#pragma once

// All that differs between compilers. Those without GNU extensions get the plain C++ forms, which
// defining BPNN_PLAIN_CPP also selects.

#include <bit>
#include <bpnn/core/linkage.hpp>
#include <cstddef>
#include <cstdint>

// These flags delete the checks for NaN, and cancel the rounding step of the fast exp.
#if defined(_M_FP_FAST)
#error "bpnn needs IEEE arithmetic: use /fp:precise in place of /fp:fast for this file"
#elif defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || __FINITE_MATH_ONLY__
#error "bpnn needs IEEE arithmetic: add -fno-fast-math after -ffast-math or -Ofast for this file"
#endif

#if defined(__GNUC__) && !defined(BPNN_PLAIN_CPP)
#define BPNN_GNU_EXTENSIONS 1
#define BPNN_INLINE_CALLS [[gnu::flatten]]
#define BPNN_NOINLINE [[gnu::noinline]]
#define BPNN_NOINLINE_LAMBDA __attribute__((noinline))
#define BPNN_COLD [[gnu::cold, gnu::noinline]]
#define BPNN_BIT_CAST(Type, value) __builtin_bit_cast(Type, value)
#define BPNN_SHUFFLE __builtin_shufflevector
#else
#define BPNN_GNU_EXTENSIONS 0
#define BPNN_INLINE_CALLS
#define BPNN_NOINLINE
#define BPNN_NOINLINE_LAMBDA
#define BPNN_COLD
#define BPNN_BIT_CAST(Type, value) std::bit_cast<Type>(value)
#define BPNN_SHUFFLE(first, ...) first  // a register has one lane
#endif

// Forced inlining keeps an unoptimised program usable, but is slow to compile. A program that has
// its matrix products from the compiled library does without, though its steps on one sample then
// take about twice as long.
#if BPNN_GNU_EXTENSIONS && (defined(__OPTIMIZE__) || !defined(BPNN_COMPILED))
#define BPNN_INLINE [[gnu::always_inline]] inline
#define BPNN_INLINE_LAMBDA __attribute__((always_inline))
#else
#define BPNN_INLINE inline
#define BPNN_INLINE_LAMBDA
#endif

// With a sanitizer's checks in every copy, unrolled kernels take several times as long to compile.
#if defined(__SANITIZE_ADDRESS__) || !BPNN_GNU_EXTENSIONS
#define BPNN_UNROLL
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define BPNN_UNROLL
#endif
#endif
#ifndef BPNN_UNROLL
#define BPNN_UNROLL _Pragma("GCC unroll 32")
#endif

// clang++ has no macro that betrays -fassociative-math, under which it would undo (a + b) - b.
#if BPNN_GNU_EXTENSIONS && defined(__clang__)
#define BPNN_KEEP_ORDER _Pragma("clang fp reassociate(off)")
#else
#define BPNN_KEEP_ORDER
#endif

// GCC on 64-bit Windows does not align the stack for AVX registers (its bug 54412), so there the
// kernels stay with SSE2.
#if BPNN_GNU_EXTENSIONS && defined(__x86_64__) && (defined(__clang__) || !defined(_WIN32))
#define BPNN_X86_DISPATCH 1
#define BPNN_HOLD_IN_REGISTER(values) __asm__("" : "+v"(values))
#define BPNN_TARGET_AVX2 [[gnu::target("avx2,fma")]]
#ifdef __clang__  // which would otherwise split each vector in two when tuning for Intel
#define BPNN_TARGET_AVX512 \
  [[gnu::target("avx512f,avx512dq,avx512vl,avx2,fma"), clang::min_vector_width(512)]]
#else
#define BPNN_TARGET_AVX512 [[gnu::target("avx512f,avx512dq,avx512vl,avx2,fma")]]
#endif
#else
#define BPNN_X86_DISPATCH 0
#endif

namespace bpnn::detail {

/// The compiler's own type for `Count` values that arithmetic treats lane by lane.
template <class Value, std::size_t Count>
struct Register;

template <class Value>
struct Register<Value, 1> {
  using Type = Value;
  using Unaligned = Value;
};

#if BPNN_GNU_EXTENSIONS

template <class Value, std::size_t Count>
struct Register {
  using Type [[gnu::vector_size(Count * sizeof(Value))]] = Value;
  using Unaligned [[gnu::vector_size(Count * sizeof(Value)), gnu::aligned(sizeof(Value))]] = Value;
};

/// The lanes of a register that every processor of the target architecture has.
template <class Real>
inline constexpr std::size_t baseline_lanes = 16 / sizeof(Real);

BPNN_INLINE void prefetch(const void* address) { __builtin_prefetch(address); }

#else

template <class Real>
inline constexpr std::size_t baseline_lanes = 1;

inline void prefetch(const void* /*address*/) {}

#endif

/// The lanes of the widest register that the compiler's flags allow everywhere.
template <class Real>
inline constexpr std::size_t native_lanes =
#if BPNN_X86_DISPATCH && defined(__AVX512DQ__) && defined(__AVX512VL__) && defined(__FMA__)
    64 / sizeof(Real);
#elif BPNN_X86_DISPATCH && defined(__AVX2__) && defined(__FMA__)
    32 / sizeof(Real);
#else
    baseline_lanes<Real>;
#endif

/// Without SIMD registers, as on a Cortex-M, vectors and their padding would only waste time and
/// memory.
#if BPNN_GNU_EXTENSIONS && (defined(__SSE2__) || defined(__ARM_NEON) || defined(__wasm_simd128__))
inline constexpr bool has_simd = true;
#else
inline constexpr bool has_simd = false;
#endif

/// The bytes in the widest register for which the running processor has kernels.
inline std::size_t processor_vector_bytes() {
#if BPNN_X86_DISPATCH
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") ? 64 : 32;
  }
#endif
  return 16;
}

/// Emscripten has threads only with -pthread.
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
inline constexpr bool has_threads = false;
#else
inline constexpr bool has_threads = true;
#endif

/// The upper 64 bits of the product.
inline std::uint64_t multiply_high(std::uint64_t a, std::uint64_t b) {
#if BPNN_GNU_EXTENSIONS && defined(__SIZEOF_INT128__)
  return static_cast<std::uint64_t>((static_cast<__uint128_t>(a) * b) >> 64U);
#else
  constexpr std::uint64_t low = 0xffffffff;
  const std::uint64_t first = (a >> 32U) * (b & low) + (((a & low) * (b & low)) >> 32U);
  const std::uint64_t second = (a & low) * (b >> 32U) + (first & low);
  return (a >> 32U) * (b >> 32U) + (first >> 32U) + (second >> 32U);
#endif
}

}  // namespace bpnn::detail
