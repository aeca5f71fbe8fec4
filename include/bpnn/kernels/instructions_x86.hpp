#pragma once

// AVX2 and AVX-512. They stand apart because <immintrin.h> takes half a second to compile.
//
// These functions are not forced inline: that is an error in the portable templates that call them,
// until those have themselves been inlined into a kernel.

#include <bpnn/kernels/instructions.hpp>

#if BPNN_X86_DISPATCH
#include <immintrin.h>

namespace bpnn::detail {

// Evaluates the intrinsic `name` for `float` or for `double`, whichever `Real` is.
#define BPNN_FOR_REAL(result, name, ...) \
  if constexpr (sizeof(Real) == 4) {     \
    result name##_ps(__VA_ARGS__);       \
  } else {                               \
    result name##_pd(__VA_ARGS__);       \
  }                                      \
  static_assert(true)

/// AVX2 with FMA.
template <class Real, std::size_t Lanes>
struct Instructions<Real, Lanes, 32> {
  using Values = typename Register<Real, Lanes>::Type;
  using Flags = decltype(Values{} < Values{});

  BPNN_TARGET_AVX2 static void broadcast(Values& out, Real value) { out = value - Values{}; }
  BPNN_TARGET_AVX2 static void load_once(Values& out, const Real* from) {
    Values values = *reinterpret_cast<const typename Register<Real, Lanes>::Unaligned*>(from);
    BPNN_HOLD_IN_REGISTER(values);
    out = values;
  }
  BPNN_TARGET_AVX2 static void less(Flags& out, const Values& a, const Values& b) { out = a < b; }
  BPNN_TARGET_AVX2 static void at_most(Flags& out, const Values& a, const Values& b) {
    out = a <= b;
  }
  BPNN_TARGET_AVX2 static void select(Values& out, const Flags& flags, const Values& yes,
                                      const Values& no) {
    out = flags ? yes : no;
  }
  BPNN_TARGET_AVX2 static void min(Values& out, const Values& a, const Values& b) {
    BPNN_FOR_REAL(out =, _mm256_min, b, a);
  }
  BPNN_TARGET_AVX2 static void max(Values& out, const Values& a, const Values& b) {
    BPNN_FOR_REAL(out =, _mm256_max, b, a);
  }
  BPNN_TARGET_AVX2 static void multiply_add(Values& out, const Values& a, const Values& b,
                                            const Values& c) {
    BPNN_FOR_REAL(out =, _mm256_fmadd, a, b, c);
  }
  BPNN_TARGET_AVX2
  static void sqrt(Values& out, const Values& x) { BPNN_FOR_REAL(out =, _mm256_sqrt, x); }
  BPNN_TARGET_AVX2
  static void load_first(Values& out, const Real* from, std::size_t count) {
    BPNN_FOR_REAL(out =, _mm256_maskload, from, first(count));
  }
  BPNN_TARGET_AVX2
  static void store_first(Real* to, const Values& values, std::size_t count) {
    if (count == Lanes) {  // masked stores are slow on AMD processors
      std::memcpy(to, &values, sizeof(values));
    } else {
      BPNN_FOR_REAL(, _mm256_maskstore, to, first(count), values);
    }
  }

 private:
  BPNN_TARGET_AVX2 static __m256i first(std::size_t count) {
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(static_cast<int>(count * sizeof(Real) / 4)),
                              _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
  }
};

/// AVX-512, whose comparisons give one bit for each lane.
template <class Real, std::size_t Lanes>
struct Instructions<Real, Lanes, 64> {
  using Values = typename Register<Real, Lanes>::Type;
  using Flags = std::conditional_t<Lanes == 16, __mmask16, __mmask8>;

  BPNN_TARGET_AVX512 static void broadcast(Values& out, Real value) { out = value - Values{}; }
  BPNN_TARGET_AVX512 static void load_once(Values& out, const Real* from) {
    Values values = *reinterpret_cast<const typename Register<Real, Lanes>::Unaligned*>(from);
    BPNN_HOLD_IN_REGISTER(values);
    out = values;
  }
  BPNN_TARGET_AVX512 static void less(Flags& out, const Values& a, const Values& b) {
    compare<_CMP_LT_OQ>(out, a, b);
  }
  BPNN_TARGET_AVX512 static void at_most(Flags& out, const Values& a, const Values& b) {
    compare<_CMP_LE_OQ>(out, a, b);
  }
  BPNN_TARGET_AVX512 static void select(Values& out, const Flags& flags, const Values& yes,
                                        const Values& no) {
    BPNN_FOR_REAL(out =, _mm512_mask_mov, no, flags, yes);
  }
  BPNN_TARGET_AVX512 static void min(Values& out, const Values& a, const Values& b) {
    BPNN_FOR_REAL(out =, _mm512_maskz_min, first(Lanes), b, a);
  }
  BPNN_TARGET_AVX512 static void max(Values& out, const Values& a, const Values& b) {
    BPNN_FOR_REAL(out =, _mm512_maskz_max, first(Lanes), b, a);
  }
  BPNN_TARGET_AVX512 static void multiply_add(Values& out, const Values& a, const Values& b,
                                              const Values& c) {
    BPNN_FOR_REAL(out =, _mm512_fmadd, a, b, c);
  }
  BPNN_TARGET_AVX512
  static void sqrt(Values& out, const Values& x) {
    // g++ 12 warns falsely about the unmasked form.
    BPNN_FOR_REAL(out =, _mm512_maskz_sqrt, first(Lanes), x);
  }
  BPNN_TARGET_AVX512
  static void load_first(Values& out, const Real* from, std::size_t count) {
    BPNN_FOR_REAL(out =, _mm512_maskz_loadu, first(count), from);
  }
  BPNN_TARGET_AVX512
  static void store_first(Real* to, const Values& values, std::size_t count) {
    BPNN_FOR_REAL(, _mm512_mask_storeu, to, first(count), values);
  }

 private:
  BPNN_INLINE static Flags first(std::size_t count) {
    return static_cast<Flags>((1U << count) - 1);
  }

  template <int Predicate>
  BPNN_TARGET_AVX512 static void compare(Flags& out, const Values& a, const Values& b) {
    if constexpr (sizeof(Real) == 4) {
      out = _mm512_cmp_ps_mask(a, b, Predicate);
    } else {
      out = _mm512_cmp_pd_mask(a, b, Predicate);
    }
  }
};

#undef BPNN_FOR_REAL

}  // namespace bpnn::detail

#endif
