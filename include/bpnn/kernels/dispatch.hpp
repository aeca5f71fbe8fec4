#pragma once

#include <atomic>
#include <bpnn/core/buffer.hpp>
#include <bpnn/core/errors.hpp>
#include <bpnn/kernels/instructions_x86.hpp>
#include <bpnn/kernels/lanes.hpp>
#include <cstdlib>
#include <string_view>

namespace bpnn {

/// The instructions that the kernels use, from the narrowest to the widest.
enum class InstructionSet : std::uint8_t {
  baseline,  ///< What every processor of its kind has: SSE2 on x86-64, and NEON on 64-bit Arm.
  avx2,      ///< AVX2 with FMA.
  avx512,    ///< AVX-512 F, DQ and VL.
};

namespace detail {

/// What the kernels of this process use.
struct alignas(4) KernelChoice {
  InstructionSet instructions;
  bool made;
  bool limited;  // by the user, for results that repeat between machines
};

inline std::atomic<KernelChoice> stored_kernel_choice{};

inline InstructionSet widest_instruction_set() {
  const std::size_t bytes = processor_vector_bytes();
  return bytes == 64   ? InstructionSet::avx512
         : bytes == 32 ? InstructionSet::avx2
                       : InstructionSet::baseline;
}

inline InstructionSet instruction_set_named(std::string_view name) {
  if (name != "baseline" && name != "avx2" && name != "avx512") {
    reject("BPNN_INSTRUCTION_SET: expected baseline, avx2 or avx512, got ", name);
  }
  return name == "avx512" ? InstructionSet::avx512
         : name == "avx2" ? InstructionSet::avx2
                          : InstructionSet::baseline;
}

BPNN_COLD inline KernelChoice choose_kernels() {
  const char* const limit = std::getenv("BPNN_INSTRUCTION_SET");
  KernelChoice choice{widest_instruction_set(), true, false};
  if (limit != nullptr && *limit != '\0') {
    choice = {std::min(widest_instruction_set(), instruction_set_named(limit)), true, true};
  }
  stored_kernel_choice.store(choice, std::memory_order_relaxed);
  return choice;
}

BPNN_INLINE KernelChoice kernel_choice() {
  const KernelChoice choice = stored_kernel_choice.load(std::memory_order_relaxed);
  return choice.made ? choice : choose_kernels();
}

}  // namespace detail

/// The instruction set in use: the widest that the processor has, unless it is limited.
inline InstructionSet instruction_set() { return detail::kernel_choice().instructions; }

/// Keeps the kernels to `widest` or narrower, and away from BLAS, so that one program gives the
/// same results on different processors. It holds for the whole process, and replaces the limit in
/// the environment variable `BPNN_INSTRUCTION_SET`. Call it while no other thread uses bpnn.
inline void limit_instruction_set(InstructionSet widest) {
  detail::stored_kernel_choice.store(
      {std::min(widest, detail::widest_instruction_set()), true, true}, std::memory_order_relaxed);
}

namespace detail {

// Each of these has its own copy of the kernel, whose captures no store can then alias.

template <class Real, class Kernel, class... Arguments>
BPNN_NOINLINE BPNN_INLINE_CALLS auto run_baseline(Kernel kernel, Arguments... arguments) {
  return std::remove_cvref_t<Kernel>(kernel)
      .template operator()<simd::Vector<Real, baseline_lanes<Real>>>(arguments...);
}

#if BPNN_X86_DISPATCH
template <class Real, class Kernel, class... Arguments>
BPNN_TARGET_AVX2 BPNN_NOINLINE BPNN_INLINE_CALLS auto run_avx2(Kernel kernel,
                                                               Arguments... arguments) {
  return std::remove_cvref_t<Kernel>(kernel)
      .template operator()<simd::Vector<Real, 32 / sizeof(Real)>>(arguments...);
}

template <class Real, class Kernel, class... Arguments>
BPNN_TARGET_AVX512 BPNN_NOINLINE BPNN_INLINE_CALLS auto run_avx512(Kernel kernel,
                                                                   Arguments... arguments) {
  return std::remove_cvref_t<Kernel>(kernel)
      .template operator()<simd::Vector<Real, 64 / sizeof(Real)>>(arguments...);
}
#endif

/// `dispatch` for memory that was laid out for one instruction set, which the processor must have.
template <class Real, class Kernel, class... Arguments>
BPNN_INLINE auto dispatch_to([[maybe_unused]] InstructionSet chosen, const Kernel& kernel,
                             Arguments... arguments) {
  // An empty kernel needs no register, and copying another would wait on its fresh stores.
  using Passed = std::conditional_t<std::is_empty_v<Kernel>, Kernel, const Kernel&>;

#if BPNN_X86_DISPATCH
  if (chosen == InstructionSet::avx512) {
    return run_avx512<Real, Passed>(kernel, arguments...);
  }
  if (chosen == InstructionSet::avx2) {
    return run_avx2<Real, Passed>(kernel, arguments...);
  }
#endif
  return run_baseline<Real, Passed>(kernel, arguments...);
}

/// Compiles `kernel` for each instruction set, and runs the one in use. Write it as
/// `[=]<class V>() BPNN_INLINE_LAMBDA { ... }`, where `V` is that set's SIMD vector of `Real`. It
/// may capture and return pointers and numbers, but no vectors. Kernels of a few nanoseconds take
/// `arguments` instead, which travel in registers where captures travel through memory.
template <class Real, class Kernel, class... Arguments>
BPNN_INLINE auto dispatch(const Kernel& kernel, Arguments... arguments) {
  return dispatch_to<Real>(kernel_choice().instructions, kernel, arguments...);
}

/// The lanes in the vectors of an instruction set.
template <class Real>
std::size_t lanes_of(InstructionSet set) {
  return set == InstructionSet::baseline ? baseline_lanes<Real>
                                         : (set == InstructionSet::avx2 ? 32 : 64) / sizeof(Real);
}

}  // namespace detail
}  // namespace bpnn
